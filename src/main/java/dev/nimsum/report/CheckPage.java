package dev.nimsum.report;

import static dev.nimsum.report.Page.element;
import static dev.nimsum.result.Figures.metric;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import dev.nimsum.check.CheckResult;
import dev.nimsum.check.HostReport;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The report of a check, or of the latest of several with each host's history. */
public final class CheckPage {
  /** What the history's chart needs of a check. */
  private record Past(String label, Map<String, Double> rates, List<String> drain) {}

  private CheckPage() {}

  public static String of(Map<String, CheckResult> byLabel) {
    List<Map.Entry<String, CheckResult>> checks =
        byLabel.entrySet().stream()
            .sorted(comparing(one -> one.getValue().header().startedAt()))
            .toList();
    Map.Entry<String, CheckResult> last = checks.get(checks.size() - 1);
    CheckResult latest = last.getValue();
    CheckText text = new CheckText(latest);
    String about =
        "%s \u2014 run %s, started %s, on %s"
            .formatted(
                last.getKey(),
                latest.header().runId(),
                latest.header().startedAt(),
                latest.evidence().environment().platform());
    String lines =
        text.lines().stream()
            .map(line -> element("p", line.getKey() + ": " + line.getValue()))
            .collect(joining());
    String hosts =
        element("h2", "Hosts")
            + element(
                "p",
                "Pace is a host's rate over the one it was held against. Click a heading to sort.")
            + text.hosts(Integer.MAX_VALUE).toHtml()
            + causes(latest);
    return new Page(
            last.getKey(),
            "nimsum cluster check",
            Page.verdict(latest.verdict(), text.verdict(), element("p", about) + lines),
            (checks.size() > 1 ? history(checks) : "") + hosts,
            Map.of("latest", latest, "history", checks.stream().map(CheckPage::past).toList()),
            "check.js")
        .toHtml();
  }

  private static Past past(Map.Entry<String, CheckResult> check) {
    Map<String, Double> rates = new TreeMap<>();
    check.getValue().hosts().stream()
        .filter(host -> host.rate() > 0)
        .forEach(host -> rates.put(host.host(), host.rate()));
    return new Past(check.getKey(), rates, check.getValue().status().drain());
  }

  private static String causes(CheckResult check) {
    Table table = new Table("host or link", "cause");
    check.hosts().forEach(host -> host.causes().forEach(cause -> table.add(host.label(), cause)));
    check
        .evidence()
        .links()
        .forEach(link -> table.add(link.from() + " -> " + link.to(), link.cause()));
    return table.isEmpty() ? "" : element("h2", "Causes") + table.toHtml();
  }

  private static String history(List<Map.Entry<String, CheckResult>> checks) {
    Table verdicts = new Table("check", "started", "verdict");
    Map<String, Object[]> rows = new TreeMap<>();
    Set<String> everUnfit = new HashSet<>();
    for (int i = 0; i < checks.size(); i++) {
      CheckResult check = checks.get(i).getValue();
      verdicts.add(
          checks.get(i).getKey(), check.header().startedAt(), new CheckText(check).verdict());
      everUnfit.addAll(check.status().drain());
      for (HostReport host : check.hosts()) {
        Object[] row =
            rows.computeIfAbsent(
                host.host(), name -> Collections.nCopies(checks.size() + 1, "-").toArray());
        row[0] = host.host();
        row[i + 1] =
            ((host.rate() > 0 ? metric(host.rate()) + "/s " : "") + CheckText.problemsOf(host))
                .strip();
      }
    }
    Table hosts =
        new Table(
            Stream.concat(Stream.of("host"), checks.stream().map(Map.Entry::getKey))
                .toArray(String[]::new));
    rows.keySet().stream()
        .sorted(comparing(host -> !everUnfit.contains(host)))
        .map(rows::get)
        .forEach(hosts::add);
    return element("h2", "History") + verdicts.toHtml() + hosts.toHtml();
  }
}
