package dev.nimsum.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nimsum.testing.Outcome;
import dev.nimsum.testing.Shell;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** nimsum in a real PySpark session, and in spark-shell. */
@Tag("platform")
class NotebookIT {
  @TempDir Path folder;

  @Test
  void theDocumentedPySparkLinesRun() throws Exception {
    String lines =
        StringUtils.substringBetween(
            Files.readString(Path.of("docs/api.md")), "```python\n", "```");
    Files.writeString(folder.resolve("cell.py"), lines + "print(spark.range(7).count())\n");
    Files.copy(Shell.JAR, folder.resolve("nimsum.jar"));
    TestHosts hosts = TestHosts.start(folder, "target/spark", 0, "bare");
    try {
      hosts.shell().with("SPARK_HOME", null).with("PYSPARK_PYTHON", Platform.tool("python"));
      assertThat(hosts.on("hub", Platform.tool("python"), "cell.py").expect(0).out())
          .isEqualTo("0 healthy []\n2178309 2178309\n7\n");
    } finally {
      hosts.stop();
    }
  }

  @Test
  void theDocumentedSparkShellLinesRun() throws Exception {
    String lines =
        StringUtils.substringBetween(Files.readString(Path.of("docs/api.md")), "```scala\n", "```");
    Files.writeString(folder.resolve("typed.scala"), lines);
    Outcome outcome =
        new Shell(folder)
            .with("SPARK_HOME", null)
            .with("HOME", folder)
            .with("PYSPARK_DRIVER_PYTHON", Platform.tool("python"))
            .start(
                "sh",
                "-c",
                "\"$0\" -c spark.ui.enabled=false --jars \"$1\" <typed.scala",
                Platform.tool("spark-shell"),
                Shell.JAR)
            .expect(0);

    List<String> shown =
        lines
            .lines()
            .filter(line -> line.contains("// "))
            .map(line -> " = " + StringUtils.substringAfter(line, "// "))
            .toList();
    assertThat(outcome.out()).contains(shown);
  }
}
