package dev.nimsum;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nimsum.testing.Outcome;
import dev.nimsum.testing.Shell;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The packaged jar as a process, in local mode. */
@Execution(ExecutionMode.CONCURRENT)
class LauncherIT {
  @TempDir Path folder;

  /** With no cache it makes no class archive, which would take longer than all these tests. */
  private Shell shell() {
    return new Shell(folder).with("SPARK_LOCAL_IP", null).with("XDG_CACHE_HOME", "/dev/null");
  }

  @Test
  void countsProjectEuler301WithoutAWallOfLogs() throws Exception {
    Outcome outcome = shell().script("nimsum count -k 30").expect(0);
    assertThat(outcome.out()).startsWith("2178309 = F(32), verified\n");
    assertThat(outcome.err().lines()).hasSizeLessThan(5);
    assertThat(shell().script("nimsum --version").expect(0).out())
        .isEqualTo("nimsum " + System.getProperty("nimsum.version") + "\n");
  }

  @Test
  void plainSparkSubmitGetsTheVectorKernelWithNoFlags() throws Exception {
    Path submit = Shell.EMBEDDED_SPARK.resolve("bin/spark-submit");
    Outcome outcome = new Shell(folder).start(submit, Shell.JAR, "count", "--json").expect(0);
    assertThat(outcome.field("/count")).isEqualTo("2178309");
    assertThat(outcome.field("/executors/0/kernel")).isEqualTo("vector");
    assertThat(outcome.err()).doesNotContain("INFO");
  }

  @Test
  void aDrillExitsWithThreeAndSoDoesItsStoredResult() throws Exception {
    Outcome drill =
        shell().script("nimsum count --inject-fault zero --json --output 12:00.json").expect(3);
    assertThat(folder.resolve("12:00.json")).hasContent(drill.out());
    assertThat(shell().script("nimsum verify 12:00.json").expect(3).out())
        .contains("MISMATCH", "drill", "on host localhost, executor driver");
  }
}
