package dev.nimsum.report;

import static dev.nimsum.base.Figures.lowerCase;
import static dev.nimsum.base.Figures.plural;
import static dev.nimsum.base.Figures.printable;
import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.nimsum.base.Figures;
import dev.nimsum.check.verdict.CheckResult;
import dev.nimsum.check.verdict.Health;
import dev.nimsum.check.verdict.HostReport;
import dev.nimsum.check.verdict.TestReport;
import dev.nimsum.check.verdict.TestReport.Outcome;
import dev.nimsum.count.Mismatch;
import dev.nimsum.count.Problem;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A check's findings, in the order in which an operator needs them. */
public final class CheckReport {
  private static final int MOST_ROWS_IN_TEXT = 10;
  private static final int MOST_OPENING_ROWS = 200;

  private final CheckResult check;
  private final List<HostReport> unfit;
  private final Set<String> drain;

  /** The bad links that no unfit host accounts for. */
  private final List<CheckResult.Link> loneLinks;

  public CheckReport(CheckResult check) {
    this.check = check;
    unfit = check.hosts().stream().filter(host -> !host.fit()).toList();
    drain = new HashSet<>(check.status().drain());
    Set<String> blamed =
        unfit.stream()
            .filter(
                host ->
                    host.problems().contains(Problem.UNREACHABLE)
                        || host.problems().contains(Problem.WRONG))
            .map(HostReport::host)
            .collect(toSet());
    loneLinks =
        check.details().links().stream()
            .filter(link -> !blamed.contains(link.from()) && !blamed.contains(link.to()))
            .toList();
  }

  public String text() {
    int more = check.hosts().size() - MOST_ROWS_IN_TEXT;
    return summary()
        + (check.hosts().isEmpty() ? "" : "\n" + hosts(MOST_ROWS_IN_TEXT).toText())
        + (more > 0 ? "and " + plural(more, "more host") + "\n" : "");
  }

  String summary() {
    return document("").toText();
  }

  /** Its page stands alone on a ticket. */
  Document document(String label) {
    CheckResult.Status status = check.status();
    List<String> drill =
        Stream.ofNullable(check.terms().drill())
            .map(fault -> "this run injected the fault '" + fault + "' on purpose")
            .toList();
    List<String> open =
        Stream.ofNullable(status.error())
            .filter(error -> check.verdict() != Health.INCOMPLETE)
            .toList();
    return new Document()
        .onPage(page -> drill.isEmpty() ? page : page.warning("A drill: " + drill.get(0) + "."))
        .answer(
            check.verdict(),
            headline(),
            new Document()
                .onPage(
                    page ->
                        page.line(Advice.after(check))
                            .lines(open.stream().map(why -> "Left open: " + why).toList())
                            .line(
                                "%s \u2014 run %s, started %s, on %s"
                                    .formatted(
                                        label,
                                        check.runId(),
                                        check.header().startedAt(),
                                        check.details().environment().platform()))))
        .inText(text -> text.items("drill", "", drill))
        .items("cluster", "The cluster", status.findings())
        .cards("unfit", "Unfit hosts", unfit.stream().map(this::card).toList())
        .cards(
            "link",
            "Bad links",
            loneLinks.stream()
                .map(
                    link ->
                        new Document.Card(
                            link.from() + " \u2192 " + link.to(),
                            link.from() + " -> " + link.to() + ": " + link.cause(),
                            List.of(link.cause()),
                            Advice.FOR_A_LINK))
                .toList())
        .inText(
            text ->
                text.items(
                        "wrong",
                        "",
                        check.details().mismatches().stream().map(Mismatch::describe).toList())
                    .items("open", "", open))
        .charts()
        .onPage(page -> page.heading("Hosts against tests").table(hosts(Integer.MAX_VALUE)))
        .terms("What was tested", CheckCoverage.of(check))
        .items("note", "", status.warnings())
        .onPage(
            page ->
                page.line(
                        "Not tested: anything not named above, memory outside the executors' heaps, and what only root can see, such as disks' wear.")
                    .heading("Facts")
                    .table(facts()));
  }

  /**
   * Says what is wrong with the cluster, which hosts to drain and why, or what a pass leaves out.
   */
  String headline() {
    List<String> parts = new ArrayList<>();
    if (!check.status().withheld().isEmpty()) {
      parts.add(
          check.status().findings().stream().findFirst().orElse("")
              + "; not drained: "
              + Figures.some(check.status().withheld()));
    }
    if (!drain.isEmpty()) {
      parts.add(
          "drain "
              + Figures.some(
                  unfit.stream()
                      .filter(this::isDrained)
                      .map(host -> host.host() + " (" + problemsOf(host) + ")")
                      .toList()));
    }
    if (!loneLinks.isEmpty()) {
      parts.add(
          "bad link "
              + Figures.some(
                  loneLinks.stream().map(link -> link.from() + " -> " + link.to()).toList()));
    }
    String unjudged =
        check.terms().tests().stream()
            .map(CheckResult.Scope::name)
            .filter(
                test ->
                    CheckCoverage.reportsOf(check, test)
                        .anyMatch(one -> one.outcome() == Outcome.UNJUDGED))
            .collect(joining(", "));
    return printable(
        switch (check.verdict()) {
          case HEALTHY ->
              "Healthy: %s with %s, all fit%s"
                  .formatted(
                      plural(check.hosts().size(), "host"),
                      plural(check.hosts().stream().mapToInt(HostReport::cores).sum(), "core"),
                      unjudged.isEmpty() ? "" : "; speed not judged in " + unjudged);
          case INCOMPLETE -> "INCOMPLETE: " + check.status().error();
          case UNHEALTHY, MISMATCH ->
              check.verdict()
                  + ": "
                  + (parts.isEmpty() ? "a control gave a wrong answer" : String.join("; ", parts));
        });
  }

  static String problemsOf(HostReport host) {
    return host.problems().stream().map(Figures::lowerCase).collect(joining(", "));
  }

  private boolean isDrained(HostReport host) {
    return drain.contains(host.host()) || drain.contains(host.listedAs());
  }

  private Document.Card card(HostReport host) {
    List<String> evidence = new ArrayList<>(host.causes());
    check.details().mismatches().stream()
        .filter(one -> host.host().equals(one.host()))
        .limit(2)
        .map(Mismatch::describe)
        .forEach(evidence::add);
    return new Document.Card(
        "%s: %s%s".formatted(host.label(), problemsOf(host), isDrained(host) ? "" : " (withheld)"),
        host.label() + ": " + String.join("; ", host.causes()),
        evidence,
        Advice.on(host));
  }

  /** Sets hosts against tests: the unfit first, and then the others from the slowest up. */
  private Table hosts(int most) {
    Set<String> linkEnds =
        loneLinks.stream().flatMap(link -> Stream.of(link.from(), link.to())).collect(toSet());
    List<String> header = new ArrayList<>(List.of("host", "problems"));
    check.terms().tests().forEach(test -> header.add(test.name()));
    header.addAll(List.of("cores", "cpus seen", "kernel"));
    Table table = new Table(header.toArray(String[]::new));
    Comparator<HostReport> order =
        comparing(HostReport::fit)
            .thenComparing(host -> !linkEnds.contains(host.host()))
            .thenComparingDouble(CheckReport::leastPace);
    int opening = 0;
    for (HostReport host : check.hosts().stream().sorted(order).limit(most).toList()) {
      List<Object> row =
          new ArrayList<>(
              List.of(
                  host.label(),
                  !host.fit()
                      ? new Table.Marked(Outcome.FAILED, problemsOf(host))
                      : linkEnds.contains(host.host()) ? "a bad link" : "-"));
      check.terms().tests().forEach(test -> row.add(cell(host.tests().get(test.name()), test)));
      row.addAll(
          List.of(
              host.cores(),
              host.cpus().isEmpty() ? "-" : host.cpus().size(),
              host.measured() == null ? "-" : host.measured().kernel()));
      table.add(row.toArray());
      if ((!host.fit() || check.hosts().size() <= MOST_OPENING_ROWS / 4)
          && opening++ < MOST_OPENING_ROWS) {
        table.openTo(new Document().onPage(page -> page.and(HostDetails.of(check, host))));
      }
    }
    return table;
  }

  static double leastPace(HostReport host) {
    return host.tests().values().stream()
        .mapToDouble(
            test ->
                test.reference() != null
                    ? test.rate() / test.reference()
                    : test.outcome() == Outcome.UNTESTED ? 0 : 1)
        .min()
        .orElse(0);
  }

  /** A rate that failed stands beside what it was held against. */
  private static Object cell(@Nullable TestReport report, CheckResult.Scope test) {
    if (report == null) {
      return "-";
    }
    boolean slow =
        report.reference() != null
            && report.measurements().stream().anyMatch(TestReport.Rating::failed);
    return new Table.Marked(
        report.outcome(),
        lowerCase(report.outcome())
            + (report.rate() > 0 ? " " + Figures.rate(report.rate(), test.unit()) : "")
            + (slow ? " of " + Figures.rate(requireNonNull(report.reference()), test.unit()) : ""));
  }

  /** Has a row for each group of hosts that are alike, the largest first. */
  private Table facts() {
    Map<Map<String, String>, List<String>> groups =
        check.hosts().stream()
            .filter(host -> host.facts() != null)
            .collect(
                groupingBy(
                    host -> requireNonNull(host.facts()).inWords(),
                    LinkedHashMap::new,
                    mapping(HostReport::host, toList())));
    Table table =
        new Table(
            Stream.concat(
                    Stream.of("hosts"),
                    groups.keySet().stream().limit(1).flatMap(facts -> facts.keySet().stream()))
                .toArray(String[]::new));
    groups.entrySet().stream()
        .sorted(comparingInt(group -> -group.getValue().size()))
        .forEach(
            group ->
                table.add(
                    Stream.concat(
                            Stream.of(
                                group.getValue().get(0)
                                    + (group.getValue().size() > 1
                                        ? " and " + (group.getValue().size() - 1) + " more"
                                        : "")),
                            group.getKey().values().stream())
                        .toArray()));
    return table;
  }
}
