package dev.nimsum.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nimsum.executor.Executor;
import dev.nimsum.executor.Incident;
import org.apache.spark.scheduler.SparkListenerExecutorAdded;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import org.apache.spark.scheduler.cluster.ExecutorInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExecutorWatchTest {
  @Test
  void theSilenceOfAnEvictedPodIsNotHeldAgainstIt() {
    ExecutorWatch evicting = new ExecutorWatch(1, Clock.SYSTEM);
    evicting.onExecutorAdded(
        new SparkListenerExecutorAdded(
            0, "1", new ExecutorInfo("node", 1, scala.collection.immutable.Map$.MODULE$.empty())));
    Executor executor = evicting.executors().get(0);
    evicting.evicted("1");
    evicting.report(new Incident(executor, Incident.Type.SILENT, "its heartbeats stopped"));
    assertThat(evicting.takeIncidents())
        .map(Incident::type)
        .containsExactly(Incident.Type.CAME, Incident.Type.LET_GO);
  }

  private final ExecutorWatch watch = new ExecutorWatch(1, () -> 0);

  @Test
  void aPodThatNeverRanIsNoLostExecutorAndATaskMayTakePartOfACore() {
    ExecutorWatch halves = new ExecutorWatch(0.5, () -> 0);
    halves.onExecutorRemoved(
        new SparkListenerExecutorRemoved(
            0, "1", "The executor with id 1 was deleted by a user or the framework."));
    assertThat(halves.takeIncidents()).isEmpty();
    halves.onExecutorAdded(new SparkListenerExecutorAdded(0, "2", new ExecutorInfo("a", 2, null)));
    assertThat(halves.slots()).isEqualTo(4);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      Executor killed by driver. | LET_GO
      Executor decommission: Executor 1 is decommissioned. | LET_GO
      Container container_1 on host: a was preempted. | LET_GO
      The executor with id 1 was deleted by a user or the framework. | LET_GO
          The API gave the following brief reason: Evicted | LET_GO
          Executor heartbeat timed out after 130000 ms | LOST
      Command exited with code 137 | LOST
      """)
  void anExecutorIsLostUnlessSparkLetItGo(String reason, Incident.Type type) {
    watch.onExecutorAdded(new SparkListenerExecutorAdded(0, "1", new ExecutorInfo("a", 2, null)));
    watch.onExecutorRemoved(new SparkListenerExecutorRemoved(0, "1", reason));
    watch.onExecutorRemoved(new SparkListenerExecutorRemoved(0, "1", "and once more"));
    assertThat(watch.takeIncidents())
        .extracting(Incident::type)
        .containsExactly(Incident.Type.CAME, type);
    assertThat(watch.slots()).isZero();
  }
}
