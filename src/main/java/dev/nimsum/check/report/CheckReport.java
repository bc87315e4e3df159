package dev.nimsum.check.report;

import static dev.nimsum.base.Figures.plural;
import static dev.nimsum.base.Figures.printable;
import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.nimsum.base.Figures;
import dev.nimsum.check.verdict.CheckResult;
import dev.nimsum.check.verdict.Health;
import dev.nimsum.check.verdict.HostReport;
import dev.nimsum.check.verdict.TestReport.Outcome;
import dev.nimsum.count.Mismatch;
import dev.nimsum.count.Problem;
import dev.nimsum.page.Document;
import dev.nimsum.page.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** A check's findings, in the order in which an operator needs them. */
public final class CheckReport {
  private static final int MOST_ROWS_IN_TEXT = 10;

  private static final String NOT_TESTED = "not-tested";

  private final CheckResult check;
  private final List<HostReport> unfit;
  private final Set<String> drain;

  /** The hosts that have no problem and still do not pass. */
  private final List<HostReport> open;

  /** The bad links that no unfit host accounts for. */
  private final List<CheckResult.Link> loneLinks;

  public CheckReport(CheckResult check) {
    this.check = check;
    unfit = check.hosts().stream().filter(host -> !host.fit()).toList();
    open = check.hosts().stream().filter(host -> host.open() != null).toList();
    drain = new HashSet<>(check.status().drain());
    Set<Problem> ofItsLinks = Set.of(Problem.UNREACHABLE, Problem.WRONG);
    Set<String> blamed =
        unfit.stream()
            .filter(host -> !Collections.disjoint(host.problems(), ofItsLinks))
            .map(HostReport::host)
            .collect(toSet());
    loneLinks =
        check.details().links().stream()
            .filter(link -> !blamed.contains(link.from()) && !blamed.contains(link.to()))
            .toList();
  }

  public static String text(CheckResult check) {
    return new CheckReport(check).toText();
  }

  private String toText() {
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
    Document document = new Document();
    if (check.terms().drill() != null) {
      document.onPage(page -> page.warning("A drill: " + describeDrill() + "."));
    }
    document.answer(
        check.verdict(), headline(), new Document().onPage(page -> underHeadline(page, label)));
    addFindings(document);
    document.charts();
    document.onPage(
        page ->
            page.heading("Each host's result in each test")
                .line(HostsTable.CAPTION)
                .table(hosts(Integer.MAX_VALUE)));
    document.terms("What was tested", CheckCoverage.of(check));
    document.items("note", "", check.status().warnings());
    String untested =
        "Not tested: anything not named above, memory outside the executors' heaps, and what only root can see, such as disks' wear.";
    return document.onPage(
        page ->
            page.target(NOT_TESTED, untested).heading("What the hosts are made of").table(facts()));
  }

  private String describeDrill() {
    return "this run injected the fault '" + check.terms().drill() + "' on purpose";
  }

  private Document underHeadline(Document page, String label) {
    page.line(Advice.after(check));
    if (check.verdict() == Health.HEALTHY) {
      page.link(NOT_TESTED, "What this pass does not cover");
    }
    leftOpen().forEach(why -> page.line("Left open: " + why));
    String run = "run " + check.runId() + ", started " + check.header().startedAt();
    return page.line(label + " \u2014 " + run + ", on " + check.details().environment().platform());
  }

  /** An incomplete check gives its error in the headline, and the cards say why hosts are open. */
  private List<String> leftOpen() {
    return check.verdict() == Health.INCOMPLETE || isOpenForItsHosts()
        ? List.of()
        : Stream.ofNullable(check.error()).toList();
  }

  private boolean isOpenForItsHosts() {
    return check.status().shortfall() != null;
  }

  /** Hosts that are open for the same reason share a card. */
  private List<Document.Card> openCards() {
    return open.stream()
        .collect(groupingBy(HostReport::open, LinkedHashMap::new, toList()))
        .values()
        .stream()
        .map(CheckReport::openCard)
        .toList();
  }

  private static Document.Card openCard(List<HostReport> hosts) {
    String names = namesOf(hosts);
    String why = requireNonNull(hosts.get(0).open());
    return new Document.Card(
        names + ": no pass", names + ": " + why, List.of(why), Advice.onOpen(hosts.get(0)));
  }

  private static String namesOf(List<HostReport> hosts) {
    return Figures.some(hosts.stream().map(HostReport::host).toList());
  }

  private void addFindings(Document document) {
    if (check.terms().drill() != null) {
      document.inText(text -> text.item("drill", describeDrill()));
    }
    document.items("cluster", "The cluster", check.status().findings());
    document.cards("unfit", "Unfit hosts", unfit.stream().map(this::card).toList());
    document.cards("open", "Hosts that did not pass, and are not drained", openCards());
    document.cards("link", "Bad links", loneLinks.stream().map(CheckReport::linkCard).toList());
    List<String> wrong = check.details().mismatches().stream().map(Mismatch::describe).toList();
    document.inText(text -> text.items("wrong", "", wrong).items("open", "", leftOpen()));
  }

  private static Document.Card linkCard(CheckResult.Link link) {
    return new Document.Card(
        link.from() + " \u2192 " + link.to(),
        link.from() + " -> " + link.to() + ": " + link.cause(),
        List.of(link.cause()),
        Advice.FOR_A_LINK);
  }

  /** Says what is wrong, which hosts to drain and why, or what a pass leaves out. */
  String headline() {
    return printable(
        switch (check.verdict()) {
          case HEALTHY -> describePass();
          case INCOMPLETE ->
              "INCOMPLETE: "
                  + (isOpenForItsHosts()
                      ? check.status().shortfall() + "; no pass for " + namesOf(open)
                      : check.error());
          case UNHEALTHY, MISMATCH -> check.verdict() + ": " + describeFaults();
        });
  }

  private String describePass() {
    StringJoiner unjudged = new StringJoiner(", ", "; speed not judged in ", "").setEmptyValue("");
    for (CheckResult.Scope test : check.terms().tests()) {
      if (CheckCoverage.reportsOf(check, test.name())
          .anyMatch(report -> report.outcome() == Outcome.UNJUDGED)) {
        unjudged.add(test.name());
      }
    }
    int cores = check.hosts().stream().mapToInt(HostReport::cores).sum();
    return "Healthy: %s and %s in all, and every host is fit%s"
        .formatted(plural(check.hosts().size(), "host"), plural(cores, "core"), unjudged);
  }

  private String describeFaults() {
    StringJoiner faults =
        new StringJoiner("; ")
            .setEmptyValue("a host that ran only for comparison gave a wrong answer");
    if (!check.status().withheld().isEmpty()) {
      faults.add(check.status().findings().stream().findFirst().orElse(""));
      faults.add("not drained: " + Figures.some(check.status().withheld()));
    }
    List<String> drained =
        unfit.stream()
            .filter(this::isDrained)
            .map(host -> host.host() + " (" + problemsOf(host) + ")")
            .toList();
    if (!drained.isEmpty()) {
      faults.add("drain " + Figures.some(drained));
    }
    List<String> links = loneLinks.stream().map(link -> link.from() + " -> " + link.to()).toList();
    if (!links.isEmpty()) {
      faults.add("bad link " + Figures.some(links));
    }
    if (isOpenForItsHosts()) {
      faults.add("no pass for " + namesOf(open));
    }
    return faults.toString();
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
    String withheld = isDrained(host) ? "" : " (left off the drain list; see above)";
    return new Document.Card(
        host.label() + ": " + problemsOf(host) + withheld,
        host.label() + ": " + String.join("; ", host.causes()),
        evidence,
        Advice.on(host));
  }

  private Table hosts(int most) {
    return new HostsTable(check, loneLinks).ofFirst(most);
  }

  /** Has a row for each group of hosts that are alike, the largest first. */
  private Table facts() {
    Map<Map<String, String>, List<String>> hostsByFacts = new LinkedHashMap<>();
    for (HostReport host : check.hosts()) {
      if (host.facts() != null) {
        hostsByFacts
            .computeIfAbsent(host.facts().inWords(), unused -> new ArrayList<>())
            .add(host.host());
      }
    }
    List<Map.Entry<Map<String, String>, List<String>>> groups =
        new ArrayList<>(hostsByFacts.entrySet());
    groups.sort(comparingInt(group -> -group.getValue().size()));
    List<String> header = new ArrayList<>(List.of("hosts", "such as"));
    groups.stream().findFirst().ifPresent(group -> header.addAll(group.getKey().keySet()));
    Table table = new Table(header);
    for (Map.Entry<Map<String, String>, List<String>> group : groups) {
      List<Object> row = new ArrayList<>(List.of(group.getValue().size(), group.getValue().get(0)));
      row.addAll(group.getKey().values());
      table.add(row.toArray());
    }
    return table;
  }
}
