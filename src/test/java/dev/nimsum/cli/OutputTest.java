package dev.nimsum.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nimsum.store.Json;
import dev.nimsum.testing.Cli;
import dev.nimsum.testing.Outcome;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where results go, and what may replace them. */
class OutputTest {
  @TempDir Path folder;

  @Test
  void aSecondAttemptCannotReplaceAMismatchAndAnotherRunKeepsIt() throws IOException {
    String count = "count -k 10 --json --output " + folder.resolve("out.json") + " --run-id ";
    JsonNode first = Cli.line(count + "a --inject-fault zero").expect(3).json();
    assertThat(Cli.line(count + "a").expect(3).json()).isEqualTo(first);
    Cli.run("verify", folder.resolve("out.json")).expect(3);
    assertThat(Cli.line(count + "b").expect(0).err()).contains("run a had stored a mismatch");
    File[] kept = folder.toFile().listFiles((in, name) -> name.startsWith("out.mismatch-"));
    List<JsonNode> accounts = new ArrayList<>();
    for (File file : kept) {
      accounts.add(Cli.run("verify", file, "--json").expect(3).json());
    }
    assertThat(accounts).as("as it was found, and as it ended").hasSize(2).contains(first);
    Cli.run("verify", folder.resolve("out.json"), "--run-id", "a").expect(3);
    Cli.line(count + "a").expect(3);
  }

  @Test
  void aReplacedFileKeepsItsMode() throws IOException {
    Path file = Files.createFile(folder.resolve("out.json"));
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
    Cli.run("count", "-k", 10, "--output", file).expect(0);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }

  @Test
  void aDryRunOrARefusalLeavesNothingBehind() {
    Cli.line(
            "count --dry-run --output F/a/b/out.json --ledger F/c/d"
                .replace("F", folder.toString()))
        .expect(0);
    Cli.line("scale --mode weak --dry-run --output " + folder + "/e/f").expect(0);
    assertThat(Cli.line("count --output " + folder + "/new/").expect(2).err())
        .contains("names a folder");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aFinishedSweepDoesNotPassUnderANewId() throws IOException {
    String sweep =
        "scale --mode weak -k 20 --cores 1 --repeats 1 --output " + folder + " --run-id ";
    Cli.line(sweep + "monday").expect(0);
    Cli.line(sweep + "monday").expect(0);
    assertThat(Cli.line(sweep + "tuesday").expect(2).err()).contains("run monday, not tuesday");
    Cli.run("verify", folder, "--run-id", "tuesday").expect(1);
  }

  @Test
  void aDryRunEstimatesWhatTheLedgerLeaves() throws IOException {
    Cli.line("count -k 20 --ledger " + folder).expect(0);
    Outcome outcome = Cli.line("count -k 56 --dry-run --json --ledger " + folder).expect(0);
    assertThat(outcome.field("/work")).isEqualTo(String.valueOf((1L << 56) - (1L << 20)));
    assertThat(outcome.field("/estimates/1/work"))
        .isEqualTo(String.valueOf(591_286_729_879L - 17711));
    assertThat(outcome.json().get("coreSeconds").asDouble())
        .isGreaterThan(outcome.json().at("/estimates/1/coreSeconds").asDouble());
  }

  @Test
  void aSweepOverPartitionsCutsAsManyAsAsked() throws IOException {
    Outcome outcome =
        Cli.line(
                "scale --mode partitions -k 24 --partitions 300,2 --repeats 1 --json --output "
                    + folder)
            .expect(0);
    assertThat(outcome.json().get("points").findValuesAsText("partitions"))
        .containsExactly("2", "300");
    assertThat(outcome.field("/trials/1/executors/0/tasks")).isEqualTo("300");
    assertThat(outcome.json().at("/trials/1/concurrency").asInt())
        .isBetween(1, Runtime.getRuntime().availableProcessors());
    assertThat(Cli.run("verify", folder).expect(0).out()).contains("partitions sweep");
  }

  @Test
  void aMismatchThatOnlyTheLedgerHasBindsItsRunAndNoOther() throws IOException {
    JsonNode wrong =
        Json.parse(Files.readString(Path.of("src/test/resources/format-1/mismatch.json")));
    Files.writeString(
        folder.resolve("mismatch-" + UUID.randomUUID() + ".json"),
        Json.write(Map.of("schema", 1, "mismatch", wrong.at("/mismatches/0"))));
    String count = "count --json --ledger " + folder + " --run-id ";
    Cli.line(count + "a -k 10").expect(3);

    assertThat(Cli.line(count + "a -k 11").expect(3).field("/tested")).isEqualTo("0");
    Cli.line(count + "b -k 11").expect(0);

    String output = " --output " + folder.resolve("outputs/out.json");
    Cli.line("count -k 10 --inject-fault zero --run-id c" + output).expect(3);
    assertThat(Cli.line(count + "a -k 11" + output).expect(3).err())
        .contains("run c had stored a mismatch");
  }

  @Test
  void whatRelease120StoredOfAMismatchStillBindsItsRun() throws IOException {
    FileUtils.copyDirectory(new File("src/test/resources/released/4556845"), folder.toFile());
    String count = "count -k 10 --run-id wrong ";
    Cli.line(count + "--output " + folder.resolve("out.json")).expect(3);
    Cli.line(count + "--ledger " + folder.resolve("ledger")).expect(3);
    Cli.line("count -k 10 --ledger " + folder.resolve("ledger")).expect(0);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "scale --mode weak -k 20 --cores 1 --repeats 1",
        "check --tests integer --duration 1"
      })
  void aMismatchInAFolderOutweighsWhatItsRunStoredBefore(String command) throws IOException {
    String run = command + " --run-id a --output ";
    Cli.line(run + folder.resolve("wrong") + " --inject-fault zero").expect(3);
    Path result = folder.resolve("wrong/results.json");
    Files.writeString(result, Files.readString(result).replace("\"mismatch\"", "\"incomplete\""));
    Cli.run("verify", folder.resolve("wrong")).expect(3);
  }

  @Test
  void aPathThatCanNeverBeWrittenIsRefusedAtOnce() throws IOException {
    Path file = Files.createFile(folder.resolve("file"));
    for (String path : List.of(file + "/a/out.json", "nosuch://host/out.json", "/dev/null")) {
      Cli.run("count", "--output", path).expect(2);
    }
  }

  @Test
  void aLocalFileThatCannotBeReadIsNotAbsent() throws IOException {
    Path loop = Files.createSymbolicLink(folder.resolve("loop"), folder.resolve("loop"));
    assertThat(Cli.run("count", "--ledger", loop).expect(1).out()).contains("cannot");
    assertThat(Cli.run("verify", loop).expect(1).err()).doesNotContain("does not exist");
  }

  @Test
  void manyRunsTakeFewLines() throws IOException {
    Cli.line("count -k 10 --ledger " + folder).expect(0);
    Path run = folder.toFile().listFiles((in, name) -> name.startsWith("run-"))[0].toPath();
    for (int i = 0; i < 50; i++) {
      Files.copy(run, folder.resolve("run-" + UUID.randomUUID() + ".json"));
    }
    assertThat(Cli.line("count -k 11 --ledger " + folder).expect(0).out())
        .contains("47 earlier runs")
        .hasLineCount(13);
  }

  @Test
  void aTinyDryRunHasWholeNumbersAndNoRowOfZeros() {
    assertThat(Cli.line("count -k 0 --dry-run").expect(0).out())
        .contains("1 candidate,", "1 match,")
        .doesNotContain("0000000");
  }
}
