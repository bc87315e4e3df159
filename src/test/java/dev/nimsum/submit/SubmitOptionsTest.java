package dev.nimsum.submit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SubmitOptionsTest {
  private static final String MODULE = "--add-modules=jdk.incubator.vector";

  @TempDir Path folder;

  private SubmitOptions options(String defaults, String... typed) throws IOException {
    return new SubmitOptions(
        List.of(typed), Files.writeString(folder.resolve("defaults"), defaults), Map.of());
  }

  @Test
  void theUsersJavaOptionsSurviveWhereverTheyWereGiven() throws IOException {
    assertThat(
            options("spark.executor.extraJavaOptions -Da='b c'", "--driver-java-options", "-Dd")
                .withDefaults())
        .contains("spark.executor.extraJavaOptions=" + MODULE + " -Da='b c'")
        .endsWith("--driver-java-options", MODULE + " -Dd");
  }

  @Test
  void aDefaultNeverOverridesTheUser() throws IOException {
    assertThat(options("spark.task.maxFailures 2").withDefaults())
        .contains("spark.yarn.maxAppAttempts=1")
        .noneMatch(option -> option.startsWith("spark.task.maxFailures"));
  }

  @Test
  void theDeployModeIsFoundAsSparkFindsIt() throws IOException {
    assertThat(options("spark.submit.deployMode cluster").isClusterMode()).isTrue();
    assertThat(options("spark.submit.deployMode cluster", "--deploy-mode=client").isClusterMode())
        .isFalse();
    assertThat(
            new SubmitOptions(List.of(), folder.resolve("none"), Map.of("DEPLOY_MODE", "cluster"))
                .isClusterMode())
        .isTrue();
    assertThat(options("").withDefaults()).containsSequence("--deploy-mode", "client");
  }

  @Test
  void aStandaloneClusterDriverGetsTheOptionsThatSparkForgets() throws IOException {
    assertThat(options("", "--master", "spark://m:7077", "--deploy-mode", "cluster").withDefaults())
        .last()
        .asString()
        .contains("--add-opens=java.base/sun.nio.ch=ALL-UNNAMED", MODULE);
  }

  @Test
  void aSupervisedDriverIsRefused() {
    assertThatIllegalArgumentException().isThrownBy(() -> options("", "--supervise"));
  }
}
