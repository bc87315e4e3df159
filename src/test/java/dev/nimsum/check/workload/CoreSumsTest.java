package dev.nimsum.check.workload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nimsum.kernel.KernelChoice;
import dev.nimsum.spark.Cost;
import dev.nimsum.spark.Machine;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class CoreSumsTest {
  private static CoreSums afterATask(double seconds, double cpuSeconds, long allocatedBytes) {
    CoreWorkload test = new IntegerWorkload();
    CoreSums sums =
        new CoreSums(
            test, new Plan("", List.of(test), Duration.ofSeconds(8), 0, KernelChoice.AUTO, null));
    Cost cost = new Cost(seconds, cpuSeconds, 0, 0, allocatedBytes, List.of(0));
    sums.add(new BurnInTask.Done(10, List.of(), cost, seconds, List.of(), null), seconds);
    return sums;
  }

  private static Machine withVectorsOf(int bits) {
    return new Machine("1", "host", "jvm", "cpu", "kernel", bits, null, null, null);
  }

  @Test
  void aHostWhoseProcessorWasBusyWasPresentThoughSomeSlotsWereEmpty() {
    assertThat(afterATask(8, 8, 0).presence(64, 64)).isEqualTo(8);
    assertThat(afterATask(8, 8, 0).presence(64, 1)).isEqualTo(0.125);
  }

  @Test
  void onlyAVectorKernelThatAllocatesIsBoxed() {
    assertThat(afterATask(1, 1, 1L << 30).isBoxed(withVectorsOf(256))).isTrue();
    assertThat(afterATask(1, 1, 1L << 30).isBoxed(withVectorsOf(0))).isFalse();
    assertThat(afterATask(1, 1, 1L << 20).isBoxed(withVectorsOf(256))).isFalse();
  }
}
