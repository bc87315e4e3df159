package dev.nimsum.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.nimsum.range.Family;
import dev.nimsum.range.Range;
import dev.nimsum.testing.Samples;
import dev.nimsum.testing.Shell;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Boxed vectors give right counts, only slowly. Allocation shows it without a clock. */
@Execution(ExecutionMode.CONCURRENT)
class VectorBoxingIT {
  /** The second row is a JVM whose profiles are of no use, as after other work on vectors. */
  @ParameterizedTest
  @CsvSource({"+UseTypeProfile, 100", "-UseTypeProfile, 1"})
  void noCompiledKernelAllocatesVectors(String profiles, int trapLimit) throws Exception {
    new Shell(Shell.PROJECT)
        .start(
            Path.of(System.getProperty("java.home"), "bin/java"),
            "--add-modules=jdk.incubator.vector",
            "-Xbatch",
            "-XX:" + profiles,
            "-XX:PerMethodTrapLimit=" + trapLimit,
            "-cp",
            System.getProperty("java.class.path"),
            getClass().getName())
        .expect(0);
  }

  public static void main(String[] args) {
    check(Samples.family(1, 2, 3, 5, 9), Strategy.SCAN, 20);
    check(Samples.family(1, 2, 3, 5, 9, 100, 200), Strategy.SCAN, 20);
    check(Samples.family(1, 4, 5), Strategy.SCAN, 22);
    check(Samples.family(1, 2, 4, 7), Strategy.SCAN, 22);
    check(Family.CLASSIC, Strategy.SCAN, 23);
    check(Family.CLASSIC, Strategy.PRUNE, 33);
    Lanes lanes = Kernels.select(KernelChoice.VECTOR).lanes();
    long[] words = new long[1 << 16];
    Lanes.Pattern zeros = new Lanes.Pattern(0, 0);
    check("memory", () -> (long) Long.BYTES * words.length + lanes.replace(words, zeros, zeros));
  }

  private static void check(Family family, Strategy strategy, int exponent) {
    Kernel kernel = Kernels.select(KernelChoice.VECTOR).create(family, strategy);
    check(
        family + " " + strategy,
        () -> kernel.count(Range.ofExponent(exponent), () -> {}).tested().longValue());
  }

  /** A step returns how much work it did. */
  private static void check(String name, LongSupplier step) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    // The first rounds are interpreted, and a loop can be free of boxes until its callers are
    // compiled.
    for (int round = 0; round < 300; round++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      long work = step.getAsLong();
      double bytes = (double) (threads.getCurrentThreadAllocatedBytes() - before);
      if (round >= 20) {
        assertThat(bytes / work).as(name).isLessThan(0.05);
      }
    }
  }
}
