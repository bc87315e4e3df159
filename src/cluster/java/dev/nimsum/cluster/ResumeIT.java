package dev.nimsum.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nimsum.testing.Outcome;
import dev.nimsum.testing.Running;
import dev.nimsum.testing.Shell;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Long runs that lose their driver or their disk. */
@Tag("cluster")
class ResumeIT {
  @TempDir Path folder;

  @Test
  void aDriverKilledAtRandomMomentsResumes() throws Exception {
    Shell shell = QuickJava.shell(folder, "target/spark");
    String command =
        "nimsum count -k 58 --strategy prune --ledger ledger --output result.json --json";
    Random random = new Random(14);
    for (int round = 0; round < 3; round++) {
      // One thread, so that even a fast machine is still at work.
      Running run = shell.script(command + " --master local[1]");
      if (round == 0) {
        run.untilItSays("ETA");
      }
      Thread.sleep(random.nextInt(5000));
      run.kill();
      shell.script("nimsum verify result.json").expect(1);
    }
    Outcome outcome = shell.script(command + " --partitions 37").expect(0);
    assertThat(outcome.field("/count")).isEqualTo("1548008755920");
    assertThat(outcome.json().get("runs")).hasSizeGreaterThan(1);
    assertThat(new BigInteger(outcome.field("/resumed"))).isPositive();
    assertThat(folder.resolve("ledger").toFile().list((in, name) -> name.startsWith("ranges-")))
        .hasSize(2);
  }

  @Test
  void twoDriversOnOneLedgerNeverDoubleCount() throws Exception {
    String command = "nimsum count -k 38 --ledger ledger --json";
    Shell shell = QuickJava.shell(folder, "target/spark");
    for (Running run : List.of(shell.script(command), shell.script(command))) {
      assertThat(run.expect(0).field("/count")).isEqualTo("102334155");
    }
    assertThat(shell.script(command).expect(0).field("/tested")).isEqualTo("0");
  }

  @Test
  void aDiskThatTakesNoMoreEndsTheRunAndKeepsTheLedger() throws Exception {
    Shell shell = QuickJava.shell(folder, "target/spark");
    Running run =
        shell
            .script("nimsum count -k 46 --master local[1] --wait 5 --ledger ledger")
            .untilItSays("ETA");
    shell.start("prlimit", "--fsize=0", "--pid", run.pid()).expect(0);
    assertThat(run.expect(1).out()).contains("INCOMPLETE", "cannot write");
    Outcome resumed = shell.script("nimsum count -k 29 --ledger ledger --json").expect(0);
    assertThat(resumed.field("/tested")).isEqualTo("0");
    assertThat(resumed.json().get("warnings"))
        .singleElement()
        .asString()
        .contains("tested nothing");
  }

  @Test
  void aUserIdWithoutANameCanCountAndVerify() throws Exception {
    String line =
        "\"$0/nimsum\" count --output a.json && \"$0/nimsum\" verify a.json && \"$0/submit\" -- count";
    Outcome outcome =
        new Shell(folder)
            .start(
                "unshare",
                "--user",
                "--map-user=54321",
                "--map-group=54321",
                "sh",
                "-c",
                line,
                Shell.PROJECT.resolve("scripts"))
            .expect(0);
    assertThat(StringUtils.countMatches(outcome.out(), "2178309 = F(32), verified")).isEqualTo(3);
  }

  @Test
  void aMountThatFailsIsWaitedForAndOneThatBlocksEndsTheRun() throws Exception {
    Files.createDirectory(folder.resolve("mount"));
    // A process of this test's serves the mount. It gives errors for a while, and is then stopped.
    String script =
        """
        await() { for _ in $(seq 600); do ! "$@" >/dev/null 2>&1 || return 0; sleep 0.1; done; }
        /usr/bin/python3 "$0/src/cluster/tamper.py" slow-disk "$PWD/mount" 1000 & disk=$!
        await grep "$PWD/mount fuse" /proc/mounts
        "$0/scripts/nimsum" count -k 50 --master 'local[1]' --wait 5 --ledger mount/ledger >out 2>err & count=$!
        await sh -c 'ls mount/ledger/run-*'
        touch mount.away
        await grep "Input/output error" err
        rm mount.away
        await grep "works again" err
        kill -STOP $disk
        await grep INCOMPLETE out
        kill -KILL $disk
        wait $count
        """;
    new Shell(folder).start("unshare", "-m", "bash", "-c", script, Shell.PROJECT).expect(1);
    assertThat(folder.resolve("err")).content().contains("ledger works again");
    assertThat(folder.resolve("out")).content().contains("ledger gave no answer in 5 s");
  }
}
