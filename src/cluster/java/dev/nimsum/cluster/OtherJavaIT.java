package dev.nimsum.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nimsum.testing.Outcome;
import dev.nimsum.testing.Shell;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The packaged jar on other Java versions than 17. */
@Tag("platform")
@Tag("alone")
class OtherJavaIT {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {21, 25})
  void aCountAndACheckRunOnTheVectorKernel(int version) throws Exception {
    Shell shell =
        new Shell(folder).with("JAVA_HOME", Platform.TOOLS.resolve("java" + version + "/lib/jvm"));
    Outcome count = shell.script("submit -- count -k 34 --json").expect(0);
    assertThat(count.field("/environment/jvm")).contains(" " + version);
    assertThat(count.field("/executors/0/kernel")).isEqualTo("vector");
    Outcome check = shell.script("submit -- check --duration 4 --json").expect(0);
    assertThat(check.field("/hosts/0/measured/kernel")).matches("vector [0-9]+");
    assertThat(check.json().at("/hosts/0/tests").findValuesAsText("outcome"))
        .hasSize(5)
        .containsOnly("unjudged");
  }

  @Test
  void anOldJavaIsToldWhatIsNeeded() throws Exception {
    // The embedded Spark's own Hadoop needs Java 17, so this takes PySpark's.
    Outcome outcome =
        new Shell(folder)
            .with("JAVA_HOME", Platform.TOOLS.resolve("java11/lib/jvm"))
            .with("SPARK_HOME", null)
            .with("PYSPARK_DRIVER_PYTHON", Platform.tool("python"))
            .start(Platform.tool("spark-submit"), Shell.JAR, "count")
            .expect(1);
    assertThat(outcome.err())
        .contains("needs Java 17 or newer, but this is Java 11")
        .doesNotContain("\tat ");
  }
}
