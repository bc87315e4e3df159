package dev.nimsum.report;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.nimsum.check.verdict.CheckResult;
import dev.nimsum.check.verdict.Health;
import dev.nimsum.check.verdict.HostReport;
import dev.nimsum.check.verdict.Subject;
import dev.nimsum.check.verdict.TestReport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Checks, one at a time. It keeps the latest whole, and of the others only what the page shows. */
public final class CheckHistory {
  /** A host's rate in a test. Rates under other {@code conditions} are not held against it. */
  private record Mark(float rate, int conditions, boolean failed) {}

  /** {@code marks} are by test, and then by host. */
  private record Past(
      String label, String startedAt, Table.Marked verdict, Map<String, Map<String, Mark>> marks) {}

  /** How often a host was unfit, and the last time. */
  private record Unfitness(int times, String startedAt, String problems) {}

  record Chart(String test, String unit, boolean declining, List<CheckCharts.Line> lines) {}

  private final List<Past> past = new ArrayList<>();
  private final Map<String, Unfitness> everUnfit = new TreeMap<>();
  private @Nullable CheckResult latest;

  public CheckHistory add(String label, CheckResult check) {
    String startedAt = check.header().startedAt();
    if (latest == null || startedAt.compareTo(latest.header().startedAt()) >= 0) {
      latest = check;
    }
    Map<String, Map<String, Mark>> marks = new HashMap<>();
    for (HostReport host : check.hosts()) {
      host.tests()
          .forEach(
              (test, report) ->
                  report.measurements().stream()
                      .filter(one -> one.subject().role() == Subject.Role.WHOLE)
                      .findFirst()
                      .ifPresent(
                          whole ->
                              marks
                                  .computeIfAbsent(test, unused -> new HashMap<>())
                                  .put(
                                      host.host().intern(),
                                      new Mark(
                                          (float) whole.rate(),
                                          Objects.hash(
                                              whole.subject().hardware(), whole.subject().load()),
                                          report.outcome() == TestReport.Outcome.FAILED))));
      if (!host.fit()) {
        everUnfit.merge(
            host.host(),
            new Unfitness(1, startedAt, CheckReport.problemsOf(host)),
            (was, now) -> {
              Unfitness last = now.startedAt.compareTo(was.startedAt) < 0 ? was : now;
              return new Unfitness(was.times + 1, last.startedAt, last.problems);
            });
      }
    }
    past.add(
        new Past(
            label,
            startedAt,
            new Table.Marked(check.verdict(), new CheckReport(check).headline()),
            marks));
    past.sort(comparing(Past::startedAt));
    return this;
  }

  /** Returns the steepest first. */
  public List<Decline> declining() {
    return requireNonNull(latest).terms().tests().stream()
        .flatMap(
            test -> {
              Map<String, double[]> rates = new TreeMap<>();
              marksOf(test.name())
                  .forEach(
                      (host, marks) -> {
                        int conditions =
                            marks.stream()
                                .filter(mark -> mark.rate > 0)
                                .reduce((earlier, later) -> later)
                                .orElseThrow()
                                .conditions;
                        rates.put(
                            host,
                            marks.stream()
                                .mapToDouble(mark -> mark.conditions == conditions ? mark.rate : 0)
                                .toArray());
                      });
              return Decline.among(
                  test.name(),
                  rates,
                  past.stream().map(Past::startedAt).toList(),
                  past.stream().map(Past::label).toList())
                  .stream();
            })
        .sorted(comparingDouble(Decline::change))
        .toList();
  }

  private Map<String, List<Mark>> marksOf(String test) {
    List<Map<String, Mark>> byCheck =
        past.stream().map(one -> one.marks.getOrDefault(test, Map.of())).toList();
    Mark none = new Mark(0, 0, false);
    return byCheck.stream()
        .flatMap(marks -> marks.entrySet().stream())
        .filter(one -> one.getValue().rate > 0)
        .map(Map.Entry::getKey)
        .distinct()
        .collect(
            toMap(
                host -> host,
                host -> byCheck.stream().map(marks -> marks.getOrDefault(host, none)).toList(),
                (one, other) -> one,
                TreeMap::new));
  }

  List<Chart> charts(List<Decline> declining) {
    return past.size() < 2
        ? List.of()
        : requireNonNull(latest).terms().tests().stream()
            .map(
                test -> {
                  Set<String> named =
                      declining.stream()
                          .filter(one -> one.test().equals(test.name()))
                          .map(Decline::host)
                          .collect(toSet());
                  List<CheckCharts.Line> lines =
                      marksOf(test.name()).entrySet().stream()
                          .map(
                              one ->
                                  new CheckCharts.Line(
                                      one.getKey(),
                                      one.getValue().stream()
                                          .map(mark -> (double) mark.rate)
                                          .toList(),
                                      one.getValue().stream().map(Mark::failed).toList()))
                          .sorted(
                              comparing((CheckCharts.Line line) -> !named.contains(line.name()))
                                  .thenComparing(line -> !line.failed().contains(true))
                                  .thenComparing(line -> line.rates().get(past.size() - 1)))
                          .toList();
                  return new Chart(
                      test.name(), test.unit(), !named.isEmpty(), CheckCharts.withMedian(lines));
                })
            .toList();
  }

  public String toHtml() {
    List<Decline> declining = declining();
    String label = past.get(past.size() - 1).label;
    Document page = new Document();
    if (!declining.isEmpty()) {
      page.answer(
          Health.INCOMPLETE,
          declining.get(0).describe(),
          new Document().lines(declining.stream().skip(1).map(Decline::describe).toList()));
    }
    page.and(new CheckReport(requireNonNull(latest)).document(label));
    if (past.size() > 1) {
      Table checks = new Table("check", "started", "verdict");
      past.forEach(one -> checks.add(one.label, one.startedAt, one.verdict));
      Table hosts = new Table("host", "times unfit", "last", "problems then");
      everUnfit.entrySet().stream()
          .sorted(comparingInt(one -> -one.getValue().times))
          .forEach(
              one ->
                  hosts.add(
                      one.getKey(),
                      one.getValue().times,
                      one.getValue().startedAt,
                      one.getValue().problems));
      page.heading("History").table(checks).table(hosts);
    }
    return page.toPage(
        label,
        "nimsum cluster check",
        Map.of(
            "latest",
            CheckCharts.of(latest),
            "checks",
            past.stream().map(Past::label).toList(),
            "history",
            charts(declining)),
        "check.js");
  }
}
