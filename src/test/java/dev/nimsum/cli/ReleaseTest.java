package dev.nimsum.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.nimsum.check.verdict.CheckResult;
import dev.nimsum.compare.Comparison;
import dev.nimsum.count.CountResult;
import dev.nimsum.scale.Sweep;
import dev.nimsum.store.Json;
import dev.nimsum.testing.Cli;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** What each release offered, as recorded from it. It may be added to, and never edited. */
class ReleaseTest {
  private static final Path RELEASED = Path.of("src/test/resources/released");
  private static final Path SECOND = RELEASED.resolve("16dacdb");
  private static final Path THIRD = RELEASED.resolve("d295d44");
  private static final Path STORED = Path.of("src/test/resources/format-1");

  /** Of prose, and of what depends on the clock or the machine, only the type is promised. */
  private static final Pattern VARYING =
      Pattern.compile(
          ".*/(startedAt|seconds|\\w+Seconds|\\w+PerSecond|rate|spread|samples/.*|environment/.*|host|warnings)");

  private static final Pattern API_FILES =
      Pattern.compile(".*/dev/nimsum/(Nimsum.*|game/.*|cli/Main\\.class)");
  private static final ObjectMapper MAPPER = new ObjectMapper();

  @TempDir Path folder;

  private static List<String> recorded(String name) throws IOException {
    List<String> lines = new ArrayList<>();
    for (Path release : List.of(RELEASED, SECOND, THIRD)) {
      Path file = release.resolve(name);
      lines.addAll(Files.exists(file) ? Files.readAllLines(file) : List.of());
    }
    assertThat(lines).isNotEmpty();
    return lines;
  }

  static List<Arguments> commands() throws IOException {
    List<Arguments> commands = new ArrayList<>();
    for (Path release : List.of(RELEASED, SECOND, THIRD)) {
      for (String line : Files.readAllLines(release.resolve("commands.jsonl"))) {
        JsonNode run = MAPPER.readTree(line);
        commands.add(
            Arguments.of(
                run.get("line").asText(), run.get("code").asInt(), run.get("json"), release));
      }
    }
    return commands;
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("commands")
  void aCommandKeepsItsExitCodeAndItsFields(String line, int code, JsonNode json, Path release)
      throws IOException {
    String place = folder.toRealPath().toString();
    for (Path files : release.equals(THIRD) ? List.of(THIRD) : List.of(STORED, SECOND)) {
      FileUtils.copyDirectory(files.toFile(), folder.toFile());
    }
    String out = Cli.line(line.replace("DIR", place) + " --json").expect(code).out();
    if (json.isNull()) {
      assertThat(out).isEmpty();
    } else {
      // A run's id is random unless given, and only the slowest trial keeps its tasks. An error
      // of a comparison is an estimate, which a release may correct, and prune may skip more.
      String unpinned =
          line.contains("--run-id")
              ? "/trials/./tasks|/points/./flags"
              : "/runId|/comparisons/.*/error";
      String skipped = line.contains("prune") ? "|.*/(tested|candidates)" : "";
      assertHolds(MAPPER.readTree(out.replace(place, "DIR")), json, "", unpinned + skipped);
    }
  }

  @Test
  void aStoredComparisonOpensWholeAndKeepsItsVerdict() throws IOException {
    Path comparison = RELEASED.resolve("f27c290/comparison");
    JsonNode stored = Json.parse(Files.readString(comparison.resolve("results.json")));

    assertThat(Cli.run("verify", comparison, "--json").expect(4).json()).isEqualTo(stored);
    assertHolds(Json.parse(Json.write(Comparison.read(stored))), stored, "", "");
    Cli.run("report", comparison, "--fail-if-slower", "5%").expect(4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"d295d44", "f27c290"})
  void aStoredCountOpensWholeAndItsLedgerIsResumed(String release) throws IOException {
    FileUtils.copyDirectory(RELEASED.resolve(release).toFile(), folder.toFile());
    JsonNode stored = Json.parse(Files.readString(folder.resolve("count.json")));
    assertThat(Cli.run("verify", folder.resolve("count.json"), "--json").expect(0).json())
        .isEqualTo(stored);
    assertHolds(Json.parse(Json.write(CountResult.read(stored))), stored, "", "");
    assertThat(
            Cli.run("count", "-k", 25, "--ledger", folder.resolve("ledger"), "--json")
                .expect(0)
                .field("/resumed"))
        .isEqualTo(stored.get("tested").asText());
  }

  @ParameterizedTest
  @ValueSource(strings = {"../format-1", "d295d44", "f27c290"})
  void aStoredSweepIsWrittenAgainWithAllItsFields(String release) throws IOException {
    JsonNode stored =
        Json.parse(Files.readString(RELEASED.resolve(release + "/sweep/results.json")));
    assertHolds(
        Json.parse(Json.write(Sweep.read(stored))),
        stored,
        "",
        "/models/(time|growth|reach|disturbance/cpuShare|forecasts/\\d+/(coreHours|moreCoresHelp)).*");
  }

  @ParameterizedTest
  @CsvSource({
    "16dacdb/healthy, 0",
    "16dacdb/slow, 4",
    "16dacdb/link, 4",
    "16dacdb/wrong, 3",
    "d295d44/check, 0",
    "f27c290/check, 0"
  })
  void aStoredCheckOpensWholeKeepsItsVerdictAndServesAsABaseline(String name, int code)
      throws IOException {
    Path check = RELEASED.resolve(name);
    JsonNode stored = Json.parse(Files.readString(check.resolve("results.json")));
    assertThat(Cli.run("verify", check, "--json").expect(code).json()).isEqualTo(stored);
    CheckResult read = CheckResult.read(stored);
    assertHolds(Json.parse(Json.write(read)), stored, "", "");
    assertThat(read.status().drain()).isEqualTo(Files.readAllLines(check.resolve("drain.txt")));
    Cli.run("check", "--dry-run", "--baseline", check).expect(0);
  }

  static void assertHolds(JsonNode now, JsonNode then, String path, String unpinned) {
    boolean varies = VARYING.matcher(path).matches() || (!path.isEmpty() && path.matches(unpinned));
    assertThat(now.getNodeType()).as(path).isEqualTo(then.getNodeType());
    if (then.isObject()) {
      then.fieldNames()
          .forEachRemaining(
              name -> assertHolds(now.path(name), then.get(name), path + "/" + name, unpinned));
    } else if (then.isArray() && !varies) {
      assertThat(now).as(path).hasSameSizeAs(then);
      for (int i = 0; i < then.size(); i++) {
        assertHolds(now.get(i), then.get(i), path + "/" + i, unpinned);
      }
    } else if (!varies) {
      assertThat(now).as(path).isEqualTo(then);
    }
  }

  @Test
  void everyOptionIsStillThere() throws IOException {
    CommandLine main = MainCommand.commandLine();
    List<String> options = new ArrayList<>();
    for (CommandLine line :
        Stream.concat(Stream.of(main), main.getSubcommands().values().stream()).toList()) {
      for (OptionSpec option : line.getCommandSpec().options()) {
        for (String name : option.names()) {
          options.add(line.getCommandName() + " " + name + " takes " + option.arity());
        }
      }
    }
    assertThat(options).containsAll(recorded("options.txt"));
  }

  @Test
  void everyPublicSignatureIsStillThere() throws IOException {
    List<String> signatures = new ArrayList<>();
    for (JavaClass imported :
        new ClassFileImporter()
            .withImportOption(file -> file.matches(API_FILES))
            .importPath("target/classes")) {
      Class<?> type = imported.reflect();
      signatures.add(type.toGenericString());
      Stream.of(type.getMethods()).map(Method::toGenericString).forEach(signatures::add);
      Stream.of(type.getConstructors()).forEach(one -> signatures.add(one.toGenericString()));
      Stream.of(type.getFields()).map(Field::toGenericString).forEach(signatures::add);
    }
    assertThat(signatures).containsAll(recorded("api.txt"));
  }
}
