package dev.nimsum.scale;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nimsum.base.UsageException;
import dev.nimsum.report.ComparisonReport;
import dev.nimsum.spark.FakeSpark;
import dev.nimsum.spark.Monitor;
import dev.nimsum.store.Json;
import dev.nimsum.store.Location;
import dev.nimsum.store.ResultStore;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.Failable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The comparison's error rates, on made-up timings. */
public class ComparisonTest {
  @TempDir Path folder;

  /**
   * Runs commands such as {@code 1.12}, which takes that many times as long as {@code 1}. A
   * neighbour is busy on and off for 5 to 25 seconds, and then slows everything by half.
   */
  private static final class NoisyMachine implements Runner {
    final FakeSpark clock = new FakeSpark();
    final Random random;
    private boolean busy;
    private double switchAt;

    NoisyMachine(long seed) {
      random = new Random(new SplittableRandom(seed).nextLong());
    }

    @Override
    public Optional<Ended> run(String command, BooleanSupplier stop) throws InterruptedException {
      double startup = work(1.3);
      double compute = work(0.7 * Double.parseDouble(command.split(" ", -1)[0]));
      return stop.getAsBoolean()
          ? Optional.empty()
          : Optional.of(new Ended(0, count("1024", "scan", compute, startup), ""));
    }

    private double work(double quietSeconds) throws InterruptedException {
      if (clock.seconds() > switchAt) {
        busy = !busy;
        switchAt = clock.seconds() + 5 + 20 * random.nextDouble();
      }
      double seconds =
          quietSeconds * (busy ? 1.5 : 1) * Math.exp((busy ? 0.05 : 0.02) * random.nextGaussian());
      clock.sleep(seconds);
      return seconds;
    }
  }

  private static String count(String to, String strategy, double compute, double startup) {
    return Json.line(
        Map.of(
            "verdict",
            "verified",
            "from",
            "1",
            "to",
            to,
            "strategy",
            strategy,
            "computeSeconds",
            compute,
            "startupSeconds",
            startup));
  }

  private static ComparisonJob job(Double limit, int seconds, Location place, String... commands) {
    return new ComparisonJob(
        new ComparisonJob.Request(
            Stream.of(commands).map(command -> Comparison.Side.of(command, command)).toList(),
            limit,
            Duration.ofSeconds(seconds)),
        new ResultStore<>(place, Comparison::read, Map.of()),
        new Monitor() {});
  }

  public static Comparison simulate(long seed, Double limit, String... commands) {
    NoisyMachine machine = new NoisyMachine(seed);
    return Failable.call(
        () -> job(limit, 300, null, commands).run(machine, machine.clock, machine.random));
  }

  private static Map<Integer, Long> exitCodes(String other) {
    return LongStream.range(0, 200)
        .mapToObj(seed -> simulate(seed, 0.05, "1", other))
        .collect(groupingBy(Comparison::exitCode, counting()));
  }

  @Test
  void identicalSidesPassAndOneThatIsSlowerFails() {
    assertThat(exitCodes("1.0"))
        .doesNotContainKey(4)
        .hasEntrySatisfying(0, passes -> assertThat(passes).isGreaterThanOrEqualTo(170));
    assertThat(exitCodes("1.12"))
        .doesNotContainKey(0)
        .hasEntrySatisfying(4, failures -> assertThat(failures).isGreaterThanOrEqualTo(190));
  }

  @Test
  void aSideAtTheLimitIsRarelyCalledEitherWay() {
    assertThat(exitCodes("1.05").get(1)).isGreaterThanOrEqualTo(190);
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
    Comparison faster = simulate(1, null, "1 old", "0.5 new");
    assertThat(ComparisonReport.text(faster))
        .matches(
            "(?s)0.5 new is [12]\\... times as fast as 1 old \\(.*in start-up, no difference over.*nothing that the counts record differs.*");
    assertThat(faster.sides().get(0).runs()).map(Comparison.Run::place).contains(1, 2);
  }

  @Test
  void oneThatRanOutOfTimeIsContinuedAndAFinishedOneIsNot() throws Exception {
    Location place = new FakeSpark().settings().locate(folder.resolve("results.json").toString());
    NoisyMachine machine = new NoisyMachine(1);
    Comparison first = job(0.05, 20, place, "1", "2").run(machine, machine.clock, machine.random);
    assertThat(first.exitCode()).isOne();
    place.write(Json.write(first));
    Comparison whole = job(0.05, 300, place, "1", "2").run(machine, machine.clock, machine.random);
    assertThat(whole)
        .returns(4, Comparison::exitCode)
        .returns(8, Comparison::rounds)
        .returns(first.runId(), Comparison::runId);
    assertThat(whole.sides().get(1).runs())
        .startsWith(first.sides().get(1).runs().toArray(Comparison.Run[]::new));
    place.write(Json.write(whole));
    assertThat(job(0.05, 300, place, "1", "2").run(null, machine.clock, null)).isEqualTo(whole);
    assertThatThrownBy(() -> job(0.05, 300, place, "1", "3").run(null, machine.clock, null))
        .hasMessageContaining("other commands");
  }

  @Test
  void rangesAreComparedByRateAndOnlyWithinAStrategy() throws Exception {
    Runner printer =
        (command, stop) -> Optional.of(new Runner.Ended(0, "a launcher's line\n" + command, ""));
    Comparison byRate =
        job(null, 60, null, count("1024", "scan", 1, 1), count("4096", "scan", 2, 1))
            .run(printer, new FakeSpark(), new Random(1));
    assertThat(byRate.sides().get(1).time().estimate()).isEqualTo(0.5);
    assertThat(byRate.differences()).containsOnlyKeys("range");
    assertThat(
            job(null, 60, null, count("1024", "scan", 4, 1), count("1024", "prune", 1, 1))
                .run(printer, new FakeSpark(), new Random(1))
                .sides()
                .get(1)
                .time()
                .estimate())
        .isEqualTo(0.25);
    assertThatThrownBy(
            () ->
                job(null, 60, null, count("1024", "scan", 1, 1), count("4096", "prune", 1, 1))
                    .run(printer, new FakeSpark(), new Random(1)))
        .isInstanceOf(UsageException.class);
  }

  @Test
  void oneWithoutALimitIsContinuedToo() throws Exception {
    Location place = new FakeSpark().settings().locate(folder.resolve("results.json").toString());
    NoisyMachine machine = new NoisyMachine(1);
    Comparison first = job(null, 20, place, "1", "2").run(machine, machine.clock, machine.random);
    place.write(Json.write(first));
    assertThat(job(null, 300, place, "1", "2").run(machine, machine.clock, machine.random).rounds())
        .isGreaterThan(first.rounds());
  }
}
