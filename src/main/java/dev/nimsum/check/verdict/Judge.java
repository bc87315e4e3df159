package dev.nimsum.check.verdict;

import static dev.nimsum.base.Figures.plural;
import static java.util.Comparator.comparing;

import dev.nimsum.base.Figures;
import dev.nimsum.count.Findings;
import dev.nimsum.spark.Environment;
import dev.nimsum.spark.Executor;
import dev.nimsum.spark.Machine;
import dev.nimsum.store.Header;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.collections4.ListUtils;
import org.jspecify.annotations.Nullable;

/**
 * Turns evidence into a verdict. A pass needs evidence, blame needs a control, and a control has no
 * advantage.
 */
public final class Judge {
  private final Criteria criteria;
  private final Evidence evidence;
  private final Baseline baseline;

  public Judge(Criteria criteria, Evidence evidence) {
    this.criteria = criteria;
    this.evidence = evidence;
    baseline = new Baseline(criteria.baseline());
  }

  /** Tells whether an earlier check has a rate that some test could be held against. */
  public static boolean canUse(List<HostReport> baseline, List<TestSpec> tests) {
    return tests.stream()
        .anyMatch(
            test ->
                baseline.stream()
                    .anyMatch(host -> Baseline.ratings(host, test.test()).findAny().isPresent()));
  }

  /** Returns what a test should measure again. */
  public List<Observation.Measurement> suspects(TestSpec test) {
    return new TestJudge(test, criteria, baseline, cases(), true).suspects();
  }

  /** Judges what has been seen. {@code error} is why the check did not finish, if it did not. */
  public CheckResult judge(
      Header header, CheckResult.Terms terms, Environment environment, @Nullable String error) {
    List<HostCase> cases = cases();
    LinkFaults links = new LinkFaults(evidence.links.values());
    cases.forEach(links::addProblems);
    for (TestSpec test : criteria.tests()) {
      cases.forEach(new TestJudge(test, criteria, baseline, cases, error == null)::judge);
    }
    CounterJudge.judge(cases, criteria.tests());
    DrainPolicy.Decision decision = criteria.drain().decide(cases);

    List<HostCase> judged = cases.stream().filter(host -> !host.attendee().control()).toList();
    List<String> controls =
        cases.stream().filter(host -> host.attendee().control()).map(HostCase::name).toList();
    Findings wrongData = new Findings();
    links
        .mismatches(
            host ->
                Optional.ofNullable(evidence.host(host).machine).map(Machine::executor).orElse(""))
        .forEach(wrongData::add);
    CheckResult.Details seen =
        new CheckResult.Details(
            evidence.totals.burnInSeconds(),
            judged.stream().map(HostCase::report).sorted(comparing(HostReport::fit)).toList(),
            controls,
            links.badLinks(Set.copyOf(controls)),
            evidence.totals.traffic(),
            evidence.wrongAnswers.count() + wrongData.count(),
            ListUtils.union(evidence.wrongAnswers.mismatches(), wrongData.mismatches()),
            environment);
    String why = error != null ? error : whyOpen(judged).orElse(null);
    if (why == null && terms.drill() != null && seen.verdict(null) == Health.HEALTHY) {
      why = "the drill left no trace, so it rehearsed nothing; give it a longer check";
    }
    Remarks remarks = new Remarks(cases, evidence, baseline);
    return new CheckResult(
        header,
        new CheckResult.Status(
            seen.verdict(why),
            why,
            decision.drain(),
            remarks.warnings(),
            decision.withheld(),
            ListUtils.union(decision.findings(), remarks.findings())),
        terms,
        seen);
  }

  private List<HostCase> cases() {
    return evidence.attendees.stream()
        .sorted(comparing(Observation.Attendee::host))
        .map(one -> new HostCase(one, evidence.host(one.host())))
        .toList();
  }

  /** Says what keeps a finished check from passing, where no host can be blamed for it. */
  private Optional<String> whyOpen(List<HostCase> cases) {
    List<HostCase> tested = cases.stream().filter(HostCase::hasWorked).toList();
    int cores = tested.stream().mapToInt(host -> host.seen().cores).sum();
    Map<String, List<String>> hostsByGap = new LinkedHashMap<>();
    cases.forEach(
        host ->
            host.gap()
                .ifPresent(
                    why ->
                        hostsByGap
                            .computeIfAbsent(why, unused -> new ArrayList<>())
                            .add(host.name())));
    if (!hostsByGap.isEmpty()) {
      return Optional.of(
          "%s could not be tested in full; %s: %s"
              .formatted(
                  plural(hostsByGap.values().stream().mapToInt(List::size).sum(), "host"),
                  Figures.some(hostsByGap.values().iterator().next()),
                  hostsByGap.keySet().iterator().next()));
    }
    if (tested.size() < criteria.minHosts()) {
      return Optional.of(
          tested.isEmpty()
              ? "no host was tested"
              : "only %d of the %d hosts asked for were tested"
                  .formatted(tested.size(), criteria.minHosts()));
    }
    if (cores < criteria.minCores()) {
      return Optional.of(
          "only %d of the %d cores asked for were tested".formatted(cores, criteria.minCores()));
    }
    return evidence.host(Executor.UNKNOWN_HOST).troubles.problems(0).values().stream()
        .findFirst()
        .map(cause -> "on a host that Spark did not name, " + cause);
  }
}
