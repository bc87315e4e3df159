package dev.nimsum.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nimsum.check.workload.Fleet;
import dev.nimsum.scale.Sweep;
import dev.nimsum.spark.FakeSpark;
import dev.nimsum.store.Location;
import dev.nimsum.store.ResultStore;
import dev.nimsum.testing.Cli;
import dev.nimsum.testing.Outcome;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A run that refuses a store leaves every byte of it as it was. */
class RefusalsTest {
  private static final Path RESOURCES = Path.of("src/test/resources");
  private static final String NOTE = "/mismatch-00000000-0000-0000-0000-000000000000.json";
  private static final String SWEEP = "scale --mode weak --output ";
  private static final String CHECK = "check --duration 1 --output ";
  private static final String COMPARE = "compare true false --output ";
  private static final String LEDGER = "count -k 10 --ledger ";

  @TempDir Path folder;

  @BeforeEach
  void fillFolder() throws IOException {
    FileUtils.copyDirectory(RESOURCES.resolve("format-1").toFile(), folder.toFile());
    FileUtils.copyDirectory(
        RESOURCES.resolve("released/f27c290/comparison").toFile(), file("comparison"));
    FileUtils.copyDirectory(RESOURCES.resolve("released/d295d44/check").toFile(), file("check"));
    FileUtils.copyDirectory(file("ledger"), file("noted"));
    write("noted" + NOTE, "{");
    write("later/results.json", "{\"schema\": 2}");
    write("later/.nimsum-1.tmp", "half");
    write("torn/results.json", "{\"schema\": 1, ");
    write("page/report.html", "mine");
    write(
        "later-ledger/ranges-00000000-0000-0000-0000-000000000000-1.ledger",
        "nimsum-ledger 2 job 2cbe9a7e\n");
  }

  private File file(String name) {
    return folder.resolve(name).toFile();
  }

  private void write(String name, String text) throws IOException {
    FileUtils.write(file(name), text, UTF_8);
  }

  private Map<Path, String> contents() throws IOException {
    Map<Path, String> contents = new TreeMap<>();
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path path : all.toList()) {
        contents.put(path, Files.isDirectory(path) ? "a folder" : Files.readString(path));
      }
    }
    return contents;
  }

  static Stream<Arguments> refusals() {
    List<Arguments> all =
        new ArrayList<>(
            List.of(
                Arguments.of(LEDGER, "noted", 1, "notes a wrong count"),
                Arguments.of(LEDGER, "later-ledger", 2, "newer nimsum"),
                Arguments.of(LEDGER, "page", 2, "unrelated files"),
                Arguments.of(LEDGER, "verified.json", 2, "not a folder"),
                Arguments.of("count --strategy prune --ledger ", "ledger", 2, "another job"),
                Arguments.of("count --output ", "later/results.json", 2, "newer nimsum"),
                Arguments.of("count --output ", "sweep/results.json", 2, "holds a sweep"),
                Arguments.of(SWEEP, "sweep", 2, "another sweep"),
                Arguments.of(SWEEP, "check", 2, "not a sweep"),
                Arguments.of(
                    "scale --mode weak --cores 9999 --output ", "new/folder", 2, "more than"),
                Arguments.of(CHECK, "sweep", 2, "not a check"),
                Arguments.of(COMPARE, "sweep", 2, "not a comparison"),
                Arguments.of(COMPARE, "comparison", 2, "other commands")));
    for (String command : List.of(SWEEP, CHECK, COMPARE)) {
      all.add(Arguments.of(command, "later", 2, "newer nimsum"));
      all.add(Arguments.of(command, "torn", 2, "torn"));
      all.add(Arguments.of(command, "page", 2, "of something else"));
      all.add(Arguments.of(command, "verified.json", 2, "not a folder"));
    }
    return all.stream();
  }

  @ParameterizedTest
  @MethodSource("refusals")
  void aRefusalChangesNothing(String command, String place, int code, String cause)
      throws IOException {
    Map<Path, String> before = contents();

    Outcome outcome = Cli.line(command + file(place)).expect(code);

    assertThat(outcome.out() + outcome.err()).contains(cause).doesNotContain("--wait");
    assertThat(contents()).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(strings = {SWEEP, CHECK, COMPARE})
  void aFolderThatIsInUseIsRefused(String command) throws Exception {
    Location place = new FakeSpark().settings().locate(file("busy").toString());
    try (ResultStore<Sweep> first =
        new ResultStore<>(place, Sweep::read, Map.of("a", sweep -> ""))) {
      first.claim("first");
      Map<Path, String> before = contents();

      assertThat(Cli.line(command + place).expect(2).err()).contains("in use by another run");
      assertThat(contents()).isEqualTo(before);
    }
  }

  @Test
  void theLitterOfAFreshVolumeIsNoUnrelatedFile() throws IOException {
    for (String name : List.of("lost+found/1", ".DS_Store", "Thumbs.db", "@eaDir/1")) {
      write("volume/" + name, "");
    }

    Cli.line(LEDGER + file("volume") + " --dry-run").expect(0);
  }

  @Test
  void theNextRunDeletesWhatAKilledOneLeftHalfWritten() throws IOException {
    write("check/.nimsum-1.tmp", "half");
    Files.setLastModifiedTime(
        folder.resolve("check/.nimsum-1.tmp"), FileTime.from(Instant.now().minusSeconds(2)));

    Fleet.small(1, "").run("--output", file("check").toString()).expect(0);

    assertThat(file("check").list()).noneMatch(name -> name.startsWith("."));
  }
}
