package dev.nimsum.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nimsum.store.Json;
import dev.nimsum.testing.Cli;
import dev.nimsum.testing.Outcome;
import dev.nimsum.testing.Running;
import dev.nimsum.testing.Shell;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Runs in local mode that are stopped, killed or given an odd JVM. */
@Tag("cluster")
@Execution(ExecutionMode.CONCURRENT)
class LocalModeIT {
  @TempDir Path folder;

  private Shell shell() throws Exception {
    return QuickJava.shell(folder, "target/spark").with("SPARK_LOCAL_IP", null);
  }

  @Test
  void aCommandThatRunsNoJobPrintsNoneOfSparksLog() throws Exception {
    Path check = Shell.PROJECT.resolve("src/test/resources/released/16dacdb/healthy");
    Shell shell = shell().with("SPARK_LOCAL_IP", null);
    for (String line : List.of("verify " + check, "report " + check + " --output page.html")) {
      assertThat(shell.script("nimsum " + line).expect(0).err()).doesNotContain("WARN", "log4j");
    }
  }

  @Test
  void runsSideBySideGiveTheSameOutputInEveryLocale() throws Exception {
    List<Running> runs = new ArrayList<>();
    for (String locale : List.of("de -Duser.country=DE", "ar -Duser.country=EG")) {
      Shell shell = shell().with("NIMSUM_JAVA_OPTS", "-Duser.language=" + locale);
      runs.add(shell.script("nimsum count --from 2^64-1e6 --to 2^64+1e6 --partitions 3"));
    }
    for (Running run : runs) {
      assertThat(run.expect(0).out())
          .startsWith("17711, verified")
          .containsPattern("time +[0-9]+\\.[0-9]+ s computing")
          .contains("3 partitions");
    }
  }

  @Test
  void worksWithAHostNameThatDoesNotResolve() throws Exception {
    Path hosts = Files.writeString(folder.resolve("hosts"), "127.0.0.1 localhost\n");
    Shell shell = shell().with("NIMSUM_JAVA_OPTS", "-Djdk.net.hosts.file=" + hosts);
    assertThat(shell.script("nimsum count -k 10 --json").expect(0).field("/count"))
        .isEqualTo("144");
  }

  @Test
  void withoutTheCompilerTheUserLearnsWhy() throws Exception {
    Shell shell = shell().with("NIMSUM_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
    Outcome outcome = shell.script("nimsum count -k 20 --json").expect(0);
    assertThat(outcome.field("/executors/0/kernel")).isEqualTo("scalar");
    assertThat(outcome.field("/version")).isEqualTo(System.getProperty("nimsum.version"));
    if (Files.isDirectory(Shell.PROJECT.resolve(".git"))) {
      assertThat(outcome.field("/commit")).matches("\\p{XDigit}{7}(-dirty)?");
    }
    assertThat(outcome.err()).contains("C2", "TieredStopAtLevel");
  }

  @Test
  void anInterruptStopsATaskOfHoursAndReplacesAnEarlierPass() throws Exception {
    Files.copy(Path.of("src/test/resources/format-1/verified.json"), folder.resolve("result.json"));
    Running run =
        shell().script("nimsum count -k 56 --master local[1] --partitions 2 --output result.json");
    run.untilItSays("0%");
    assertThat(
            Cli.run("verify", folder.resolve("result.json"), "--json")
                .expect(1)
                .field("/environment/applicationId"))
        .startsWith("local-");
    run.interrupt().expect(1);
    assertThat(Cli.run("verify", folder.resolve("result.json")).expect(1).out())
        .contains("interrupted");
  }

  @Test
  void aNotedMismatchOutlivesADrillAndAnUnreadableNoteIsNoPass() throws Exception {
    FileUtils.copyDirectory(new File("src/test/resources/format-1"), folder.toFile());
    Path note = folder.resolve("ledger/mismatch-" + UUID.randomUUID() + ".json");
    String count = "nimsum count -k 10 --ledger ledger --output verified.json";
    Files.writeString(note, "{");
    shell().script(count).expect(1);
    assertThat(note).hasContent("{");
    Cli.run("verify", folder.resolve("verified.json")).expect(1);

    JsonNode mismatch =
        Json.parse(Files.readString(folder.resolve("mismatch.json"))).at("/mismatches/0");
    Files.writeString(note, Json.write(Map.of("schema", 1, "mismatch", mismatch)));
    shell().script(count + " --inject-fault zero").expect(3);
    shell().script(count).expect(3);
    shell().script(count).expect(0);
    assertThat(note).exists();
  }

  @Test
  void aListEndsWhenItsReaderDoes() throws Exception {
    String pipe = "\"$0\" list --from 2^50000 --limit 1e6 --json | head -c 1";
    // In German, where the system has other words for a broken pipe.
    shell().start("localedef", "-i", "de_DE", "-f", "UTF-8", "./de_DE.UTF-8").finish();
    assertThat(
            shell()
                .with("LOCPATH", folder)
                .with(
                    "LC_ALL",
                    Files.exists(folder.resolve("de_DE.UTF-8/LC_CTYPE")) ? "de_DE.UTF-8" : "C")
                .start("sh", "-c", pipe, Shell.PROJECT.resolve("scripts/nimsum"))
                .expect(0))
        .isEqualTo(new Outcome(0, "{", ""));
  }

  @Test
  void aKilledSweepContinuesAndKeepsNoSecret() throws Exception {
    String sweep =
        "nimsum scale --mode exponent --exponents 30..32 --repeats 4 --json --output sweep";
    Shell shell = shell().with("NIMSUM_JAVA_OPTS", "-Dspark.hadoop.fs.s3a.secret.key=hunter2");
    shell.script(sweep).untilItSays("round 1 of 4, k = 31").kill();
    if (Runtime.getRuntime().availableProcessors() > 1) {
      String onOneCore = "taskset -c 0 " + Shell.PROJECT + "/scripts/" + sweep;
      assertThat(shell.start("sh", "-c", onOneCore).expect(2).err()).contains("has only 1 here");
    }
    assertThat(Files.readAllLines(folder.resolve("sweep/samples.csv"))).hasSizeGreaterThan(2);
    assertThat(folder.resolve("sweep/report.html"))
        .content()
        .containsPattern("INCOMPLETE after [2-9] trials");
    JsonNode kept =
        Cli.run("verify", folder.resolve("sweep"), "--json")
            .expect(1)
            .json()
            .at("/trials/1/seconds");

    Outcome outcome = shell.script(sweep).expect(0);
    assertThat(outcome.json().get("trials")).hasSize(12);
    assertThat(outcome.json().requiredAt("/trials/1/seconds")).isEqualTo(kept);
    assertThat(Files.readAllLines(folder.resolve("sweep/samples.csv"))).hasSize(13);
    assertThat(outcome.out() + Files.readString(folder.resolve("sweep/report.html")))
        .doesNotContain("hunter2");
    assertThat(shell.script(sweep).expect(0).field("/runId"))
        .as("nothing new was measured")
        .isEqualTo(outcome.field("/runId"));
  }

  @Test
  void aMismatchInASweepIsLeftOutAndExitsWithThree() throws Exception {
    Outcome outcome =
        shell()
            .script(
                "nimsum scale --mode weak -k 30 --cores 1 --repeats 3 --strategy prune --inject-fault off-by-one --json --output sweep")
            .expect(3);
    assertThat(outcome.json().at("/points/0/samples")).hasSize(2);
  }

  @Test
  void anInterruptedCheckDeliversWhatItKnows() throws Exception {
    Outcome outcome =
        shell()
            .script("nimsum check --duration 7d --output week")
            .untilItSays("ETA")
            .interrupt()
            .expect(1);
    assertThat(outcome.out())
        .startsWith("INCOMPLETE: interrupted")
        .containsPattern("localhost .*/s");
    assertThat(folder.resolve("week/junit.xml")).content().contains("errors=\"1\"");
  }

  @Test
  void aSweepKilledDuringAWrongTrialKeepsTheMismatch() throws Exception {
    // The rerun of the wrong partition takes as long again, which leaves time for the kill.
    File sweep = folder.resolve("sweep").toFile();
    shell()
        .script("nimsum scale --mode weak -k 36 --cores 1 --inject-fault off-by-one --output sweep")
        .until(() -> ArrayUtils.isNotEmpty(sweep.list((in, name) -> name.contains("mismatch"))))
        .kill();
    Cli.run("verify", folder.resolve("sweep")).expect(3);
  }

  @Test
  void twoRealCountsTakeTurnsButOneWhoseTimeIsRewrittenDoesNot() throws Exception {
    Path nimsum = Shell.PROJECT.resolve("scripts/nimsum");
    String count = nimsum + " count -k 34 --json";
    // As on a fresh CI machine, the first side must make its class archive.
    Running turns =
        shell()
            .with("XDG_CACHE_HOME", folder.resolve("cache"))
            .start(
                nimsum,
                "compare",
                "--max-time",
                "10m",
                "--json",
                count,
                count + " --kernel scalar");
    Running whole =
        shell().start(nimsum, "compare", count, count + " | sed 's/computeSeconds. : /&1/'");

    whole.untilItSays("B cannot take turns").interrupt().expect(1);
    Outcome outcome = turns.untilItSays("round ").interrupt().expect(1);

    assertThat(outcome.field("/sides/1/runs/0/start")).isEqualTo("1");
    assertThat(outcome.json().at("/sides/1/coldSeconds").asDouble()).isPositive();
    assertThat(outcome.field("/differences/machines.kernel/B")).isEqualTo("scalar");
  }

  @Test
  void aSitesLogAndTheEventLogBothHaveTheVerdict() throws Exception {
    Files.writeString(
        folder.resolve("site.properties"),
        """
    rootLogger.level = info
    rootLogger.appenderRef.file.ref = file
    appender.file.type = File
    appender.file.name = file
    appender.file.fileName = site.log
    appender.file.layout.type = PatternLayout
    appender.file.layout.pattern = %p %c: %m%n
    """);
    Outcome outcome =
        shell()
            .with("SPARK_LOCAL_IP", "127.0.0.1")
            .start(
                Shell.EMBEDDED_SPARK.resolve("bin/spark-submit"),
                "--driver-java-options",
                "-Dlog4j2.configurationFile=site.properties",
                "-c",
                "spark.eventLog.enabled=true",
                "-c",
                "spark.eventLog.dir=" + folder,
                Shell.JAR,
                "count",
                "--inject-fault",
                "off-by-one",
                "--json")
            .expect(3);

    String application = outcome.field("/environment/applicationId");
    assertThat(folder.resolve("site.log"))
        .content()
        .contains(
            "is application " + application,
            "ERROR nimsum: A drill, not a real fault. MISMATCH: partition 1..")
        .doesNotContain("Failed to cancel");
    assertThat(folder.resolve(application))
        .content()
        .contains(
            "JobFailed",
            "\"spark.job.description\":\"A drill, not a real fault. MISMATCH",
            "a wrong partition again",
            "exit code 3");
  }
}
