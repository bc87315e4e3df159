package dev.nimsum.check.report;

import static java.util.Comparator.comparing;

import dev.nimsum.base.Figures;
import dev.nimsum.check.verdict.CheckResult;
import dev.nimsum.check.verdict.HostReport;
import dev.nimsum.check.verdict.TestReport;
import dev.nimsum.check.verdict.TestReport.Outcome;
import dev.nimsum.page.Document;
import dev.nimsum.page.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sets hosts against tests: the unfit first, and then the others from the slowest up. */
final class HostsTable {
  static final String CAPTION =
      "In the integer, float and memory tests a rating is one core's work in a second of CPU time, times the share of all three tests for which its host ran."
          + " The other rates are for one disk or link."
          + " Click a host to see its measurements, and a heading to sort.";

  /** Each costs the page about 2 kB. The unfit and the slowest come first. */
  private static final int MOST_OPENING_ROWS = 2000;

  private final CheckResult check;
  private final Set<String> linkEnds = new HashSet<>();

  /** {@code loneLinks} are the bad links that no unfit host accounts for. */
  HostsTable(CheckResult check, List<CheckResult.Link> loneLinks) {
    this.check = check;
    loneLinks.forEach(link -> linkEnds.addAll(List.of(link.from(), link.to())));
  }

  Table ofFirst(int most) {
    List<String> header = new ArrayList<>(List.of("host", "problems"));
    check.terms().tests().forEach(test -> header.add(test.name()));
    header.addAll(List.of("task slots", "processors used", "counting code"));
    Table table = new Table(header);

    Comparator<HostReport> worstFirst =
        comparing(HostReport::fit)
            .thenComparing(host -> host.open() == null)
            .thenComparing(host -> !linkEnds.contains(host.host()))
            .thenComparingDouble(HostsTable::leastPace);
    HostDetails details = new HostDetails(check);
    int opening = 0;
    for (HostReport host : check.hosts().stream().sorted(worstFirst).limit(most).toList()) {
      table.add(rowOf(host).toArray());
      if (opening++ < MOST_OPENING_ROWS) {
        table.openTo(new Document().onPage(page -> page.and(details.of(host))));
      }
    }
    return table;
  }

  private List<Object> rowOf(HostReport host) {
    List<Object> row = new ArrayList<>(List.of(host.label(), problems(host)));
    check.terms().tests().forEach(test -> row.add(cell(host.tests().get(test.name()), test)));
    row.add(host.cores());
    row.add(host.cpus().isEmpty() ? "-" : host.cpus().size());
    row.add(
        host.measured() == null
            ? "-"
            : host.measured().kernel().replaceFirst(" (\\d+)", ", $1 bits"));
    return row;
  }

  private Object problems(HostReport host) {
    if (!host.fit()) {
      return Table.marked(Outcome.FAILED, CheckReport.problemsOf(host));
    }
    if (host.open() != null) {
      return Table.marked(Outcome.UNTESTED, "no pass");
    }
    return linkEnds.contains(host.host()) ? "a bad link" : "-";
  }

  /** Returns the lowest share of its reference that it reached in any test. */
  private static double leastPace(HostReport host) {
    return host.tests().values().stream().mapToDouble(HostsTable::pace).min().orElse(0);
  }

  private static double pace(TestReport test) {
    if (test.reference() != null) {
      return test.rate() / test.reference();
    }
    return test.outcome() == Outcome.UNTESTED ? 0 : 1;
  }

  /** A rate stands beside what it was held against if it failed, or if there is a baseline. */
  private Object cell(@Nullable TestReport report, CheckResult.Scope test) {
    if (report == null) {
      return "-";
    }
    Double rate = report.rate() > 0 ? report.rate() : null;
    String text =
        report.outcomeInWords() + (rate == null ? "" : " " + Figures.rate(rate, test.unit()));
    if (report.fellShort()) {
      text += " (needs " + Figures.rate(report.mark().orElseThrow().least(), test.unit()) + ")";
      return new Table.Cell(Outcome.UNTESTED, text, rate);
    }
    boolean slow = report.measurements().stream().anyMatch(TestReport.Rating::failed);
    if (report.reference() != null && (slow || check.terms().baseline() != null)) {
      text += " (expected " + Figures.rate(report.reference(), test.unit()) + ")";
    }
    return new Table.Cell(report.outcome(), text, rate);
  }
}
