package dev.nimsum.check.verdict;

import static dev.nimsum.base.Figures.duration;
import static dev.nimsum.base.Figures.percent;
import static dev.nimsum.base.Figures.plural;
import static java.util.stream.Collectors.toSet;

import dev.nimsum.base.Figures;
import dev.nimsum.check.verdict.TestReport.Outcome;
import dev.nimsum.count.Problem;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.DoubleStream;
import org.apache.commons.math3.util.Precision;

/** The rules for one test, which are the same for all: a pass needs evidence. */
final class TestJudge {
  /** With less behind it, a burn-in's rate is noise. */
  static final double FEWEST_SECONDS = 2;

  /** A host must have been at work for this share of a burn-in, but for a second. */
  private static final double LEAST_PRESENCE = 0.75;

  private final TestSpec test;
  private final Criteria criteria;
  private final Evidence evidence;
  private final List<HostCase> hosts;
  private final double plannedSeconds;
  private final Map<HostCase, Speeds.Pace> paces = new HashMap<>();
  private final Speeds speeds;
  private final double healthyRunningShare;

  TestJudge(
      TestSpec test,
      Criteria criteria,
      Baseline baseline,
      Evidence evidence,
      List<HostCase> hosts) {
    this.test = test;
    this.criteria = criteria;
    this.evidence = evidence;
    this.hosts = hosts;
    Observation.Phase phase = evidence.phases.get(test.test());
    plannedSeconds = phase == null ? 0 : phase.seconds();
    hosts.stream().filter(this::hasSoundRate).forEach(host -> paces.put(host, paceOf(host)));
    speeds = new Speeds(test, criteria, baseline, List.copyOf(paces.values()));
    double[] running =
        hosts.stream()
            .map(HostCase::seen)
            .filter(this::sharedTheBurnIn)
            .mapToDouble(HostEvidence::runningShare)
            .toArray();
    healthyRunningShare =
        running.length > 1
            ? Speeds.healthyAmong(DoubleStream.of(running))
            : criteria.slowDrill() ? 1 : 0;
  }

  /** Returns the hosts that seem slow, unless lost time explains it, which no repeat gives back. */
  Set<String> suspects() {
    return hosts.stream()
        .filter(host -> seemsSlow(host) && !isStarved(host.seen()))
        .map(HostCase::name)
        .collect(toSet());
  }

  void judge(HostCase host) {
    TestEvidence seen = seenOf(host);
    seen.troubles
        .problems(seen.tasks)
        .forEach(
            (problem, cause) ->
                host.addProblem(test.test(), problem, test.test() + ": " + cause, true));
    seen.failures.forEach(cause -> host.addProblem(test.test(), Problem.FAILING, cause, true));

    List<Speeds.Comparison> comparisons = speeds.of(host);
    Speeds.Pace pace = paces.get(host);
    Double reference =
        pace == null || comparisons.isEmpty()
            ? null
            : Math.rint(
                pace.rate()
                    / comparisons.stream()
                        .mapToDouble(Speeds.Comparison::share)
                        .min()
                        .orElseThrow());
    Optional<String> gap = gapIn(host);
    gap.ifPresent(host::leaveOpen);
    if (isStarved(host.seen())) {
      host.addProblem(test.test(), Problem.SLOW, starvation(host.seen()), true);
    } else if (pace != null && gap.isEmpty()) {
      comparisons.stream()
          .filter(Speeds.Comparison::isSlow)
          .forEach(
              one ->
                  host.addProblem(
                      test.test(),
                      Problem.SLOW,
                      slowness(pace, comparisons.get(0)),
                      one.othersDidBetter()));
    }
    Outcome outcome =
        !tookPart(host)
            ? Outcome.UNTESTED
            : gap.isPresent() || reference == null ? Outcome.UNJUDGED : Outcome.PASSED;
    host.conclude(
        test.test(),
        new TestReport(
            outcome,
            outcome == Outcome.PASSED ? null : gap.orElse(whyUnjudged(host)),
            Math.rint(rateOf(host)),
            reference,
            Precision.round(secondsOf(host), 1),
            seen.parts()));
  }

  private boolean seemsSlow(HostCase host) {
    return speeds.of(host).stream().anyMatch(Speeds.Comparison::isSlow);
  }

  /** Tells whether a host lost its time in the burn-in. That takes no peer with the same CPU. */
  private boolean isStarved(HostEvidence seen) {
    return test.isBurnIn()
        && sharedTheBurnIn(seen)
        && seen.runningShare()
            < healthyRunningShare * Speeds.leastShare(criteria.tolerance(), seen.burnInSeconds());
  }

  private String starvation(HostEvidence seen) {
    return "it was paused or waited for a CPU %s of its %s in the burn-in, against %s on a healthy host"
        .formatted(
            percent(1 - seen.runningShare()),
            duration(seen.burnInSeconds()),
            percent(1 - healthyRunningShare));
  }

  /** Others are a control only for a host that was there at the same time. */
  private boolean sharedTheBurnIn(HostEvidence seen) {
    return seen.burnInSeconds()
        >= Math.max(FEWEST_SECONDS, LEAST_PRESENCE * evidence.burnInSeconds - 1);
  }

  /** Says what is missing for a pass, unless the check's design leaves it out. */
  private Optional<String> gapIn(HostCase host) {
    TestEvidence seen = seenOf(host);
    String letGo = host.seen().letGo;
    if (host.attendee().absence() != null) {
      return Optional.of(host.attendee().absence());
    }
    if (!tookPart(host)
        || seen.busySeconds / Math.max(1, host.seen().cores)
            < LEAST_PRESENCE * plannedSeconds - 1) {
      return Optional.of(
          letGo != null
              ? "the scheduler let it go: " + letGo
              : !host.hasWorked()
                  ? "no executor there ran a task"
                  : "it came late, left early or got too little work in the "
                      + test.test()
                      + " test");
    }
    if (test.isBurnIn()) {
      return Optional.of("its JVM left the kernel's vectors on the heap, which spoils its rate")
          .filter(why -> seen.isBoxed() && !isBrief());
    }
    boolean repeated = seen.repeated || (isOfLinks() && evidence.links.wasRepeated(host.name()));
    return Optional.of(
            "it seemed slow in the " + test.test() + " test, and could not be measured again")
        .filter(why -> !repeated && seemsSlow(host));
  }

  private String whyUnjudged(HostCase host) {
    if (test.isBurnIn() && !paces.containsKey(host)) {
      return "the check was too short";
    }
    return paces.containsKey(host)
        ? "there was no peer, baseline or floor to hold it against"
        : "there was nothing to time";
  }

  private String slowness(Speeds.Pace pace, Speeds.Comparison worst) {
    TestEvidence seen = seenOf(pace.host());
    String what =
        switch (test.subject()) {
          case CORE, SHARED_BY_CORES ->
              "from %s to %s".formatted(duration(seen.firstAt), HostEvidence.moment(seen.lastAt));
          case PART ->
              "in %s at its best, last %s"
                  .formatted(seen.slowestPart().getKey(), HostEvidence.moment(seen.lastAt));
          case LINKS ->
              "on the best of its "
                  + plural(evidence.links.ratesOf(pace.host().name()).size(), "link")
                  + ", measured again after the shuffle";
        };
    return "%s ran at %s, %s of %s, %s%s"
        .formatted(
            test.test(),
            Figures.rate(pace.rate(), test.unit()),
            percent(worst.share()),
            worst.against(),
            what,
            seen.per(seen.gcSeconds) > 0.1
                ? "; garbage collection took " + percent(seen.per(seen.gcSeconds)) + " of the time"
                : "");
  }

  private boolean isBrief() {
    return plannedSeconds < FEWEST_SECONDS;
  }

  private boolean hasSoundRate(HostCase host) {
    return rateOf(host) > 0
        && (!test.isBurnIn()
            || (!isBrief() && secondsOf(host) >= FEWEST_SECONDS / 2 && !seenOf(host).isBoxed()));
  }

  private Speeds.Pace paceOf(HostCase host) {
    HostEvidence all = host.seen();
    TestEvidence seen = seenOf(host);
    double rate = rateOf(host);
    double effective = test.isBurnIn() ? seen.work / seen.cpuSeconds * all.runningShare() : rate;
    // Past half of the processors, tasks start to share cores.
    boolean full = all.facts != null && 2 * all.cores > all.facts.processors();
    return switch (test.subject()) {
      case CORE -> new Speeds.Pace(host, host.cpu() + full, rate, effective, secondsOf(host));
      case SHARED_BY_CORES ->
          new Speeds.Pace(host, host.cpu() + " " + all.cores, rate, effective, secondsOf(host));
      case PART -> new Speeds.Pace(host, host.cpu(), rate, rate, secondsOf(host));
      case LINKS -> {
        // A slow link may be the other end's fault, so a host is as good as its best one.
        double best = Collections.max(evidence.links.ratesOf(host.name()).values());
        yield new Speeds.Pace(host, "", best, best, secondsOf(host));
      }
    };
  }

  private double rateOf(HostCase host) {
    if (isOfLinks()) {
      List<Double> rates = evidence.links.ratesOf(host.name()).values().stream().sorted().toList();
      return rates.isEmpty() ? 0 : rates.get(rates.size() / 2);
    }
    TestEvidence seen = seenOf(host);
    return test.isBurnIn() ? seen.per(seen.work) : seen.slowestPart().getValue();
  }

  private double secondsOf(HostCase host) {
    return isOfLinks()
        ? evidence.links.secondsOf(host.name())
        : seenOf(host).seconds / (test.isBurnIn() ? Math.max(1, host.seen().cores) : 1);
  }

  private boolean tookPart(HostCase host) {
    return isOfLinks() ? evidence.links.tookPart(host.name()) : seenOf(host).tasks > 0;
  }

  private boolean isOfLinks() {
    return test.subject() == TestSpec.Subject.LINKS;
  }

  private TestEvidence seenOf(HostCase host) {
    return host.seen().test(test.test());
  }
}
