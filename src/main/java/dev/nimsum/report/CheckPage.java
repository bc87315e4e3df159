package dev.nimsum.report;

import static dev.nimsum.report.Page.element;
import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.nimsum.base.Figures;
import dev.nimsum.check.verdict.CheckResult;
import dev.nimsum.check.verdict.HostReport;
import dev.nimsum.check.verdict.TestReport;
import dev.nimsum.count.Mismatch;
import dev.nimsum.count.Problem;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A check's page, in the order in which an operator needs it. It stands alone on a ticket. */
record CheckPage(String label, CheckResult check) {
  /** Further hosts and links are in the tables. */
  private static final int MOST_CARDS = 25;

  /** {@code history} is HTML to follow the check's own, and {@code past} the data of its charts. */
  String toHtml(String history, Object past) {
    CheckText text = new CheckText(check);
    String about =
        "%s \u2014 run %s, started %s, on %s"
            .formatted(
                label,
                check.header().runId(),
                check.header().startedAt(),
                check.details().environment().platform());
    String top =
        text.drill()
                .map(
                    drill ->
                        "<div class=\"drill\">"
                            + element("p", "A drill: " + drill + ".")
                            + "</div>")
                .orElse("")
            + Page.verdict(
                check.verdict(),
                text.verdict(),
                element("p", nextStep())
                    + text.open().map(why -> element("p", "Left open: " + why)).orElse("")
                    + element("small", about))
            + section("The cluster", list(check.status().findings()))
            + section(
                "Unfit hosts", cards(text.unfit(), host -> card(host, text.isDrained().test(host))))
            + section(
                "Bad links",
                cards(
                    text.loneLinks(),
                    link ->
                        card(
                            link.from() + " \u2192 " + link.to(),
                            List.of(link.cause()),
                            "Neither host is drained. Look at the firewall rules, routes and MTU between the two.")))
            + section("Hosts against tests", text.hosts(Integer.MAX_VALUE).toHtml())
            + section(
                "What was tested",
                list(
                        Stream.concat(
                                text.coverage().entrySet().stream()
                                    .map(one -> one.getKey() + ": " + one.getValue()),
                                check.status().warnings().stream())
                            .toList())
                    + element(
                        "p",
                        "Not tested: anything not named above, memory outside the executors' heaps, and what only root can see, such as corrected memory errors and disks' wear."))
            + section("Facts", facts().toHtml());
    return new Page(
            label,
            "nimsum cluster check",
            top,
            history,
            Map.of("latest", check, "history", past),
            "check.js")
        .toHtml();
  }

  private String nextStep() {
    if (!check.status().withheld().isEmpty()) {
      return "Next: look for what the withheld hosts share, such as other work, the JDK, a setting or a switch, and check again. Do not drain them on this evidence.";
    }
    return switch (check.verdict()) {
      case HEALTHY -> "Every answer was right. What this pass covers is below.";
      case INCOMPLETE ->
          "Next: nothing shows that a host is broken, so drain none. Remove the cause above, and check again.";
      case UNHEALTHY, MISMATCH -> "Next: take the step under each finding below, and check again.";
    };
  }

  private String card(HostReport host, boolean drained) {
    List<String> evidence = new ArrayList<>(host.causes());
    check.details().mismatches().stream()
        .filter(one -> host.host().equals(one.host()))
        .limit(2)
        .map(Mismatch::describe)
        .forEach(evidence::add);
    return card(
        "%s: %s%s"
            .formatted(host.label(), CheckText.problemsOf(host), drained ? "" : " (withheld)"),
        evidence,
        host.problems().stream()
            .map(problem -> advice(problem, host))
            .distinct()
            .collect(joining(" ")));
  }

  private static String advice(Problem problem, HostReport host) {
    Predicate<String> failed =
        test ->
            host.tests().containsKey(test)
                && host.tests().get(test).outcome() == TestReport.Outcome.FAILED;
    if (Set.of(Problem.WRONG, Problem.SLOW, Problem.FAILING).contains(problem)
        && failed.test("disk")) {
      return "Look at the named directory's mount, free space and SMART data, and at dmesg.";
    }
    return switch (problem) {
      case WRONG ->
          "Distrust its recent results. Read its machine-check and ECC logs, and run the vendor's diagnostics on the part named.";
      case SLOW ->
          failed.test("network")
              ? "Look at its link's speed and error counters (ethtool), its cable and its switch port."
              : "Look for other processes, a CPU quota or swapping (top), for throttling (turbostat), and at its Java options.";
      case LOST, IDLE ->
          "Read its executors' stderr, and look in dmesg for the out-of-memory killer.";
      case FAILING, FALLBACK -> "Read its executors' stderr; the cause above has the first error.";
      case STUCK ->
          "Look for a link that flaps, swapping or a paused virtual machine at that time.";
      case MISSING -> "Start its worker, or take it off the list.";
      case UNREACHABLE ->
          "Look at its firewall, routes and MTU, and at how its peers resolve its name.";
    };
  }

  private static String card(String title, List<String> evidence, String nextStep) {
    return "<article>"
        + element("h3", title)
        + list(evidence)
        + element("p", "Next: " + nextStep)
        + "</article>\n";
  }

  private static <T> String cards(List<T> all, Function<T, String> card) {
    return all.stream().limit(MOST_CARDS).map(card).collect(joining())
        + (all.size() > MOST_CARDS
            ? element(
                "p",
                (all.size() - MOST_CARDS) + " more are in the table below, and in results.json.")
            : "");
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
                            Stream.of(Figures.some(group.getValue())),
                            group.getKey().values().stream())
                        .toArray()));
    return table;
  }

  static String section(String heading, String html) {
    return html.isEmpty() ? "" : element("h2", heading) + html;
  }

  private static String list(List<String> items) {
    return items.isEmpty()
        ? ""
        : items.stream().map(item -> element("li", item)).collect(joining("", "<ul>", "</ul>\n"));
  }
}
