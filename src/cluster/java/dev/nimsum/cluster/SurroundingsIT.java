package dev.nimsum.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.nimsum.testing.Outcome;
import dev.nimsum.testing.Running;
import dev.nimsum.testing.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The scripts under cron, in containers, in pipes and in sessions that drop. */
@Tag("cluster")
@Execution(ExecutionMode.CONCURRENT)
class SurroundingsIT {
  @TempDir Path folder;

  /** Runs a line of bash in which the project's scripts are on the PATH. */
  private Running bash(String line) throws IOException {
    return new Shell(folder)
        .with("PATH", Shell.PROJECT + "/scripts:" + System.getenv("PATH"))
        .start("bash", "-c", line);
  }

  @Test
  void theUsersJvmOptionsWin() throws Exception {
    for (String variable : List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "NIMSUM_JAVA_OPTS")) {
      bash(variable + "='-XX:+UseG1GC -Xmx1500m -Xlog:gc+init:file=gc.log' nimsum exact").expect(0);
      assertThat(folder.resolve("gc.log")).content().contains("Region Size", "Max Capacity: 1500M");
      Files.delete(folder.resolve("gc.log"));
    }
    assertThat(bash("JAVA_TOOL_OPTIONS=-XX:+UseG1GC submit -- exact").expect(0).out())
        .startsWith("2178309");
  }

  @Test
  void namesKeepTheirLettersInTheCLocaleAndATildeIsHome() throws Exception {
    bash("""
        e=$'\\303\\251' && mkdir jos$e && cd jos$e && export LC_ALL=C HOME=$PWD &&
        nimsum count -k 10 --output=~/r$e/$e.json && test -s r$e/$e.json &&
        ! nimsum verify r$e/$'\\303\\250'.json; code=$?; cd .. && rm -r jos$e; exit $code
        """)
        .expect(0);
  }

  @Test
  void aMismatchOutweighsABrokenPipeAndALogIsNeverReplaced() throws Exception {
    bash("set -o pipefail; nimsum count -k 10 --inject-fault zero | true").expect(3);
    Path log = Files.writeString(folder.resolve("job.log"), "yesterday\n");
    bash("nimsum count --output /dev/stdout >>job.log").expect(2);
    bash("nimsum count --output job.log >>job.log").expect(2);
    assertThat(log).hasContent("yesterday");
    assertThat(bash("nimsum exact >/dev/full").expect(1).err())
        .contains("cannot write to standard output");
  }

  @Test
  void aHangUpStopsTheRunUnlessUnderNohup() throws Exception {
    Running plain = bash("exec nimsum count -k 56 --master local").untilItSays("is far quicker");
    bash("kill -HUP " + plain.pid()).expect(0);
    assertThat(plain.expect(1).out()).contains("interrupted");
    Running immune =
        bash("exec nohup nimsum count -k 56 --master local").untilItSays("is far quicker");
    bash("kill -HUP " + immune.pid()).expect(0);
    immune.untilItSays("ETA").kill();
  }

  @Test
  void aDriverEndsWhenItsSubmitterIsKilled() throws Exception {
    Running run =
        bash("exec submit -- count -k 56 --master local --output out.json")
            .untilItSays("is far quicker");
    ProcessHandle submitter = ProcessHandle.of(run.pid()).orElseThrow();
    ProcessHandle driver = submitter.children().findAny().orElseThrow();
    try {
      submitter.destroyForcibly();
      driver.onExit().get(1, TimeUnit.MINUTES);
    } finally {
      driver.destroyForcibly();
    }
    assertThat(folder.resolve("out.json")).content().contains("interrupted");
  }

  @Test
  void aByteOrderMarkHidesNoSetting() throws Exception {
    Files.writeString(
        folder.resolve("saved.conf"), "\uFEFFspark.master local[1]\r\nspark.task.cpus 1\r\n");
    assertThat(
            bash("submit --properties-file saved.conf -- count -k 10 --json")
                .expect(0)
                .field("/environment/master"))
        .isEqualTo("local[1]");
    assertThat(
            bash("NIMSUM_JAVA_OPTS=-Dspark.task.cpus=2 nimsum count --master 'local[2]' --min-cores 2")
                .expect(2)
                .err())
        .contains("spark.task.cpus=2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"USR1", "USR2"})
  void aSchedulersWarningStopsTheRunAndSavesTheLedger(String signal) throws Exception {
    Running run = bash("exec nimsum count -k 56 --master local --ledger ledger").untilItSays("ETA");

    bash("kill -" + signal + " " + run.pid()).expect(0);

    assertThat(run.expect(1).out()).contains("interrupted");
    assertThat(folder.resolve("ledger")).isDirectoryContaining(file -> file.toFile().length() > 80);
  }

  @Test
  void quotesKeepAJvmOptionTogether() throws Exception {
    assertThat(
            bash("NIMSUM_JAVA_OPTS='-Dx=\"a b\" -XshowSettings:properties' nimsum exact")
                .expect(0)
                .err())
        .contains("x = a b");
    assertThat(bash("NIMSUM_JAVA_OPTS='-Dx=\"a' nimsum exact").expect(2).err())
        .contains("not closed");
  }

  @Test
  void aClassArchiveThatWasCutOffIsMadeAgain() throws Exception {
    // A cache of its own, since the other tests' JVMs have the shared one mapped.
    String count = "XDG_CACHE_HOME=$PWD nimsum count -k 1";
    bash(count).expect(0);
    Path archive = folder.resolve(bash("ls nimsum/*.jsa").expect(0).out().strip());
    long whole = Files.size(archive);
    bash("truncate -s 9M " + archive).expect(0);

    assertThat(bash(count).expect(0).err()).contains("preparing a faster start");
    assertThat(Files.size(archive)).isCloseTo(whole, withinPercentage(10));
  }

  @Test
  void aSecondSweepIntoOneFolderIsRefusedAndTheFirstGoesOn() throws Exception {
    String sweep = "exec nimsum scale --mode exponent --exponents 33 --repeats 100 --output sweep";
    Running first = bash(sweep).untilItSays("round 1 of");
    bash("kill -STOP " + first.pid()).expect(0);
    Outcome second = bash(sweep).finish();
    bash("kill -CONT " + first.pid()).expect(0);

    assertThat(second.expect(2).err()).contains("in use by another run");
    first.untilItSays("round 4 of").interrupt().expect(1);
    assertThat(Files.readAllLines(folder.resolve("sweep/samples.csv"))).hasSizeGreaterThan(4);
  }

  @Test
  void aFullDiskGetsAdviceThatFits() throws Exception {
    Files.createDirectory(folder.resolve("small"));

    Outcome outcome =
        bash("""
        unshare -rm sh -c 'mount -t tmpfs -o size=64k small small &&
          nimsum scale --mode exponent --exponents 20 --output small/sweep'
        """)
            .expect(1);

    assertThat(outcome.err())
        .contains("No space left", "make room")
        .doesNotContain("--wait", "the report is");
  }

  @Test
  void aNameThatSparkSubmitCouldNotDecodeIsRefused() throws Exception {
    String line =
        "LC_ALL=C $SPARK_HOME/bin/spark-submit "
            + Shell.JAR
            + " count --output M$'\\303\\244'rz.json";
    assertThat(bash(line).expect(2).err()).contains("LC_ALL=C.UTF-8");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void theLauncherSaysWhatIsReallyWrong() throws Exception {
    assertThat(bash("JAVA_TOOL_OPTIONS=-XX:Nonsense nimsum exact").expect(1).err())
        .contains("Unrecognized VM option")
        .doesNotContain("install");
    assertThat(bash("sh \"$(command -v nimsum)\" exact").expect(0).out()).startsWith("2178309");
    assertThat(
            bash("mkdir a:b && cp -r " + Shell.PROJECT + "/scripts a:b && a:b/scripts/nimsum exact")
                .expect(1)
                .err())
        .contains("has a colon");
  }

  @Test
  void aLockWithThisProcesssOwnIdIsStaleAndAFailedBuildLeavesNone() throws Exception {
    Outcome outcome =
        bash("""
    mkdir -p copy/target && cp -r %s/scripts copy && echo broken >copy/pom.xml &&
      ln -s $$ copy/target/building && exec copy/scripts/nimsum exact
    """
                .formatted(Shell.PROJECT))
            .expect(1);
    assertThat(outcome.err()).contains("the build failed");
    assertThat(folder.resolve("copy/target")).isEmptyDirectory();
  }
}
