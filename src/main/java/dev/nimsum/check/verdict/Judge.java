package dev.nimsum.check.verdict;

import static dev.nimsum.base.Figures.plural;
import static java.util.Comparator.comparing;

import dev.nimsum.base.Figures;
import dev.nimsum.base.SharedSentences;
import dev.nimsum.count.Findings;
import dev.nimsum.spark.Environment;
import dev.nimsum.spark.Executor;
import dev.nimsum.spark.Machine;
import dev.nimsum.store.Header;
import java.util.Collection;
import java.util.List;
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
        .flatMap(test -> baseline.stream().flatMap(host -> Baseline.ratings(host, test.test())))
        .findAny()
        .isPresent();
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
    findProblems(cases, links, error == null);
    CheckResult.Details seen = details(cases, links, environment);

    String why = error != null ? error : whyOpen(withoutControls(cases));
    if (why == null && terms.drill() != null && seen.verdict(null) == Health.HEALTHY) {
      why = "the drill left no trace, so it rehearsed nothing; give it a longer check";
    }
    DrainPolicy.Decision decision = criteria.drain().decide(cases);
    Remarks remarks = new Remarks(cases, evidence, baseline);
    List<String> findings = ListUtils.union(decision.findings(), remarks.findings());
    CheckResult.Status status =
        new CheckResult.Status(
            seen.verdict(why),
            why,
            error == null ? shortfall(withoutControls(cases)) : null,
            decision.drain(),
            remarks.warnings(),
            decision.withheld(),
            findings);
    return new CheckResult(header, status, terms, seen);
  }

  private List<HostCase> cases() {
    return evidence.attendees.stream()
        .sorted(comparing(Observation.Attendee::host))
        .map(one -> new HostCase(one, evidence.host(one.host())))
        .toList();
  }

  private void findProblems(List<HostCase> cases, LinkFaults links, boolean finished) {
    cases.forEach(links::addProblems);
    for (TestSpec test : criteria.tests()) {
      TestJudge judge = new TestJudge(test, criteria, baseline, cases, finished);
      cases.forEach(judge::judge);
    }
    CounterJudge.judge(cases, criteria.tests());
    List<HostCase> controls = cases.stream().filter(HostCase::isControl).toList();
    if (!controls.isEmpty()
        && controls.stream().noneMatch(control -> control.problems().isEmpty())) {
      cases.forEach(host -> host.leaveOpen("every host that it was compared with is unfit itself"));
    }
  }

  private CheckResult.Details details(
      List<HostCase> cases, LinkFaults links, Environment environment) {
    List<HostReport> unfitFirst =
        withoutControls(cases).stream()
            .map(HostCase::report)
            .sorted(comparing(HostReport::fit))
            .toList();
    List<String> controls = cases.stream().filter(HostCase::isControl).map(HostCase::name).toList();
    Findings wrongData = new Findings();
    links.mismatches(this::executorOn).forEach(wrongData::add);
    return new CheckResult.Details(
        evidence.totals.burnInSeconds(),
        unfitFirst,
        controls,
        links.badLinks(Set.copyOf(controls)),
        evidence.totals.traffic(),
        evidence.wrongAnswers.count() + wrongData.count(),
        ListUtils.union(evidence.wrongAnswers.mismatches(), wrongData.mismatches()),
        environment);
  }

  private String executorOn(String host) {
    Machine machine = evidence.host(host).machine;
    return machine == null ? "" : machine.executor();
  }

  private static List<HostCase> withoutControls(List<HostCase> cases) {
    return cases.stream().filter(host -> !host.isControl()).toList();
  }

  private static @Nullable String shortfall(List<HostCase> cases) {
    long open = cases.stream().filter(host -> host.gap().isPresent()).count();
    long reached = cases.stream().filter(HostCase::hasWorked).count();
    if (open == 0) {
      return null;
    }
    return reached < cases.size()
        ? "only %d of %d nodes were tested".formatted(reached, cases.size())
        : plural(open, "host") + " could not be shown to be fit";
  }

  /** Says what keeps a finished check from passing, where no host can be blamed for it. */
  private @Nullable String whyOpen(List<HostCase> cases) {
    SharedSentences gaps = new SharedSentences();
    for (HostCase host : cases) {
      host.gap().ifPresent(why -> gaps.add(why, host.name()));
    }
    if (!gaps.groups().isEmpty()) {
      SharedSentences.Group first = gaps.groups().get(0);
      return "%s; %s: %s"
          .formatted(shortfall(cases), Figures.some(first.hosts()), first.sentence());
    }
    List<HostCase> tested = cases.stream().filter(HostCase::hasWorked).toList();
    if (tested.size() < criteria.minHosts()) {
      return tested.isEmpty()
          ? "no host was tested"
          : "only %d of the %d hosts asked for were tested"
              .formatted(tested.size(), criteria.minHosts());
    }
    int cores = tested.stream().mapToInt(host -> host.seen.cores).sum();
    if (cores < criteria.minCores()) {
      return "only %d of the %d cores asked for were tested".formatted(cores, criteria.minCores());
    }
    Collection<String> nameless = evidence.host(Executor.UNKNOWN_HOST).history.problems(0).values();
    return nameless.isEmpty()
        ? null
        : "on a host that Spark did not name, " + nameless.iterator().next();
  }
}
