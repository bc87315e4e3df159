package dev.nimsum.check.report;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.nimsum.base.Figures;
import dev.nimsum.check.verdict.CheckResult;
import dev.nimsum.check.verdict.Health;
import dev.nimsum.check.verdict.HostReport;
import dev.nimsum.check.verdict.Subject;
import dev.nimsum.check.verdict.TestReport;
import dev.nimsum.page.Document;
import dev.nimsum.page.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Checks, one at a time. It keeps the latest whole, and of the others only what the page shows. */
public final class CheckHistory {
  /** A host's rate in a test. Rates under other {@code conditions} are not held against it. */
  private record Mark(float rate, int conditions, boolean failed) {
    static final Mark NONE = new Mark(0, 0, false);
  }

  /** {@code marks} are by test, and then by host. */
  private record Past(
      String label,
      String startedAt,
      @Nullable String cluster,
      Table.Cell verdict,
      Map<String, Map<String, Mark>> marks,
      Map<String, String> problemsByHost) {}

  /** How often a host was unfit, and the last time. */
  private record Unfitness(String host, int times, String startedAt, String problems) {}

  record Chart(String test, String unit, boolean declining, List<CheckCharts.Line> lines) {}

  private final List<Past> past = new ArrayList<>();

  private @Nullable CheckResult latest;

  public CheckHistory add(String label, CheckResult check) {
    String startedAt = check.header().startedAt();
    if (latest == null || startedAt.compareTo(latest.header().startedAt()) >= 0) {
      latest = check;
    }
    Map<String, Map<String, Mark>> marks = new HashMap<>();
    Map<String, String> problems = new HashMap<>();
    for (HostReport host : check.hosts()) {
      for (Map.Entry<String, TestReport> test : host.tests().entrySet()) {
        marks
            .computeIfAbsent(test.getKey(), unused -> new HashMap<>())
            .put(host.host().intern(), markOf(host, test.getValue()));
      }
      if (!host.fit()) {
        List<String> tests = host.tests().keySet().stream().filter(host::failed).toList();
        String where = tests.isEmpty() ? "" : ", in " + String.join(" and ", tests);
        problems.put(host.host(), CheckReport.problemsOf(host) + where);
      }
    }
    Table.Cell verdict = Table.marked(check.verdict(), new CheckReport(check).headline());
    past.add(
        new Past(
            label, startedAt, check.details().environment().cluster(), verdict, marks, problems));
    past.sort(comparing(Past::startedAt));
    return this;
  }

  /** A host that failed has a mark even if it has no rate, as when it died or never came. */
  private static Mark markOf(HostReport host, TestReport report) {
    boolean failed =
        report.outcome() == TestReport.Outcome.FAILED
            || (!host.fit() && report.outcome() != TestReport.Outcome.PASSED && report.rate() == 0);
    List<TestReport.Rating> wholes = report.wholeMeasurements();
    if (wholes.isEmpty()) {
      return new Mark(0, 0, failed);
    }
    Subject subject = wholes.get(0).subject();
    return new Mark(
        (float) wholes.get(0).rate(), Objects.hash(subject.hardware(), subject.load()), failed);
  }

  private List<Decline.Night> nights() {
    return past.stream().map(check -> new Decline.Night(check.label, check.startedAt)).toList();
  }

  /** Returns the steepest first. */
  public List<Decline> declining() {
    List<Decline> declines = new ArrayList<>();
    for (CheckResult.Scope test : requireNonNull(latest).terms().tests()) {
      Map<String, double[]> rates = new TreeMap<>();
      marksOf(test.name())
          .forEach((host, marks) -> rates.put(host, ratesUnderLatestConditions(marks)));
      declines.addAll(Decline.among(test.name(), rates, nights()));
    }
    declines.sort(comparingDouble(Decline::change));
    return declines;
  }

  /** Returns a 0 for each check in which the host had other hardware, or another load. */
  private static double[] ratesUnderLatestConditions(List<Mark> marks) {
    Mark last =
        marks.stream().reduce(Mark.NONE, (earlier, later) -> later.rate > 0 ? later : earlier);
    return marks.stream()
        .mapToDouble(mark -> mark.conditions == last.conditions ? mark.rate : 0)
        .toArray();
  }

  /** Returns a mark for each check, for every host that has had one. */
  private Map<String, List<Mark>> marksOf(String test) {
    Map<String, List<Mark>> byHost = new TreeMap<>();
    for (int check = 0; check < past.size(); check++) {
      for (Map.Entry<String, Mark> host :
          past.get(check).marks.getOrDefault(test, Map.of()).entrySet()) {
        if (!host.getValue().equals(Mark.NONE)) {
          byHost
              .computeIfAbsent(
                  nameOf(host.getKey(), past.get(check)),
                  unused -> new ArrayList<>(Collections.nCopies(past.size(), Mark.NONE)))
              .set(check, host.getValue());
        }
      }
    }
    return byHost;
  }

  /** Two clusters may use the same host names, so a host of another than the latest says which. */
  private String nameOf(String host, Past check) {
    String cluster = requireNonNull(latest).details().environment().cluster();
    return check.cluster == null || check.cluster.equals(cluster)
        ? host
        : host + " of " + check.cluster;
  }

  List<Chart> charts(List<Decline> declining) {
    if (past.size() < 2) {
      return List.of();
    }
    return requireNonNull(latest).terms().tests().stream()
        .map(test -> chart(test, declining))
        .toList();
  }

  /** Draws the declining hosts first, then those that ever failed, then the slowest. */
  private Chart chart(CheckResult.Scope test, List<Decline> declining) {
    Set<String> falling =
        declining.stream()
            .filter(decline -> decline.test().equals(test.name()))
            .map(Decline::host)
            .collect(toSet());
    List<CheckCharts.Line> lines = new ArrayList<>();
    marksOf(test.name()).forEach((host, marks) -> lines.add(lineOf(host, marks)));
    lines.sort(
        comparing((CheckCharts.Line line) -> !falling.contains(line.name()))
            .thenComparing(line -> !line.failed().contains(true))
            .thenComparing(line -> line.rates().get(past.size() - 1)));
    return new Chart(test.name(), test.unit(), !falling.isEmpty(), CheckCharts.withMedian(lines));
  }

  private static CheckCharts.Line lineOf(String host, List<Mark> marks) {
    List<Double> rates = marks.stream().map(mark -> (double) mark.rate).toList();
    return new CheckCharts.Line(host, rates, marks.stream().map(Mark::failed).toList());
  }

  public String latestAsText() {
    return CheckReport.text(requireNonNull(latest));
  }

  public String toHtml() {
    List<Decline> declining = declining();
    String label = past.get(past.size() - 1).label;
    Document page = new Document();
    if (!declining.isEmpty()) {
      Document next = new Document().line("Next: " + Advice.inTest(declining.get(0).test()));
      declining.stream().skip(1).map(Decline::describe).forEach(next::line);
      page.answer(Health.INCOMPLETE, declining.get(0).describe(), next);
    }
    String guide =
        "The tables under History give each check's verdict, and the tests that each host failed. The latest check follows.";
    earlierFailures()
        .ifPresent(
            sentence -> page.answer(Health.INCOMPLETE, sentence, new Document().line(guide)));
    page.and(new CheckReport(requireNonNull(latest)).document(label));
    if (past.size() > 1) {
      page.heading("History").table(checksTable()).table(unfitTable());
    }
    return page.toPage(
        label,
        "nimsum cluster check",
        Map.of("latest", CheckCharts.of(latest), "checks", nights(), "history", charts(declining)),
        "check/check.js");
  }

  private Optional<String> earlierFailures() {
    List<Past> failed =
        past.subList(0, past.size() - 1).stream()
            .filter(check -> check.verdict.mark() != Health.HEALTHY)
            .toList();
    if (failed.isEmpty()) {
      return Optional.empty();
    }
    Past last = failed.get(failed.size() - 1);
    String share = failed.size() + " of " + Figures.plural(past.size() - 1, "earlier check");
    return Optional.of(
        "%s did not pass. The last was on %s, the check '%s': %s"
            .formatted(share, Figures.dateOf(last.startedAt), last.label, last.verdict));
  }

  private Table checksTable() {
    Table table = new Table("check", "started", "verdict");
    // A long table scrolls, so the checks that did not pass come first.
    past.stream()
        .sorted(comparing((Past check) -> check.verdict.mark() == Health.HEALTHY))
        .forEach(check -> table.add(check.label, check.startedAt, check.verdict));
    return table;
  }

  private Table unfitTable() {
    Map<String, Unfitness> everUnfit = new TreeMap<>();
    for (Past check : past) {
      for (Map.Entry<String, String> unfit : check.problemsByHost.entrySet()) {
        String host = nameOf(unfit.getKey(), check);
        int times = everUnfit.containsKey(host) ? everUnfit.get(host).times + 1 : 1;
        everUnfit.put(host, new Unfitness(host, times, check.startedAt, unfit.getValue()));
      }
    }
    Table table = new Table("host", "times unfit", "last", "problems then");
    everUnfit.values().stream()
        .sorted(comparingInt(Unfitness::times).reversed())
        .forEach(unfit -> table.add(unfit.host, unfit.times, unfit.startedAt, unfit.problems));
    return table;
  }
}
