package dev.nimsum.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.nimsum.range.Range;
import dev.nimsum.testing.Samples;
import dev.nimsum.testing.Shell;
import java.lang.management.ManagementFactory;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Boxed vectors give right counts at a fifteenth of the speed. Allocation shows it without a clock.
 */
class VectorBoxingIT {
  @ParameterizedTest
  @CsvSource({"1 2 3, SCAN", "1 2 3, PRUNE", "1 4 5, SCAN", "1 2 4 7, SCAN"})
  void theCompiledKernelAllocatesNoVectors(String heaps, Strategy strategy) {
    Integer[] multipliers =
        Stream.of(heaps.split(" ")).map(Integer::valueOf).toArray(Integer[]::new);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    Kernel kernel =
        Kernels.select(KernelChoice.VECTOR).create(Samples.family(multipliers), strategy);
    double bytesForEachCandidate = 1;
    // Only the last round counts: a loop can be free of boxes until its callers are compiled.
    for (int round = 0; round < 300; round++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      Counted counted =
          kernel.count(Range.ofExponent(strategy == Strategy.SCAN ? 25 : 36), () -> {});
      bytesForEachCandidate =
          (threads.getCurrentThreadAllocatedBytes() - before) / counted.tested().doubleValue();
    }
    assertThat(bytesForEachCandidate).isLessThanOrEqualTo(0.02);
  }

  /** A JVM that is starved while it warms up may compile the kernel without a profile. */
  @Test
  void norDoesItWithoutATypeProfile() throws Exception {
    String kernel =
        new Shell(Shell.PROJECT)
            .with("NIMSUM_JAVA_OPTS", "-XX:TypeProfileWidth=0")
            .script("nimsum check --tests integer --duration 4 --json")
            .expect(0)
            .field("/hosts/0/measured/kernel");
    assertThat(kernel).matches("vector [0-9]+");
  }
}
