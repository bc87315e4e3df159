package dev.nimsum.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nimsum.testing.Cli;
import dev.nimsum.testing.Outcome;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The check of this machine, as a user runs it. */
class CheckCommandIT {
  @TempDir Path folder;

  private Outcome run(String line) {
    return Cli.line(line.replace("DIR", folder.toString()));
  }

  @Test
  @Tag("cluster")
  @Tag("alone")
  void aCheckPassesServesAsABaselineAndADrillFailsAgainstIt() throws IOException {
    Outcome first =
        run("check --duration 8 --hosts LocalHost --record DIR/seen.jsonl --output DIR/first --json")
            .expect(0);
    assertThat(first.field("/verdict")).isEqualTo("healthy");
    assertThat(folder.resolve("first/drain.txt")).isEmptyFile();
    assertThat(folder.resolve("first/metrics.prom")).content().contains("test=\"memory\"");
    assertThat(folder.resolve("seen.jsonl")).content().contains("\"seen\":\"measurement\"");
    run("check --record DIR/seen.jsonl").expect(2);
    assertThat(run("verify DIR/first").expect(0).out()).startsWith("Healthy: 1 host");

    String drill =
        "check --tests integer --duration 4 --baseline DIR/first --output DIR/second --run-id a";
    assertThat(run(drill + " --inject-fault slow").expect(4).out())
        .startsWith("UNHEALTHY: drain localhost (slow)\n");
    assertThat(folder.resolve("second/drain.txt")).hasContent("localhost");
    run("verify DIR/second").expect(4);
    assertThat(run(drill).expect(4).err()).as("a second attempt").contains("nothing was run");

    assertThat(run("report DIR/first DIR/second --output DIR/history.html").expect(0).out())
        .isEqualTo("first: healthy\nsecond: unhealthy\n");
    Path results = folder.resolve("second/results.json");
    Files.writeString(results, Files.readString(results).replace("\"unhealthy\"", "\"healthy\""));
    run("verify DIR/second").expect(1);
  }

  @ParameterizedTest
  @CsvSource({"integer, off-by-one", "integer, zero", "float, float", "memory, memory"})
  @EnabledOnOs(OS.LINUX)
  @Tag("cluster")
  void aMismatchNamesItsProcessors(String test, String drill) throws IOException {
    Outcome outcome =
        run("check --duration 1 --tests %s --inject-fault %s --json".formatted(test, drill))
            .expect(3);
    assertThat(outcome.json().at("/mismatches/0/cpus")).isNotEmpty();
    assertThat(outcome.json().at("/hosts/0/cpus"))
        .containsAll(outcome.json().at("/mismatches/0/cpus"));
    assertThat(outcome.field("/hosts/0/causes/0")).startsWith(test).contains("wrong", "processor");
  }

  @Test
  @Tag("cluster")
  void anAlteredRecordExitsWithThree() {
    assertThat(run("check --tests network --shuffle 1m --inject-fault record").expect(3).out())
        .startsWith("MISMATCH: drain localhost (wrong)")
        .contains("checksum of shuffled records", "no link was tested");
  }

  @Test
  @Tag("cluster")
  @Tag("alone")
  void aSpoiledFileNamesItsDirectoryAndAFloorIsHeld() {
    assertThat(run("check --tests disk --inject-fault disk").expect(3).out())
        .contains("read back wrong from /");
    assertThat(run("check --tests float --duration 2 --min-rate float=9T").expect(4).out())
        .contains("of 9.00 T/s, the floor");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
"""
--tests gpu | the tests are integer, float
--tests network --shuffle 0 | leaves out
--tests disk --inject-fault slow | no drill
--shuffle 0 --inject-fault record | no drill
--min-rate disk=200mb | two readings
--min-rate integer=20GB | not a rate
--tests disk --min-rate network=1gbit | the tests are disk
--label host=a | cannot be a label
--label rack | Value for option '--label'
          --max-drain 150% | not a percentage
--drain-as mine | expected one of
--hosts node[01-03,07] | write each out in full
          --hosts 192.0.2.1 | cannot reach 192.0.2.1
          --only 192.0.2.1 | cannot reach 192.0.2.1
""")
  void badOptionsAreRefusedWithTheirCause(String options, String cause) {
    assertThat(run("check " + options).expect(2).err()).contains(cause);
  }

  @Test
  void aDryRunShowsTheNamesAsTheyWereRead() throws IOException {
    assertThat(
            run("check --dry-run --json --hosts a_1,me@B.test,::1 --max-drain 5% --min-rate network=10gbit,disk=200MB,integer=20G")
                .expect(0)
                .json()
                .get("hosts"))
        .hasToString("[\"a_1\",\"B.test\",\"::1\"]");
  }

  @Test
  void aSweepIsNeitherABaselineNorAPlaceForACheck() throws IOException {
    FileUtils.copyDirectory(new File("src/test/resources/format-1/sweep"), folder.toFile());
    assertThat(run("check --baseline DIR").expect(2).err()).contains("not a check");
    assertThat(run("check --output DIR").expect(2).err()).contains("not a check");
  }
}
