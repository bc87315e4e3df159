package dev.nimsum.report;

import static dev.nimsum.base.Figures.duration;
import static dev.nimsum.base.Figures.lowerCase;
import static dev.nimsum.base.Figures.metric;
import static dev.nimsum.base.Figures.percent;
import static dev.nimsum.base.Figures.plural;
import static dev.nimsum.base.Figures.printable;
import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.nimsum.base.Figures;
import dev.nimsum.check.verdict.CheckResult;
import dev.nimsum.check.verdict.Health;
import dev.nimsum.check.verdict.HostReport;
import dev.nimsum.check.verdict.TestReport;
import dev.nimsum.check.verdict.TestReport.Outcome;
import dev.nimsum.check.verdict.Traffic;
import dev.nimsum.count.Mismatch;
import dev.nimsum.count.Problem;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A check's findings in words and tables, for the terminal and for the page. */
public final class CheckText {
  private static final int MOST_LINES = 10;

  private final CheckResult check;

  public CheckText(CheckResult check) {
    this.check = check;
  }

  @Override
  public String toString() {
    int more = check.hosts().size() - MOST_LINES;
    return summary()
        + (check.hosts().isEmpty() ? "" : "\n" + hosts(MOST_LINES).toText())
        + (more > 0 ? "and " + plural(more, "more host") + "\n" : "");
  }

  /** Returns the verdict and the details, each with a word that says what it is about. */
  String summary() {
    return verdict()
        + "\n"
        + lines("drill", drill().stream().toList(), 1)
        + lines("cluster", check.status().findings(), MOST_LINES)
        + lines(
            "unfit",
            unfit().stream()
                .map(host -> host.label() + ": " + String.join("; ", host.causes()))
                .toList(),
            MOST_LINES)
        + lines(
            "link",
            loneLinks().stream()
                .map(link -> link.from() + " -> " + link.to() + ": " + link.cause())
                .toList(),
            MOST_LINES)
        + lines(
            "wrong",
            check.details().mismatches().stream().map(Mismatch::describe).toList(),
            MOST_LINES)
        + lines("open", open().stream().toList(), 1)
        + coverage().entrySet().stream()
            .map(one -> Figures.labelled(one.getKey(), one.getValue()))
            .collect(joining())
        + lines("note", check.status().warnings(), MOST_LINES);
  }

  private static String lines(String label, List<String> texts, int most) {
    return texts.stream().limit(most).map(text -> Figures.labelled(label, text)).collect(joining())
        + (texts.size() > most
            ? Figures.labelled(label, "and " + (texts.size() - most) + " more")
            : "");
  }

  /**
   * Says what is wrong with the cluster, which hosts to drain and why, or what a pass leaves out.
   */
  String verdict() {
    List<String> parts = new ArrayList<>();
    if (!check.status().withheld().isEmpty()) {
      parts.add(
          check.status().findings().stream().findFirst().orElse("")
              + "; not drained: "
              + Figures.some(check.status().withheld()));
    }
    if (!check.status().drain().isEmpty()) {
      parts.add(
          "drain "
              + Figures.some(
                  unfit().stream()
                      .filter(isDrained())
                      .map(host -> host.host() + " (" + problemsOf(host) + ")")
                      .toList()));
    }
    if (!loneLinks().isEmpty()) {
      parts.add(
          "bad link "
              + Figures.some(
                  loneLinks().stream().map(link -> link.from() + " -> " + link.to()).toList()));
    }
    int cores = check.hosts().stream().mapToInt(HostReport::cores).sum();
    String unjudged =
        check.terms().tests().stream()
            .map(CheckResult.Scope::name)
            .filter(test -> reportsOf(test).anyMatch(one -> one.outcome() == Outcome.UNJUDGED))
            .collect(joining(", "));
    return printable(
        switch (check.verdict()) {
          case HEALTHY ->
              "Healthy: %s with %s, all fit%s"
                  .formatted(
                      plural(check.hosts().size(), "host"),
                      plural(cores, "core"),
                      unjudged.isEmpty() ? "" : "; speed not judged in " + unjudged);
          case INCOMPLETE -> "INCOMPLETE: " + check.status().error();
          case UNHEALTHY, MISMATCH -> check.verdict() + ": " + String.join("; ", parts);
        });
  }

  Optional<String> drill() {
    return Optional.ofNullable(check.terms().drill())
        .map(fault -> "this run injected the fault '" + fault + "' on purpose");
  }

  /** Returns what was left open beside a finding. */
  Optional<String> open() {
    return Optional.ofNullable(check.status().error())
        .filter(error -> check.verdict() != Health.INCOMPLETE);
  }

  /** Says for each test how long it ran, how the hosts fared, and why any were not judged. */
  Map<String, String> coverage() {
    Map<String, String> lines = new LinkedHashMap<>();
    CheckResult.Terms terms = check.terms();
    if (check.details().seconds() > 0) {
      lines.put(
          "burn-in",
          "%s of %s"
              .formatted(
                  duration(Math.min(check.details().seconds(), (double) terms.durationSeconds())),
                  duration((double) terms.durationSeconds())));
    }
    Optional.ofNullable(terms.baseline()).ifPresent(baseline -> lines.put("baseline", baseline));
    terms.tests().forEach(test -> lines.put(test.name(), describe(test)));
    Optional.ofNullable(check.details().shuffle())
        .ifPresent(shuffle -> lines.put("shuffle", describe(shuffle)));
    return lines;
  }

  private String describe(CheckResult.Scope test) {
    StringJoiner text = new StringJoiner("; ").setEmptyValue("no host");
    reportsOf(test.name())
        .collect(groupingBy(TestReport::outcome, TreeMap::new, toList()))
        .forEach(
            (outcome, reports) ->
                text.add(
                    reports.size()
                        + " "
                        + lowerCase(outcome)
                        + (outcome == Outcome.FAILED || reports.get(0).cause() == null
                            ? ""
                            : " (" + reports.get(0).cause() + ")")));
    double seconds = median(reportsOf(test.name()).mapToDouble(TestReport::seconds));
    if (seconds > 0) {
      text.add(
          "%s a host, with a tolerance of %s%s"
              .formatted(
                  duration(seconds),
                  percent(test.tolerance()),
                  test.minRate() == null
                      ? ""
                      : " and a floor of " + Figures.rate(test.minRate(), test.unit())));
    }
    List<HostReport> withParts =
        check.hosts().stream().filter(host -> bytesOf(host, test) > 0).toList();
    if (!withParts.isEmpty()) {
      text.add(
          metric(median(withParts.stream().mapToDouble(host -> bytesOf(host, test))), "B")
              + " tested on each"
              + (test.name().equals("memory")
                  ? ", of "
                      + metric(
                          median(
                              withParts.stream()
                                  .mapToDouble(host -> requireNonNull(host.facts()).ramBytes())),
                          "B")
                      + " of RAM"
                  : ""));
    }
    return text.toString();
  }

  private static double bytesOf(HostReport host, CheckResult.Scope test) {
    return Stream.ofNullable(host.tests().get(test.name()))
        .flatMap(report -> report.parts().stream())
        .mapToDouble(TestReport.Part::bytes)
        .sum();
  }

  /** Returns the median of those above zero, or else zero. */
  static double median(DoubleStream values) {
    double[] sorted = values.filter(value -> value > 0).sorted().toArray();
    return sorted.length == 0 ? 0 : sorted[sorted.length / 2];
  }

  private Stream<TestReport> reportsOf(String test) {
    return check.hosts().stream().flatMap(host -> Stream.ofNullable(host.tests().get(test)));
  }

  static String describe(String test, TestReport report) {
    return "%s: %s after %s%s"
        .formatted(
            test,
            lowerCase(report.outcome()),
            duration(report.seconds()),
            report.cause() == null ? "" : "; " + report.cause());
  }

  private static String describe(Traffic shuffle) {
    String records =
        metric((double) shuffle.records()) + " records in " + duration(shuffle.seconds());
    return shuffle.pairsCovered() == 0
        ? (shuffle.records() > 0 ? records + " through one host's own files; " : "")
            + "no link was tested"
        : "%s; %s crossed %d of %d links"
            .formatted(
                records,
                metric((double) shuffle.bytesCrossed(), "B"),
                shuffle.pairsCovered(),
                shuffle.pairs());
  }

  static String problemsOf(HostReport host) {
    return host.problems().stream().map(Figures::lowerCase).collect(joining(", "));
  }

  List<HostReport> unfit() {
    return check.hosts().stream().filter(host -> !host.fit()).toList();
  }

  Predicate<HostReport> isDrained() {
    Set<String> drain = new HashSet<>(check.status().drain());
    return host -> drain.contains(host.host()) || drain.contains(host.listedAs());
  }

  /** Returns the bad links that no unfit host accounts for. */
  List<CheckResult.Link> loneLinks() {
    Set<String> blamed =
        unfit().stream()
            .filter(
                host ->
                    host.problems().contains(Problem.UNREACHABLE)
                        || host.problems().contains(Problem.WRONG))
            .map(HostReport::host)
            .collect(toSet());
    return check.details().links().stream()
        .filter(link -> !blamed.contains(link.from()) && !blamed.contains(link.to()))
        .toList();
  }

  /** Sets hosts against tests: the unfit first, and then the others from the slowest up. */
  Table hosts(int most) {
    Set<String> linkEnds =
        loneLinks().stream().flatMap(link -> Stream.of(link.from(), link.to())).collect(toSet());
    List<String> header = new ArrayList<>(List.of("host", "problems"));
    check.terms().tests().forEach(test -> header.add(test.name()));
    header.addAll(List.of("cores", "cpus seen", "kernel"));
    Table table = new Table(header.toArray(String[]::new));
    Comparator<HostReport> order =
        comparing(HostReport::fit)
            .thenComparing(host -> !linkEnds.contains(host.host()))
            .thenComparingDouble(CheckText::leastPace);
    for (HostReport host : check.hosts().stream().sorted(order).limit(most).toList()) {
      List<Object> row =
          new ArrayList<>(
              List.of(
                  host.label(),
                  !host.fit()
                      ? problemsOf(host)
                      : linkEnds.contains(host.host()) ? "a bad link" : "-"));
      check.terms().tests().forEach(test -> row.add(cell(host.tests().get(test.name()), test)));
      row.addAll(
          List.of(
              host.cores(),
              host.cpus().isEmpty() ? "-" : host.cpus().size(),
              host.measured() == null ? "-" : host.measured().kernel()));
      table.add(row.toArray());
    }
    return table;
  }

  private static double leastPace(HostReport host) {
    return host.tests().values().stream()
        .mapToDouble(
            test ->
                test.reference() != null
                    ? test.rate() / test.reference()
                    : test.outcome() == Outcome.UNTESTED ? 0 : 1)
        .min()
        .orElse(0);
  }

  private static String cell(@Nullable TestReport report, CheckResult.Scope test) {
    return report == null
        ? "-"
        : lowerCase(report.outcome())
            + (report.rate() > 0 ? " " + Figures.rate(report.rate(), test.unit()) : "");
  }
}
