package dev.nimsum.check.verdict;

import static dev.nimsum.base.Figures.percent;
import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.nimsum.base.Figures;
import dev.nimsum.check.verdict.Observation.Measurement;
import dev.nimsum.check.verdict.TestReport.Outcome;
import dev.nimsum.check.verdict.TestReport.Rating;
import dev.nimsum.check.verdict.Threshold.Consequence;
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

  /** A measurement, the threshold that decides it, and whether falling short there stands. */
  private record Ruling(Measurement measured, @Nullable Threshold threshold, boolean failed) {
    double margin() {
      return threshold == null ? Double.MAX_VALUE : measured.rate() / threshold.bar().least();
    }

    Rating rating() {
      return new Rating(
          measured.subject(), measured.rate(), threshold == null ? null : threshold.bar(), failed);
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
    for (HostCase host : hosts) {
      host.seen.test(test.test()).byPart.values().forEach(one -> measured.put(one, host));
    }
    controls = new Controls(test, criteria, baseline, measured);
  }

  /** Returns the measurements that seem slow, unless lost time explains it. */
  List<Measurement> suspects() {
    Set<String> starved =
        measured.keySet().stream()
            .filter(one -> controls.of(one).stream().anyMatch(Threshold::isOfLostTime))
            .map(Measurement::host)
            .collect(toSet());
    return measured.keySet().stream()
        .filter(one -> !starved.contains(one.host()) && missed(one).findAny().isPresent())
        .toList();
  }

  private Stream<Threshold> missed(Measurement one) {
    return controls.of(one).stream().filter(threshold -> threshold.isMissedBy(one));
  }

  void judge(HostCase host) {
    HostEvidence.TestEvidence seen = host.seen.test(test.test());
    addFailures(host, seen);
    List<Ruling> rulings = rule(seen);
    // Wrong work has no speed, and checking it again takes the host's time.
    if (!host.seen.gaveWrongAnswers()) {
      rulings.stream()
          .filter(Ruling::failed)
          .limit(MOST_CAUSES)
          .forEach(ruling -> addSlowness(host, ruling));
    }

    Optional<String> gap = gapIn(host, seen.coverage, rulings);
    gap.ifPresent(host::leaveOpen);
    Optional<String> unjudged = gap.or(() -> whyUnjudged(rulings));
    if (criteria.needsEverySpeed()) {
      unjudged.ifPresent(why -> host.leaveOpen(test.test() + " was not judged: " + why));
    }
    host.conclude(test.test(), report(host, seen.coverage, rulings, unjudged.orElse(null)));
  }

  private void addFailures(HostCase host, HostEvidence.TestEvidence seen) {
    long answers = seen.coverage == null ? 0 : seen.coverage.answers();
    String name = test.test();
    seen.history
        .problems(answers)
        .forEach((problem, cause) -> host.addProblem(name, problem, name + ": " + cause, true));
    seen.failures.forEach(
        (cause, at) ->
            host.addProblem(name, Problem.FAILING, HostEvidence.withMoment(cause, at), true));
  }

  private void addSlowness(HostCase host, Ruling ruling) {
    boolean own = requireNonNull(ruling.threshold).consequence() == Consequence.DRAIN;
    host.addProblem(test.test(), Problem.SLOW, cause(ruling, host), own);
  }

  private static TestReport report(
      HostCase host,
      Observation.@Nullable Coverage coverage,
      List<Ruling> rulings,
      @Nullable String unjudged) {
    List<Rating> ratings = rulings.stream().map(Ruling::rating).toList();
    Optional<Rating> deciding = ratings.stream().findFirst();
    double rate = deciding.map(Rating::rate).orElse(0.0);
    Double reference = deciding.map(Rating::bar).map(TestReport.Bar::reference).orElse(null);
    if (coverage == null) {
      return new TestReport(
          Outcome.UNTESTED, unjudged, rate, reference, 0, List.of(), ratings, List.of());
    }
    Map<Integer, Double> byProcessor = coverage.byProcessor();
    List<Double> processorRates =
        byProcessor.values().stream().allMatch(one -> one == 0)
            ? List.of()
            : host.seen.cpus().stream().map(cpu -> byProcessor.getOrDefault(cpu, 0.0)).toList();
    Outcome outcome = unjudged == null ? Outcome.PASSED : Outcome.UNJUDGED;
    double seconds = Precision.round(coverage.seconds(), 1);
    return new TestReport(
        outcome, unjudged, rate, reference, seconds, coverage.parts(), ratings, processorRates);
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
    Comparator<Threshold> highest = comparingDouble(threshold -> threshold.bar().least());
    Comparator<Threshold> gravest =
        comparing(Threshold::isOfLostTime)
            .thenComparing(Threshold::consequence)
            .thenComparing(highest);
    Optional<Threshold> failed =
        missed(one).filter(threshold -> finished && stands(threshold, confirmed)).max(gravest);
    Optional<Threshold> deciding = failed.or(() -> controls.of(one).stream().max(highest));
    return new Ruling(one, deciding.orElse(null), failed.isPresent());
  }

  private static boolean stands(Threshold missed, boolean confirmed) {
    return switch (missed.consequence()) {
      case DRAIN -> confirmed || missed.isOfLostTime();
      case WITHHOLD -> true;
      case NO_PASS -> false;
    };
  }

  private String cause(Ruling ruling, HostCase host) {
    Threshold threshold = requireNonNull(ruling.threshold);
    Measurement one = ruling.measured;
    String counted =
        test.counters().stream()
            .filter(counter -> host.seen.growthOf(counter) >= Math.min(1, counter.floor))
            .map(counter -> "; " + counter.describe(host.seen.growthOf(counter)))
            .collect(joining());
    if (threshold.lostTime() != null) {
      return threshold.lostTime() + counted;
    }
    return "%s ran at %s %s; that is %s of %s, %s%s"
        .formatted(
            test.test(),
            Figures.rate(one.rate(), test.unit()),
            one.where(),
            percent(one.rate() / threshold.bar().reference()),
            Figures.rate(threshold.bar().reference(), test.unit()),
            threshold.bar().against(),
            counted);
  }

  /** Says what is missing for a pass, unless the check's design leaves it out. */
  private Optional<String> gapIn(
      HostCase host, Observation.@Nullable Coverage coverage, List<Ruling> rulings) {
    if (host.attendee.absence() != null) {
      return Optional.of(host.attendee.absence());
    }
    if (coverage == null || coverage.gap() != null) {
      return Optional.of(whyUntested(host, coverage));
    }
    for (Ruling ruling : rulings) {
      if (ruling.margin() < 1) {
        return Optional.of(whyInDoubt(host, ruling));
      }
    }
    if (criteria.minRates().containsKey(test.test())
        && rulings.stream().allMatch(one -> one.threshold == null)) {
      return Optional.of(
          "a floor was asked for, but " + test.test() + " had no rate to hold against it");
    }
    return Optional.empty();
  }

  private String whyUntested(HostCase host, Observation.@Nullable Coverage coverage) {
    if (host.seen.letGo != null) {
      return "its executor was ended, through no known fault of the host: " + host.seen.letGo;
    }
    if (!host.hasWorked()) {
      return "no executor there ran a task";
    }
    return coverage == null
        ? "the " + test.test() + " test did not reach it"
        : requireNonNull(coverage.gap());
  }

  private String whyInDoubt(HostCase host, Ruling ruling) {
    if (requireNonNull(ruling.threshold).consequence() == Consequence.NO_PASS) {
      host.remarks.add("the " + test.test() + " rate is too low to pass");
      return "%s; it needs %s, and so is too slow to pass"
          .formatted(
              cause(ruling, host), Figures.rate(ruling.threshold.bar().least(), test.unit()));
    }
    return "it seemed slow in the " + test.test() + " test, and could not be measured again";
  }

  private static Optional<String> whyUnjudged(List<Ruling> rulings) {
    if (rulings.isEmpty()) {
      return Optional.of("there was nothing to time");
    }
    String alone = "there was no other host to compare it with, and no baseline or floor";
    return rulings.stream()
        .filter(one -> one.threshold == null)
        .map(one -> one.measured.subject().role())
        .map(role -> role == Subject.Role.SHOWN ? "the check was too short" : alone)
        .findFirst();
  }
}
