package dev.nimsum.compare;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nimsum.base.UsageException;
import dev.nimsum.scale.NoisyMachine;
import dev.nimsum.spark.FakeSpark;
import dev.nimsum.spark.Monitor;
import dev.nimsum.stats.Interval;
import dev.nimsum.store.Json;
import dev.nimsum.store.Location;
import dev.nimsum.store.ResultStore;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.Failable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The comparison's error rates, on made-up timings. */
public class ComparisonTest {
  @TempDir Path folder;

  private static Comparison compare(
      Runner runner,
      NoisyMachine machine,
      Double limit,
      int seconds,
      Location place,
      String... commands) {
    List<Comparison.Side> sides =
        Stream.of(commands).map(command -> Comparison.Side.of(command, command)).toList();
    ComparisonJob.Request request =
        new ComparisonJob.Request(sides, limit, Duration.ofSeconds(seconds));
    ResultStore<Comparison> store = new ResultStore<>(place, Comparison::read, Map.of());
    try (store) {
      ComparisonJob job =
          new ComparisonJob(
              request, store, new Monitor() {}, runner, machine.clock, machine.random);
      return Failable.call(() -> job.run(store.claim(job.runId())));
    }
  }

  private static Comparison compare(
      NoisyMachine machine, Double limit, int seconds, Location place, String... commands) {
    return compare(machine, machine, limit, seconds, place, commands);
  }

  private Location place() {
    return Failable.call(
        () -> new FakeSpark().settings().locate(folder.resolve("results.json").toString()));
  }

  public static Comparison simulate(long seed, Double limit, String... commands) {
    return compare(new NoisyMachine(seed), limit, 300, null, commands);
  }

  private static Map<Integer, Long> exitCodes(String other) {
    return LongStream.range(0, 40)
        .mapToObj(seed -> simulate(seed, 0.05, "1", other))
        .collect(groupingBy(Comparison::exitCode, counting()));
  }

  @Test
  void identicalSidesPassAndOneThatIsSlowerFails() {
    assertThat(exitCodes("1.0"))
        .doesNotContainKey(4)
        .hasEntrySatisfying(0, passes -> assertThat(passes).isGreaterThanOrEqualTo(36));
    assertThat(exitCodes("1.12"))
        .doesNotContainKey(0)
        .hasEntrySatisfying(4, failures -> assertThat(failures).isGreaterThanOrEqualTo(36));
  }

  /** A side at the limit is settled only by an interval that has missed the truth. */
  @ParameterizedTest
  @CsvSource({"1.053, 0", "1.053, 0.05", "1.072 old, 0.05"})
  void theIntervalHoldsTheTruthWhateverTheLuckOfAJvm(String other, double luck) {
    int settled = 0;
    for (int seed = 0; seed < 40; seed++) {
      NoisyMachine machine = new NoisyMachine(seed);
      machine.luckOfAJvm = luck;
      settled += compare(machine, 0.05, 200, null, "1", other).exitCode() == 1 ? 0 : 1;
    }

    assertThat(settled).isLessThanOrEqualTo(2);
  }

  @Test
  void theIntervalHoldsHoweverOftenItIsLookedAt() {
    Random random = new Random(5);
    long everWrong =
        IntStream.range(0, 400)
            .filter(
                run -> {
                  double[] ratios =
                      random.doubles(150).map(chance -> chance / (1 - chance)).toArray();
                  return IntStream.rangeClosed(1, ratios.length)
                      .anyMatch(
                          rounds ->
                              !Interval.ofMedianAtAnyTime(Arrays.copyOf(ratios, rounds), 0.05)
                                  .holds(1));
                })
            .count();
    assertThat(everWrong).isBetween(1L, 20L);
  }

  @Test
  void theFirstLineIsTheAnswerAndEachSideGoesFirstSometimes() {
    Comparison faster = simulate(1, null, "1 before", "0.5 after");

    assertThat(ComparisonReport.text(faster))
        .matches(
            "(?s)0.5 after is [12]\\... times as fast as 1 before \\(.*more than noise.*took turns.*nothing that the counts record differs.*a whole cold count.*");
    assertThat(faster.sides().get(0).runs()).map(Comparison.Run::place).contains(1, 2);
  }

  @Test
  void sidesThatCannotTakeTurnsAreRunWhole() {
    NoisyMachine small = new NoisyMachine(1);
    small.roomForPlayers = 1;

    assertThat(List.of(simulate(1, 0.05, "1", "2 old"), compare(small, 0.05, 300, null, "1", "2")))
        .allSatisfy(
            whole ->
                assertThat(whole).returns(0, Comparison::starts).returns(4, Comparison::exitCode));
  }

  @ParameterizedTest
  @ValueSource(strings = {"2", "2 old"})
  void oneThatRanOutOfTimeIsContinuedAndAFinishedOneIsNot(String other) throws Exception {
    NoisyMachine machine = new NoisyMachine(1);
    Comparison first = compare(machine, 0.05, 24, place(), "1", other);
    assertThat(first.exitCode()).isOne();
    assertThat(ComparisonReport.text(first))
        .startsWith("cannot tell yet")
        .contains("with more time");
    place().write(Json.write(first));

    Comparison whole = compare(machine, 0.05, 300, place(), "1", other);

    assertThat(whole).returns(4, Comparison::exitCode).returns(first.runId(), Comparison::runId);
    assertThat(whole.sides().get(1).runs())
        .startsWith(first.sides().get(1).runs().toArray(Comparison.Run[]::new));
    place().write(Json.write(whole));
    assertThat(compare(null, machine, 0.05, 300, place(), "1", other)).isEqualTo(whole);
  }

  @Test
  void oneWhoseSideHasChangedIsRefusedUntouched() throws Exception {
    NoisyMachine machine = new NoisyMachine(1);
    String stored = Json.write(compare(machine, 0.05, 24, place(), "1", "2"));
    place().write(stored);
    machine.kernel = "scalar";

    assertThatThrownBy(() -> compare(machine, 0.05, 300, place(), "1", "2"))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("the machines.kernel of 1 has changed from vector to scalar");
    assertThat(place().read()).hasValue(stored);
  }

  /** Takes commands that give the end of the range, the strategy and the time. */
  private static Comparison comparePrinted(String... commands) {
    Runner printer =
        new Runner() {
          @Override
          public Optional<Ended> run(String command, BooleanSupplier stop) {
            String[] words = command.split(" ", -1);
            return Optional.of(
                new Ended(
                    0,
                    NoisyMachine.count(
                        words[0], words[1], Double.parseDouble(words[2]), 1, "vector"),
                    "",
                    List.of()));
          }

          @Override
          public Player start(String command) {
            throw new AssertionError("it offered no turns");
          }
        };
    return compare(printer, new NoisyMachine(1), null, 60, null, commands);
  }

  @Test
  void rangesAreComparedByRateAndOnlyWithinAStrategy() {
    Comparison byRate = comparePrinted("1024 scan 1", "4096 scan 2");

    assertThat(byRate.sides().get(1).time().estimate()).isEqualTo(0.5);
    assertThat(byRate.differences()).containsOnlyKeys("range");
    assertThat(comparePrinted("1024 scan 4", "1024 prune 1").sides().get(1).time().estimate())
        .isEqualTo(0.25);
    assertThatThrownBy(() -> comparePrinted("1024 scan 1", "4096 prune 1"))
        .isInstanceOf(UsageException.class);
  }

  @Test
  void oneWithoutALimitIsContinuedToo() throws Exception {
    NoisyMachine machine = new NoisyMachine(1);
    Comparison first = compare(machine, null, 24, place(), "1", "2");
    place().write(Json.write(first));

    assertThat(compare(machine, null, 300, place(), "1", "2").rounds())
        .isGreaterThan(first.rounds());
  }
}
