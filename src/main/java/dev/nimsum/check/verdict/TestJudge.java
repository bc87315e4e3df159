package dev.nimsum.check.verdict;

import static dev.nimsum.base.Figures.percent;
import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.nimsum.base.Figures;
import dev.nimsum.check.verdict.Controls.Hurdle;
import dev.nimsum.check.verdict.Observation.Measurement;
import dev.nimsum.check.verdict.TestReport.Outcome;
import dev.nimsum.check.verdict.TestReport.Rating;
import dev.nimsum.count.Problem;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.math3.util.Precision;
import org.jspecify.annotations.Nullable;

/** The rules for one test, which are the same for all: a pass needs evidence. */
final class TestJudge {
  private static final int MOST_CAUSES = 3;

  /** A measurement, the hurdle that decides it, and whether falling short there stands. */
  private record Ruling(Measurement measured, @Nullable Hurdle hurdle, boolean failed) {
    double margin() {
      return hurdle == null ? Double.MAX_VALUE : measured.rate() / hurdle.bar().least();
    }

    boolean isDetail() {
      return measured.subject().role() == Subject.Role.DETAIL;
    }
  }

  private static final Comparator<Ruling> WORST_FIRST =
      comparing((Ruling one) -> !one.failed).thenComparingDouble(Ruling::margin);

  private final TestSpec test;
  private final Criteria criteria;
  private final boolean finished;
  private final Map<Measurement, HostCase> measured = new LinkedHashMap<>();
  private final Controls controls;

  /** In a check that has not {@code finished}, no host is slow. */
  TestJudge(
      TestSpec test, Criteria criteria, Baseline baseline, List<HostCase> hosts, boolean finished) {
    this.test = test;
    this.criteria = criteria;
    this.finished = finished;
    hosts.forEach(
        host ->
            host.seen().test(test.test()).byPart.values().forEach(one -> measured.put(one, host)));
    controls = new Controls(test, criteria, baseline, measured);
  }

  /** Returns the measurements that seem slow, unless lost time explains it. */
  List<Measurement> suspects() {
    Set<String> starved =
        measured.keySet().stream()
            .filter(one -> controls.of(one).stream().anyMatch(hurdle -> hurdle.lostTime() != null))
            .map(Measurement::host)
            .collect(toSet());
    return measured.keySet().stream()
        .filter(one -> !starved.contains(one.host()) && missed(one).findAny().isPresent())
        .toList();
  }

  private Stream<Hurdle> missed(Measurement one) {
    return controls.of(one).stream().filter(hurdle -> one.rate() < hurdle.bar().least());
  }

  void judge(HostCase host) {
    HostEvidence.TestEvidence seen = host.seen().test(test.test());
    Observation.Coverage coverage = seen.coverage;
    seen.troubles
        .problems(coverage == null ? 0 : coverage.answers())
        .forEach(
            (problem, cause) ->
                host.addProblem(test.test(), problem, test.test() + ": " + cause, true));
    seen.failures.forEach(
        (cause, at) ->
            host.addProblem(
                test.test(), Problem.FAILING, cause + " (" + HostEvidence.moment(at) + ")", true));

    List<Ruling> rulings = rule(seen);
    rulings.stream()
        .filter(Ruling::failed)
        .limit(MOST_CAUSES)
        .forEach(
            one ->
                host.addProblem(
                    test.test(), Problem.SLOW, cause(one, host), requireNonNull(one.hurdle).own()));
    Optional<String> gap = gapIn(host, coverage, rulings);
    Optional<String> unjudged = gap.or(() -> whyUnjudged(rulings));
    (criteria.needsEverySpeed()
            ? unjudged.map(why -> gap.orElse(test.test() + " was not judged: " + why))
            : gap)
        .ifPresent(host::leaveOpen);

    List<Rating> ratings =
        rulings.stream()
            .map(
                one ->
                    new Rating(
                        one.measured.subject(),
                        one.measured.rate(),
                        one.hurdle == null ? null : one.hurdle.bar(),
                        one.failed))
            .toList();
    Optional<Rating> first = ratings.stream().findFirst();
    host.conclude(
        test.test(),
        new TestReport(
            coverage == null
                ? Outcome.UNTESTED
                : unjudged.isPresent() ? Outcome.UNJUDGED : Outcome.PASSED,
            unjudged.orElse(null),
            first.map(Rating::rate).orElse(0.0),
            first.map(Rating::bar).map(TestReport.Bar::reference).orElse(null),
            coverage == null ? 0 : Precision.round(coverage.seconds(), 1),
            coverage == null ? List.of() : coverage.parts(),
            ratings,
            coverage == null || coverage.byProcessor().values().stream().allMatch(rate -> rate == 0)
                ? List.of()
                : host.seen().cpus().stream()
                    .map(cpu -> coverage.byProcessor().getOrDefault(cpu, 0.0))
                    .toList()));
  }

  /** Returns the worst first. A detail is kept only if it tells what the whole does not. */
  private List<Ruling> rule(HostEvidence.TestEvidence seen) {
    List<Ruling> all =
        seen.byPart.values().stream()
            .map(one -> rule(one, seen.isConfirmed(one)))
            .sorted(WORST_FIRST)
            .toList();
    return all.stream()
        .filter(one -> !one.isDetail() || (one.margin() < 1 && one.equals(all.get(0))))
        .toList();
  }

  /** One short measurement is too little to blame a host on. What all share needs no second. */
  private Ruling rule(Measurement one, boolean confirmed) {
    Comparator<Hurdle> highest = comparingDouble(hurdle -> hurdle.bar().least());
    return missed(one)
        .filter(hurdle -> finished && (confirmed || !hurdle.own() || hurdle.lostTime() != null))
        .max(
            comparing((Hurdle hurdle) -> hurdle.lostTime() != null)
                .thenComparing(Hurdle::own)
                .thenComparing(highest))
        .map(hurdle -> new Ruling(one, hurdle, true))
        .orElseGet(
            () -> new Ruling(one, controls.of(one).stream().max(highest).orElse(null), false));
  }

  private String cause(Ruling ruling, HostCase host) {
    Hurdle hurdle = requireNonNull(ruling.hurdle);
    Measurement one = ruling.measured;
    String counted =
        test.counters().stream()
            .filter(counter -> host.seen().growthOf(counter) >= Math.min(1, counter.floor))
            .map(counter -> "; " + counter.describe(host.seen().growthOf(counter)))
            .collect(joining());
    return hurdle.lostTime() != null
        ? hurdle.lostTime() + counted
        : "%s ran at %s %s, %s of %s (%s)%s"
            .formatted(
                test.test(),
                Figures.rate(one.rate(), test.unit()),
                one.where(),
                percent(one.rate() / hurdle.bar().reference()),
                hurdle.bar().against(),
                Figures.rate(hurdle.bar().reference(), test.unit()),
                counted);
  }

  /** Says what is missing for a pass, unless the check's design leaves it out. */
  private Optional<String> gapIn(
      HostCase host, Observation.@Nullable Coverage coverage, List<Ruling> rulings) {
    if (host.attendee().absence() != null) {
      return Optional.of(host.attendee().absence());
    }
    if (coverage == null || coverage.gap() != null) {
      return Optional.of(
          host.seen().letGo != null
              ? "the scheduler let it go: " + host.seen().letGo
              : !host.hasWorked()
                  ? "no executor there ran a task"
                  : coverage == null
                      ? "the " + test.test() + " test did not reach it"
                      : requireNonNull(coverage.gap()));
    }
    if (rulings.stream().anyMatch(one -> one.margin() < 1)) {
      return Optional.of(
          "it seemed slow in the " + test.test() + " test, and could not be measured again");
    }
    return Optional.of(
            "a floor was asked for, but " + test.test() + " had no rate to hold against it")
        .filter(
            why ->
                criteria.minRates().containsKey(test.test())
                    && rulings.stream().allMatch(one -> one.hurdle == null));
  }

  private static Optional<String> whyUnjudged(List<Ruling> rulings) {
    if (rulings.isEmpty()) {
      return Optional.of("there was nothing to time");
    }
    return rulings.stream()
        .filter(one -> one.hurdle == null)
        .findFirst()
        .map(
            one ->
                one.measured.subject().role() == Subject.Role.SHOWN
                    ? "the check was too short"
                    : "there was no peer with the same hardware, and no baseline or floor");
  }
}
