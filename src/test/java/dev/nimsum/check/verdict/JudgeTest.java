package dev.nimsum.check.verdict;

import static dev.nimsum.base.Figures.lowerCase;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.nimsum.check.verdict.Observation.Attendee;
import dev.nimsum.check.verdict.TestReport.Outcome;
import dev.nimsum.count.Problem;
import dev.nimsum.spark.Executor;
import dev.nimsum.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class JudgeTest {
  private static String outcome(Checks checks) throws IOException {
    CheckResult check = checks.judge();
    assertThat(CheckResult.read(Json.parse(Json.write(check)))).isEqualTo(check);
    return lowerCase(check.verdict())
        + " "
        + check.status().drain()
        + " "
        + check.status().withheld();
  }

  private static Checks all(int hosts, Consumer<Checks.Host> change) {
    return new Checks(hosts).with(checks -> checks.hosts.forEach(change));
  }

  private static Checks afterAQuietNight(Checks checks) {
    return checks.with(it -> it.baseline = new Checks(it.hosts.size()).judge().hosts());
  }

  private static Checks dip(int seconds) {
    return new Checks(3).with(it -> it.seconds = seconds).with(1, host -> host.speed = 0.55);
  }

  static Stream<Arguments> cases() {
    return Stream.of(
        Arguments.of("all are fit", new Checks(3), "healthy [] []"),
        Arguments.of(
            "slower cycles", new Checks(3).with(1, h -> h.speed = 0.7), "unhealthy [h1] []"),
        Arguments.of(
            "within the tolerance", new Checks(3).with(1, h -> h.speed = 0.85), "healthy [] []"),
        Arguments.of("a dip in a short check", dip(9).repeat("h1", 1), "healthy [] []"),
        Arguments.of("a dip that lasts", dip(9).repeat("h1", 0.55), "unhealthy [h1] []"),
        Arguments.of(
            "fast again once it has cooled", dip(600).repeat("h1", 1), "unhealthy [h1] []"),
        Arguments.of(
            "a repeat gives no lost time back",
            new Checks(3).with(it -> it.seconds = 9).with(1, h -> h.running = 0.7).repeat("h1", 1),
            "unhealthy [h1] []"),
        Arguments.of("one of two", new Checks(2).with(1, h -> h.speed = 0.75), "unhealthy [h1] []"),
        Arguments.of(
            "two of three are slow",
            all(3, h -> h.speed = 0.7).with(0, h -> h.speed = 1),
            "unhealthy [] [h1, h2]"),
        Arguments.of("one is lucky", new Checks(3).with(0, h -> h.speed = 1.3), "healthy [] []"),
        Arguments.of(
            "one of many is very lucky", new Checks(7).with(0, h -> h.speed = 3), "healthy [] []"),
        Arguments.of(
            "another model is slower",
            new Checks(3).with(0, h -> h.cpu = "old").with(0, h -> h.speed = 0.3),
            "healthy [] []"),
        Arguments.of(
            "a lone model is starved",
            new Checks(3).with(0, h -> h.cpu = "old").with(0, h -> h.running = 0.6),
            "unhealthy [h0] []"),
        Arguments.of(
            "crowded is not slow", new Checks(3).with(0, h -> h.cores = 3), "healthy [] []"),
        Arguments.of(
            "a silence in a long check",
            new Checks(2)
                .with(it -> it.seconds = 900)
                .with(0, h -> h.silentFrom = 99)
                .with(0, h -> h.silentUntil = 121),
            "unhealthy [h0] []"),
        Arguments.of(
            "a silence of all",
            all(3, h -> h.silentUntil = 22).with(it -> it.seconds = 900),
            "healthy [] []"),
        Arguments.of(
            "one leaves early", new Checks(3).with(0, h -> h.leaves = 40), "incomplete [] []"),
        Arguments.of(
            "one leaves after a busy start",
            new Checks(3).with(0, h -> h.leaves = 9).with(0, h -> h.running = 0.5),
            "incomplete [] []"),
        Arguments.of(
            "one comes late", new Checks(3).with(0, h -> h.comes = 55), "incomplete [] []"),
        Arguments.of(
            "boxed",
            new Checks(3).with(0, h -> h.boxed = true).with(0, h -> h.speed = 0.1),
            "incomplete [] []"),
        Arguments.of(
            "boxed and paused",
            new Checks(3).with(0, h -> h.boxed = true).with(0, h -> h.running = 0.3),
            "unhealthy [h0] []"),
        Arguments.of(
            "too short for all",
            new Checks(3).with(it -> it.seconds = 3).with(0, h -> h.speed = 0.1),
            "healthy [] []"),
        Arguments.of(
            "alone, and below its baseline",
            afterAQuietNight(all(1, h -> h.speed = 0.6)),
            "unhealthy [h0] []"),
        Arguments.of(
            "a busy night",
            afterAQuietNight(all(3, h -> h.running = 0.6)),
            "unhealthy [] [h0, h1, h2]"),
        Arguments.of(
            "a night that tips one over",
            afterAQuietNight(all(3, h -> h.running = 0.8).with(2, h -> h.running = 0.76)),
            "unhealthy [] [h2]"),
        Arguments.of(
            "a host's own fault on a busy night",
            afterAQuietNight(all(3, h -> h.running = 0.6).lose("h1")),
            "unhealthy [h1] [h0, h2]"),
        Arguments.of(
            "all are below a floor",
            new Checks(2).with(it -> it.floors = Map.of("disk", 2e9)),
            "unhealthy [] [h0, h1]"),
        Arguments.of(
            "all are above it",
            new Checks(2).with(it -> it.floors = Map.of("network", 9e8)),
            "healthy [] []"),
        Arguments.of("a slow disk", new Checks(3).with(2, h -> h.disk = 0.2), "unhealthy [h2] []"),
        Arguments.of(
            "measured only once",
            new Checks(3).with(2, h -> h.disk = 0.2).with(it -> it.repeats = false),
            "incomplete [] []"),
        Arguments.of(
            "a slow link's other ends are fit",
            new Checks(3).with(2, h -> h.link = 0.1),
            "unhealthy [h2] []"),
        Arguments.of(
            "one cut link", new Checks(4).cut("h0", "h1").cut("h1", "h0"), "unhealthy [] []"),
        Arguments.of(
            "one is cut off",
            new Checks(4).cut("h0", "h1").cut("h0", "h2").cut("h3", "h0"),
            "unhealthy [h0] []"),
        Arguments.of("all are lost", new Checks(2).lose("h0").lose("h1"), "unhealthy [] [h0, h1]"),
        Arguments.of(
            "wrong, whatever else",
            new Checks(2).wrong("h0").wrong("h1").with(it -> it.error = "interrupted"),
            "mismatch [] [h0, h1]"),
        Arguments.of(
            "not offered",
            new Checks(1).with(it -> it.absent.add(new Attendee("b", "b", "busy", null))),
            "incomplete [] []"),
        Arguments.of(
            "missing",
            new Checks(1)
                .with(it -> it.absent.add(new Attendee("b", "b", "dead", Problem.MISSING))),
            "unhealthy [b] []"),
        Arguments.of("nobody came", new Checks(0), "incomplete [] []"),
        Arguments.of(
            "a death on no known host",
            new Checks(2).lose(Executor.UNKNOWN_HOST),
            "incomplete [] []"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("cases")
  void aPassNeedsEvidenceAndBlameNeedsAControl(String name, Checks checks, String expected)
      throws IOException {
    assertThat(outcome(checks)).as(name).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "2, 0, '[H0, H1] []'",
    "1, 0, '[] [H0, H1]'",
    "0, 0.2, '[H0, H1] []'",
    "0, 0.19, '[] [H0, H1]'"
  })
  void pastTheLimitNoneIsDrained(int most, double share, String expected) throws IOException {
    DrainPolicy policy =
        new DrainPolicy(new DrainPolicy.Limit(most, share), DrainPolicy.Naming.LISTED);
    assertThat(outcome(new Checks(10).lose("h0").lose("h1").with(it -> it.policy = policy)))
        .isEqualTo("unhealthy " + expected);
    assertThat(new DrainPolicy.Limit(0, 0.01).of(10)).isOne();
  }

  @Test
  void aCauseSaysWhatWasMeasuredAgainstWhatAndWhen() {
    HostReport slow = new Checks(3).with(1, host -> host.speed = 0.5).judge().hosts().get(0);
    assertThat(slow.tests().get("float").cause())
        .isEqualTo(
            "float ran at 15.0 G/s, 50% of its peers' rate, from 20.0 s to 40.0 s into the check");
    assertThat(slow.tests().get("disk").outcome()).isEqualTo(Outcome.PASSED);
  }

  @Test
  void aReleasedBaselineStillJudgesTheIntegerRate() throws IOException {
    Path file = Path.of("src/test/resources/released/16dacdb/healthy/results.json");
    List<HostReport> earlier = CheckResult.read(Json.parse(Files.readString(file))).hosts();
    Checks checks =
        all(1, host -> host.cpu = earlier.get(0).measured().cpu())
            .with(it -> it.baseline = earlier);
    assertThat(outcome(checks.with(0, host -> host.speed = earlier.get(0).rate() / Checks.RATE)))
        .isEqualTo("healthy [] []");
    Map<String, TestReport> tests =
        checks.with(0, host -> host.speed /= 2).judge().hosts().get(0).tests();
    assertThat(tests.get("integer").outcome()).isEqualTo(Outcome.FAILED);
    assertThat(tests.get("float").outcome()).isEqualTo(Outcome.UNJUDGED);
  }

  @Test
  void driftIsToldInAFewLinesAndDrainsNobody() {
    Checks checks = all(1000, host -> host.processors = 2).with(it -> it.seconds = 9);
    checks.baseline = checks.judge().hosts();
    checks.hosts.subList(0, 100).forEach(host -> host.processors = 1);
    CheckResult check = checks.judge();
    assertThat(check.verdict()).isEqualTo(Health.HEALTHY);
    assertThat(check.status().findings())
        .containsExactly(
            "processors changed from 2 to 1 since the baseline: h0, h1, h10, h11, h12 and 95 more",
            "processors is 1, against 2 on 900 hosts: h0, h1, h10, h11, h12 and 95 more");
  }

  /** Healthy hosts differ by 3%. Sick ones lose 30% to 90%, to slow cycles or to pauses. */
  @ParameterizedTest
  @CsvSource({"1, 0", "2, 0.01", "3, 0.3", "4, 0.45", "5, 0.6", "6, 0.7", "7, 0.7"})
  void amongAThousandEverySickHostIsNamedAndNoHealthyOne(long seed, double sickShare) {
    Random random = new Random(seed);
    Checks checks = new Checks(1000);
    List<String> sick = new ArrayList<>();
    for (Checks.Host host : checks.hosts) {
      int model = random.nextInt(6);
      host.cpu = "model " + model;
      host.speed = (1 + 0.4 * model) * (1 + 0.03 * random.nextGaussian());
      host.running = 1 - 0.03 * random.nextDouble();
      if (random.nextDouble() < sickShare) {
        sick.add(host.name);
        double left = random.nextBoolean() ? 0.7 : 0.1 + 0.6 * random.nextDouble();
        if (random.nextBoolean()) {
          host.speed = (1 + 0.4 * model) * left;
        } else {
          host.running *= left;
        }
      }
    }
    CheckResult.Status status = checks.judge().status();
    assertThat(2 * sick.size() > 1000 ? status.withheld() : status.drain())
        .containsExactlyInAnyOrderElementsOf(sick);
    assertThat(status.drain().size() + status.withheld().size()).isEqualTo(sick.size());
  }

  @Test
  void aWeeksEvidenceTakesNoMoreRoomThanAnHours() {
    Function<Integer, Integer> size =
        seconds -> Json.write(new Checks(2).with(it -> it.seconds = seconds).judge()).length();
    assertThat(size.apply(7 * 86_400)).isCloseTo(size.apply(3600), within(100));
  }
}
