package dev.nimsum.check.verdict;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.nimsum.count.Problem;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One host's case while it is being judged. */
final class HostCase {
  final Observation.Attendee attendee;
  final HostEvidence seen;
  final Set<Symptom> symptoms = new HashSet<>();

  /** What is worth a word, and makes it no less fit. */
  final Set<String> remarks = new LinkedHashSet<>();

  /** A problem, and for one that a test measured, that test. */
  record Symptom(Problem problem, String test) {}

  private final SortedMap<Problem, Set<String>> causes = new TreeMap<>();
  private final Map<String, Set<String>> causesByTest = new HashMap<>();
  private final Map<String, TestReport> tests = new LinkedHashMap<>();

  private boolean atFault;
  private @Nullable String gap;

  /** Opens the case with the problems that belong to no one test. */
  HostCase(Observation.Attendee attendee, HostEvidence seen) {
    this.attendee = attendee;
    this.seen = seen;
    for (String test : seen.troubledTests) {
      seen.history.problems(0).forEach((problem, cause) -> addProblem(test, problem, cause, true));
    }
    if (attendee.problem() != null && causes.isEmpty()) {
      addProblem("", attendee.problem(), requireNonNull(attendee.absence()), true);
    }
  }

  /** {@code own} tells whether there is a control: others did better at the same time. */
  void addProblem(String test, Problem problem, String cause, boolean own) {
    causes.computeIfAbsent(problem, unused -> new LinkedHashSet<>()).add(cause);
    causesByTest.computeIfAbsent(test, unused -> new LinkedHashSet<>()).add(cause);
    boolean measured =
        problem == Problem.SLOW || problem == Problem.WRONG || problem == Problem.FAILING;
    symptoms.add(new Symptom(problem, measured ? test : ""));
    atFault |= own;
  }

  /** Notes why the host cannot pass, though nothing shows that it is broken. */
  void leaveOpen(String why) {
    gap = requireNonNullElse(gap, why);
  }

  /** Closes a test. Any problem in it outweighs the report's outcome. */
  void conclude(String test, TestReport report) {
    tests.put(test, report);
  }

  /** Tells whether it only works beside the hosts that are judged. */
  boolean isControl() {
    return attendee.control();
  }

  String name() {
    return attendee.host();
  }

  Set<Problem> problems() {
    return causes.keySet();
  }

  boolean isAtFault() {
    return atFault;
  }

  boolean hasFailed(String test) {
    return causesByTest.containsKey(test);
  }

  /** Returns why a host without a problem still does not pass, if that is so. */
  Optional<String> gap() {
    return Optional.ofNullable(gap).filter(why -> causes.isEmpty());
  }

  boolean hasWorked() {
    return seen.machine != null;
  }

  HostReport report() {
    Map<String, TestReport> reports = new LinkedHashMap<>(tests);
    reports.replaceAll((test, report) -> hasFailed(test) ? asFailed(test, report) : report);
    TestReport first = tests.get(HostReport.FIRST_TEST);
    Observation.Coverage coverage = seen.test(HostReport.FIRST_TEST).coverage;
    return new HostReport(
        name(),
        attendee.listedAs(),
        List.copyOf(causes.keySet()),
        causes.values().stream().map(all -> String.join("; ", all)).toList(),
        gap().orElse(null),
        seen.cores,
        seen.cpus(),
        first == null ? 0 : first.rate(),
        first == null ? null : first.reference(),
        coverage == null ? null : coverage.measured(),
        reports,
        seen.facts,
        new TreeMap<>(seen.counters));
  }

  private TestReport asFailed(String test, TestReport report) {
    String cause = String.join("; ", causesByTest.get(test));
    return report.withOutcome(TestReport.Outcome.FAILED).withCause(cause);
  }
}
