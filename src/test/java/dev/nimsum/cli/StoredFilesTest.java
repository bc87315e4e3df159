package dev.nimsum.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.nimsum.scale.Mode;
import dev.nimsum.scale.Sweep;
import dev.nimsum.scale.Sweeps;
import dev.nimsum.spark.FakeSpark;
import dev.nimsum.store.Json;
import dev.nimsum.store.Result;
import dev.nimsum.testing.Cli;
import dev.nimsum.testing.Outcome;
import dev.nimsum.testing.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The fixtures were written by a release and are never edited: every later one must open them. */
class StoredFilesTest {
  private static final Path FIXTURES = Path.of("src/test/resources/format-1");

  @TempDir Path folder;

  /** A context reads Hadoop's settings once, where a command of its own reads them each time. */
  private final FakeSpark spark = new FakeSpark();

  @BeforeEach
  void copyFixtures() throws IOException {
    FileUtils.copyDirectory(FIXTURES.toFile(), folder.toFile());
  }

  private Outcome verifyEdited(String name, UnaryOperator<String> edit) throws IOException {
    String text = edit.apply(Files.readString(FIXTURES.resolve(name)));
    return Cli.on(spark, "verify", Files.writeString(folder.resolve(name), text));
  }

  @ParameterizedTest
  @CsvSource({
    "verified.json, 0",
    "mismatch.json, 3",
    "incomplete.json, 1",
    "sweep/results.json, 0"
  })
  void aStoredResultOpensWhole(String name, int code) throws IOException {
    assertThat(Cli.run("verify", folder.resolve(name), "--json").expect(code).json())
        .isEqualTo(Json.parse(Files.readString(folder.resolve(name))));
  }

  @ParameterizedTest
  @CsvSource({
    "count.json, count, 3",
    "partitions/results.json, sweep, 0",
    "check/results.json, check, 4"
  })
  void aResultThatSaysItsKindIsReadAndWrittenAgainWhole(String name, String kind, int code)
      throws IOException {
    Path file = Path.of("src/test/resources/with-kind", name);
    JsonNode stored = Cli.run("verify", file, "--json").expect(code).json();
    assertThat(stored.get("kind").asText()).isEqualTo(kind);
    Object result = Products.kindOf(stored).reader().bind(stored);
    ReleaseTest.assertHolds(Json.parse(Json.write(result)), stored, "", "");
  }

  @Test
  void aStoredCheckIsABaseline() {
    Cli.line("check --dry-run --baseline src/test/resources/with-kind/check").expect(0);
  }

  @Test
  void aStoredLedgerIsResumed() throws IOException {
    Outcome outcome = Cli.run("count", "-k", 20, "--ledger", folder.resolve("ledger"), "--json");
    assertThat(outcome.expect(0).field("/resumed")).isEqualTo("1048576");
    assertThat(outcome.json().get("warnings"))
        .singleElement()
        .asString()
        .contains("tested nothing");
  }

  @Test
  void storedSweepsAreRedrawnAndCompared() throws IOException {
    Path sweep = folder.resolve("sweep");
    Outcome outcome = Cli.run("report", sweep, sweep, "--output", folder.resolve("both.html"));
    assertThat(outcome.expect(0).out()).contains("sweep (2) against sweep", "within the noise");
    assertThat(Files.readString(folder.resolve("both.html"))).contains("Verified: 6 trials");
  }

  @Test
  void aSweepGatesAPipelineAndForecasts() throws IOException {
    Path sweep = folder.resolve("sweep");
    Cli.run("report", sweep, sweep, "--fail-if-slower", "60%").expect(0);
    assertThat(Cli.run("report", sweep, sweep, "--fail-if-slower", "1%").expect(1).out())
        .contains("OPEN");
    JsonNode stored =
        Json.parse(Files.readString(sweep.resolve("results.json"))).at("/models/forecasts/1");
    JsonNode forecast =
        Cli.run(
                "report",
                sweep,
                "--forecast",
                stored.get("exponent") + ",50",
                "--cores",
                stored.get("cores"),
                "--price",
                2,
                "--json")
            .expect(0)
            .json()
            .get("forecast");
    assertThat(stored.get("seconds").asDouble())
        .isStrictlyBetween(
            forecast.get("lowSeconds").asDouble(), forecast.get("highSeconds").asDouble())
        .isCloseTo(forecast.get("seconds").asDouble(), withinPercentage(10));
    assertThat(forecast.get("cost").asDouble()).isEqualTo(2 * forecast.get("coreHours").asDouble());
    Cli.run("report", sweep, "--cores", 4, "--output", folder.resolve("a.html")).expect(2);
  }

  @Test
  void dryRunsForecast() throws IOException {
    JsonNode count = Cli.line("count -k 50 --dry-run --cores 96 --json").expect(0).json();
    assertThat(count.get("seconds").asDouble())
        .isPositive()
        .isEqualTo(count.get("coreSeconds").asDouble() / 96);
    JsonNode sweep =
        Cli.line("scale --mode strong -k 40 --cores 1,2 --repeats 3 --dry-run --json")
            .expect(0)
            .json();
    assertThat(sweep.get("work").asLong()).isEqualTo(6L << 40);
    assertThat(sweep.get("coreSeconds").asDouble()).isPositive();
  }

  @Test
  void anotherSweepsFolderIsLeftAlone() {
    assertThat(
            Cli.run("scale", "--mode", "weak", "--output", folder.resolve("sweep")).expect(2).err())
        .contains("another sweep");
    assertThat(folder.resolve("sweep/results.json"))
        .hasSameTextualContentAs(FIXTURES.resolve("sweep/results.json"));
  }

  @Test
  void aMissingTornForgedOrEarlierResultIsNoPass() throws IOException {
    Cli.run("verify", folder.resolve("absent.json")).expect(1);
    Cli.run("verify", folder.resolve("verified.json"), "--run-id", "tonight").expect(1);
    verifyEdited("verified.json", text -> text.substring(0, text.length() - 3)).expect(1);
    verifyEdited("verified.json", text -> text.replace("2178309", "2178310")).expect(1);
    verifyEdited("mismatch.json", text -> text.replace("\"mismatch\"", "\"verified\"")).expect(1);
    verifyEdited("sweep/results.json", text -> text.replace("\"count\" : \"", "\"count\" : \"1"))
        .expect(1);
    assertThat(
            verifyEdited("verified.json", text -> text.replace("\"schema\" : 1", "\"schema\" : 2"))
                .expect(1)
                .err())
        .contains("newer nimsum");
  }

  @ParameterizedTest
  @Timeout(120)
  @ValueSource(strings = {"verified.json", "mismatch.json", "sweep/results.json"})
  void anyDamagedResultGetsAnAnswerOrAClearRefusal(String name) throws IOException {
    Random random = new Random(13);
    for (int round = 0; round < 250; round++) {
      Outcome outcome = verifyEdited(name, text -> withOneValueDamaged(text, random));
      assertThat(outcome.code())
          .as(outcome.err())
          .isIn(name.startsWith("mismatch") ? List.of(1, 3) : List.of(0, 1));
      assertThat(outcome.err()).doesNotContain("--verbose shows where");
    }
  }

  /** Most random edits only break the syntax, so this aims at the values. */
  private static String withOneValueDamaged(String json, Random random) {
    List<MatchResult> values =
        Pattern.compile("(?<=: )[^\\[{,\\n]+").matcher(json).results().toList();
    MatchResult value = values.get(random.nextInt(values.size()));
    List<String> damage =
        List.of(
            "null", "-1", "0", "1e999", "2147483647", "[]", Samples.mutated(value.group(), random));
    return json.substring(0, value.start())
        + damage.get(random.nextInt(damage.size()))
        + json.substring(value.end());
  }

  @Test
  void aCheckThatDrainsHostsWhichItDoesNotHaveIsRefused() throws IOException {
    ObjectNode check =
        (ObjectNode)
            Json.parse(
                Files.readString(Path.of("src/test/resources/released/16dacdb/slow/results.json")));
    ((ArrayNode) check.get("drain")).set(0, "stranger");
    assertThat(
            Cli.run("verify", Files.writeString(folder.resolve("edited.json"), check.toString()))
                .expect(1)
                .err())
        .contains("do not bear out");
  }

  @Test
  void aKilledCountSaysWhereItsProgressIs() throws IOException {
    Outcome outcome =
        verifyEdited(
            "incomplete.json",
            text ->
                text.replaceFirst(
                    "\"error\" : \".*\"",
                    "\"ledger\" : \"file:/k60\", \"error\" : \"" + Result.NOT_FINISHED + "\""));
    assertThat(outcome.expect(1).out())
        .contains("102334154 so far", "still running, or its driver was killed")
        .contains("what was verified is in file:/k60");
  }

  @Test
  void coresAreAListAndNeverOneLargeNumber() throws IOException {
    Outcome report =
        Cli.run(
            "report", folder.resolve("sweep"), "--forecast", 55, "--cores", "100,200", "--json");

    assertThat(report.expect(0).json().get("forecasts").findValuesAsText("cores"))
        .containsExactly("100", "200");
    assertThat(Cli.line("count --partitions 100,200").expect(2).err()).contains("may be a list");
  }

  @Test
  void aReportWithNoOptionShowsTheSweepAgain() {
    assertThat(Cli.run("report", folder.resolve("sweep")).expect(0).out())
        .contains("Verified: 6 trials");
  }

  @Test
  void sweepsOfDifferentModesMakeOnePageAndOneForecast() throws IOException {
    Map<String, Sweep> sweeps =
        Map.of(
            "strong",
                new Sweeps(Mode.STRONG).point(1, 40, 1, 8, 8.1).point(2, 40, 2, 4, 4.1).build(),
            "ladder",
                new Sweeps(Mode.EXPONENT).point(2, 39, 2, 1, 1).point(2, 40, 2, 2, 2).build());
    for (Map.Entry<String, Sweep> sweep : sweeps.entrySet()) {
      Files.writeString(folder.resolve(sweep.getKey()), Json.write(sweep.getValue()));
    }
    String report =
        "report F/strong F/ladder --forecast 50 --cores 2,512 --price 0.04 --output F/all.html"
            .replace("F/", folder + "/");

    assertThat(Cli.line(report).expect(0).out())
        .contains(
            "34.1 min",
            "512 (if it scales perfectly)",
            "cost at 0.04 a core-hour",
            "up to at least 64");
    assertThat(folder.resolve("all.html")).content().containsOnlyOnce("Forecast (extrapolated");
    Cli.line(report + " --fail-if-slower 5%").expect(2);
  }
}
