package dev.nimsum;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nimsum.testing.Outcome;
import dev.nimsum.testing.Shell;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The jar and the archive, as they are shipped. */
@Execution(ExecutionMode.CONCURRENT)
class PackageIT {
  private static final String NAME = "nimsum-" + System.getProperty("nimsum.version");

  @TempDir Path folder;

  @Test
  void theJarHoldsOnlyItsOwnClasses() throws IOException {
    try (JarFile jar = new JarFile(Shell.JAR.toFile())) {
      assertThat(jar.stream().map(JarEntry::getName).filter(name -> name.endsWith(".class")))
          .isNotEmpty()
          .allMatch(name -> name.startsWith("dev/nimsum/") && !name.contains("benchmark"));
      assertThat(jar.stream().map(JarEntry::getName))
          .contains("META-INF/NOTICE", "dev/nimsum/page/echarts/LICENSE-d3");
    }
    assertThat(Files.size(Shell.JAR)).isLessThan(4 << 20);
  }

  @Test
  void theJarDrawsChartsWithoutABrowser() throws Exception {
    new Shell(folder)
        .script(
            "nimsum report " + Shell.PROJECT + "/src/test/resources/format-1/sweep --export paper")
        .expect(0);
    assertThat(folder.resolve("paper/time.svg"))
        .content()
        .startsWith("<svg")
        .contains("cores (k = ");
    assertThat(folder.resolve("paper/summary.csv"))
        .content()
        .startsWith("label,mode,cores")
        .contains("\n\"sweep\",");
  }

  @Test
  @Tag("cluster")
  void theArchiveRunsReadOnlyThroughALinkFromAPathWithSpaces() throws Exception {
    Path place = Files.createDirectory(folder.resolve("my programs"));
    Shell shell = new Shell(folder).with("SPARK_HOME", null).with("XDG_CACHE_HOME", "/dev/null");
    shell
        .start("tar", "-xzf", Shell.JAR.resolveSibling(NAME + "-bin.tar.gz"), "-C", place)
        .expect(0);
    Path home = place.resolve(NAME);
    Path link =
        Files.createSymbolicLink(
            folder.resolve("link"), folder.relativize(home.resolve("bin/nimsum")));
    shell.start("chmod", "-R", "a-w", home).expect(0);
    try {
      assertThat(shell.start(link, "count").expect(0).out()).startsWith("2178309");
      assertThat(shell.start(home.resolve("bin/submit"), "--", "exact").expect(0).out())
          .startsWith("2178309");
      assertThat(home.resolve("completion/nimsum.bash"))
          .content()
          .contains("grundy", "--ledger", "prune", "kayles");
      assertThat(home.resolve("NOTICE")).content().contains("Rhino", "picocli", "d3");
      assertThat(home.resolve("licenses/LICENSE-d3")).content().contains("Mike Bostock");
      assertThat(home.resolve("README.md")).content().doesNotContain("target/nimsum.jar");
      assertLinksLeadSomewhere(home);
    } finally {
      shell.start("chmod", "-R", "u+w", home).expect(0);
    }
  }

  private static void assertLinksLeadSomewhere(Path home) throws IOException {
    Pattern link = Pattern.compile("]\\(([^#):]+)[#)]");
    for (File page : FileUtils.listFiles(home.toFile(), new String[] {"md"}, true)) {
      link.matcher(Files.readString(page.toPath()))
          .results()
          .forEach(found -> assertThat(page.toPath().resolveSibling(found.group(1))).exists());
    }
  }

  @Test
  void aMissingOrOldJavaGetsOneSentence() throws Exception {
    Shell shell = new Shell(folder).with("JAVA_HOME", folder);
    assertThat(shell.script("nimsum exact").expect(1).err())
        .hasLineCount(1)
        .contains("Java 17 or newer");

    Path java = Files.createDirectory(folder.resolve("bin")).resolve("java");
    Files.writeString(java, "#!/bin/sh\necho 'openjdk version \"1.8.0_402\"' >&2\n");
    assertThat(java.toFile().setExecutable(true)).isTrue();
    assertThat(shell.script("nimsum exact").expect(1).err()).hasLineCount(1).contains("is Java 8");
  }

  @Test
  @Tag("cluster")
  void theDocumentedExampleCompilesAndPrintsWhatTheDocsSay() throws Exception {
    String page = Files.readString(Path.of("docs/api.md"));
    Path source =
        Files.writeString(
            folder.resolve("Example.java"), StringUtils.substringBetween(page, "```java\n", "```"));
    Path bin = Path.of(System.getProperty("java.home"), "bin");
    Shell shell = new Shell(folder);
    shell
        .start(
            bin.resolve("javac"),
            "-proc:none",
            "-cp",
            Shell.JAR + ":" + Shell.EMBEDDED_SPARK + "/jars/*",
            source)
        .expect(0);
    shell.start(bin.resolve("jar"), "cf", "example.jar", "Example.class").expect(0);
    Outcome outcome =
        shell
            .start(
                Shell.EMBEDDED_SPARK.resolve("bin/spark-submit"),
                "--conf",
                "spark.ui.enabled=false",
                "--jars",
                Shell.JAR,
                "--class",
                "Example",
                "example.jar")
            .expect(0);
    assertThat(outcome.out()).isEqualTo(StringUtils.substringBetween(page, "```text\n", "```"));
  }
}
