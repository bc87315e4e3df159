package dev.nimsum.check.workload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nimsum.kernel.KernelChoice;
import dev.nimsum.spark.Cost;
import dev.nimsum.spark.Machine;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class CoreSumsTest {
  private static CoreSums ofEightSeconds() {
    CoreWorkload test = new IntegerWorkload(false);
    return new CoreSums(
        test, new Plan("", List.of(test), Duration.ofSeconds(8), 0, KernelChoice.AUTO, null));
  }

  private static BurnInTask.Done task(double seconds, double cpuSeconds, long allocatedBytes) {
    Cost cost = new Cost(seconds, cpuSeconds, 0, 0, allocatedBytes, List.of(0));
    return new BurnInTask.Done(10, List.of(), cost, seconds, List.of(), null);
  }

  private static CoreSums afterATask(double seconds, double cpuSeconds, long allocatedBytes) {
    CoreSums sums = ofEightSeconds();
    sums.add(task(seconds, cpuSeconds, allocatedBytes), seconds);
    return sums;
  }

  private static Machine withVectorsOf(int bits) {
    return new Machine("1", "host", "jvm", "cpu", "kernel", bits, null, null, null, 2);
  }

  @Test
  void aHostWhoseProcessorWasBusyWasPresentThoughSomeSlotsWereEmpty() {
    assertThat(afterATask(8, 8, 0).presence(64, 64)).isEqualTo(8);
    assertThat(afterATask(8, 8, 0).presence(64, 1)).isEqualTo(0.125);
  }

  @Test
  void aPauseIsAGapInTheTimelineAndTheMomentBetweenTwoTasksIsNot() {
    CoreSums sums = ofEightSeconds();
    for (double end : List.of(1.45, 2.6, 3.75)) {
      sums.add(task(0.9, 0.9, 0), end);
    }
    sums.add(task(4, 0.9, 0), 7.95);
    assertThat(sums.coverage(withVectorsOf(0), 1, null).measured().timeline())
        .map(rate -> rate > 0)
        .containsExactly(true, true, true, true, false, false, false, true);
    CoreSums steady = ofEightSeconds();
    for (double end = 0.9; end < 9; end += 1.15) {
      steady.add(task(0.9, 0.9, 0), end);
    }
    assertThat(Set.copyOf(steady.coverage(withVectorsOf(0), 1, null).measured().timeline()))
        .singleElement()
        .matches(rate -> rate > 0);
  }

  @Test
  void onlyAVectorKernelThatAllocatesIsBoxed() {
    assertThat(afterATask(1, 1, 1L << 30).isBoxed(withVectorsOf(256))).isTrue();
    assertThat(afterATask(1, 1, 1L << 30).isBoxed(withVectorsOf(0))).isFalse();
    assertThat(afterATask(1, 1, 1L << 20).isBoxed(withVectorsOf(256))).isFalse();
  }
}
