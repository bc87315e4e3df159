package dev.nimsum.check.verdict;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.nimsum.check.verdict.TestReport.Outcome;
import dev.nimsum.count.Problem;
import dev.nimsum.spark.Machine;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.commons.math3.util.Precision;
import org.jspecify.annotations.Nullable;

/** One host's case while it is being judged. */
final class HostCase {
  private final Observation.Attendee attendee;
  private final HostEvidence seen;
  private final SortedMap<Problem, Set<String>> causes = new TreeMap<>();
  private final Set<Problem> ownProblems = EnumSet.noneOf(Problem.class);
  private final Map<String, Set<String>> causesByTest = new HashMap<>();
  private final Map<String, TestReport> tests = new LinkedHashMap<>();
  private @Nullable String gap;

  /** Opens the case with the problems that belong to no one test. */
  HostCase(Observation.Attendee attendee, HostEvidence seen) {
    this.attendee = attendee;
    this.seen = seen;
    seen.troubles
        .problems(0)
        .forEach(
            (problem, cause) ->
                seen.troubledTests.forEach(test -> addProblem(test, problem, cause, true)));
    if (attendee.problem() != null && causes.isEmpty()) {
      addProblem("", attendee.problem(), requireNonNull(attendee.absence()), true);
    }
  }

  /** {@code own} tells whether there is a control: others did better at the same time. */
  void addProblem(String test, Problem problem, String cause, boolean own) {
    causes.computeIfAbsent(problem, unused -> new LinkedHashSet<>()).add(cause);
    causesByTest.computeIfAbsent(test, unused -> new LinkedHashSet<>()).add(cause);
    if (own) {
      ownProblems.add(problem);
    }
  }

  /** Notes why the host cannot pass, though nothing shows that it is broken. */
  void leaveOpen(String why) {
    gap = requireNonNullElse(gap, why);
  }

  /** Closes a test. Any addProblem in it outweighs the report's outcome. */
  void conclude(String test, TestReport report) {
    Set<String> failures = causesByTest.get(test);
    tests.put(
        test,
        failures == null
            ? report
            : new TestReport(
                Outcome.FAILED,
                String.join("; ", failures),
                report.rate(),
                report.reference(),
                report.seconds(),
                report.parts()));
  }

  Observation.Attendee attendee() {
    return attendee;
  }

  String name() {
    return attendee.host();
  }

  HostEvidence seen() {
    return seen;
  }

  String cpu() {
    return seen.machine == null ? "" : seen.machine.cpu();
  }

  Set<Problem> problems() {
    return causes.keySet();
  }

  Set<Problem> ownProblems() {
    return ownProblems;
  }

  /** Returns why a host without a problem still does not pass, if that is so. */
  Optional<String> gap() {
    return Optional.ofNullable(gap).filter(why -> causes.isEmpty());
  }

  boolean hasWorked() {
    return seen.machine != null;
  }

  HostReport report() {
    TestEvidence first = seen.test(HostReport.FIRST_TEST);
    TestReport report = tests.get(HostReport.FIRST_TEST);
    Machine machine = seen.machine;
    HostReport.Measured measured =
        machine == null || report == null || first.tasks == 0
            ? null
            : new HostReport.Measured(
                machine.cpu(),
                machine.kernel()
                    + (machine.vectorBits() > 0 ? " " + machine.vectorBits() : "")
                    + (first.isBoxed() ? " boxed on " + name() : ""),
                first.tasks,
                report.seconds(),
                Precision.round(first.per(first.cpuSeconds), 3),
                Precision.round(first.per(first.gcSeconds), 3),
                first.timeline());
    return new HostReport(
        name(),
        attendee.listedAs(),
        List.copyOf(causes.keySet()),
        causes.values().stream().map(all -> String.join("; ", all)).toList(),
        seen.cores,
        List.copyOf(seen.cpus),
        report == null ? 0 : report.rate(),
        report == null ? null : report.reference(),
        measured,
        tests,
        seen.facts);
  }
}
