package dev.nimsum;

import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nimsum.base.Daemons;
import dev.nimsum.store.Json;
import dev.nimsum.testing.SparkTest;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkStatusTracker;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stops what runs on a caller's context. */
@Tag("cluster")
class CancellingIT extends SparkTest {
  @Test
  @Timeout(60)
  void anInterruptCancelsTheTasks() throws Exception {
    FutureTask<Nimsum.Result> years =
        new FutureTask<>(() -> Nimsum.count(jsc(), ONE, ONE.shiftLeft(70)));
    Thread caller = Daemons.start("count", years);
    while (jsc().statusTracker().getActiveStageIds().length == 0) {
      Thread.sleep(10);
    }
    // The first tasks are over in a moment.
    Thread.sleep(1000);
    caller.interrupt();
    assertThatThrownBy(years::get).hasCauseInstanceOf(InterruptedException.class);
    while (jsc().statusTracker().getActiveJobIds().length > 0) {
      Thread.sleep(10);
    }
    assertThat(IntStream.range(0, 100).mapToObj(jsc().statusTracker()::getJobInfo))
        .anyMatch(job -> job != null && job.status() == org.apache.spark.JobExecutionStatus.FAILED);
  }

  @Test
  @Timeout(60)
  void anInterruptedCheckLeavesNoTaskAndNoListener() throws Exception {
    int listeners = sc().listenerBus().listeners().size();
    FutureTask<Nimsum.Outcome> check =
        new FutureTask<>(() -> Nimsum.run(jsc(), "check --tests float --duration 1d"));
    Thread caller = Daemons.start("check", check);
    while (jsc().statusTracker().getActiveJobIds().length < 2) {
      Thread.sleep(10);
    }

    caller.interrupt();

    assertThat(check.get().exitCode()).isEqualTo(1);
    assertThat(jsc().statusTracker().getActiveJobIds()).isEmpty();
    assertThat(sc().listenerBus().listeners()).hasSize(listeners);
  }

  @ParameterizedTest
  @Timeout(60)
  @ValueSource(
      strings = {"scale --mode exponent --exponents 56", "check --tests float --duration 1d"})
  void cancellingTheCallersGroupEndsAnyCommand(String line, @TempDir Path folder) throws Exception {
    FutureTask<Nimsum.Outcome> days =
        new FutureTask<>(
            () -> {
              jsc().setJobGroup(line, "a cell");
              return Nimsum.run(jsc(), line + " --output " + folder);
            });
    Daemons.start("cell", days);
    while (!isPastItsWarmUp()) {
      Thread.sleep(10);
    }
    jsc().cancelJobGroup(line);
    assertThat(days.get().exitCode()).isOne();
    assertThat(Json.parse(days.get().json()).get("error").asText()).contains("cancelled");
  }

  private boolean isPastItsWarmUp() {
    JavaSparkStatusTracker status = jsc().statusTracker();
    return IntStream.of(status.getActiveStageIds())
        .mapToObj(status::getStageInfo)
        .anyMatch(
            stage ->
                stage != null
                    && stage.numActiveTasks() > 0
                    && System.currentTimeMillis() - stage.submissionTime() > 1500);
  }

  @Test
  @Timeout(60)
  void aCountKeepsTheCallersGroupAndEndsWhenThatIsCancelled() throws Exception {
    FutureTask<Nimsum.Result> days =
        new FutureTask<>(
            () -> {
              jsc().setJobGroup("mine", "a cell");
              return Nimsum.count(jsc(), 1, 1L << 56);
            });
    Daemons.start("count", days);
    while (jsc().statusTracker().getJobIdsForGroup("mine").length < 2) {
      Thread.sleep(10);
    }
    jsc().cancelJobGroup("mine");
    assertThatThrownBy(days::get)
        .hasCauseInstanceOf(IllegalStateException.class)
        .hasMessageContaining("cancelled job group mine");
  }
}
