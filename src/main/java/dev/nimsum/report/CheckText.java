package dev.nimsum.report;

import static dev.nimsum.result.Figures.duration;
import static dev.nimsum.result.Figures.metric;
import static dev.nimsum.result.Figures.percent;
import static dev.nimsum.result.Figures.plural;
import static dev.nimsum.result.Figures.printable;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.nimsum.check.CheckResult;
import dev.nimsum.check.Health;
import dev.nimsum.check.HostReport;
import dev.nimsum.check.Traffic;
import dev.nimsum.result.Figures;
import dev.nimsum.result.Mismatch;
import dev.nimsum.result.Names;
import dev.nimsum.result.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** A check's findings in words and tables, for the terminal and for the page. */
public final class CheckText {
  private static final int MOST_LINES = 10;

  private final CheckResult check;

  public CheckText(CheckResult check) {
    this.check = check;
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(verdict()).append('\n');
    lines().forEach(line -> text.append(Figures.labelled(line.getKey(), line.getValue())));
    if (!check.hosts().isEmpty()) {
      text.append('\n').append(hosts(MOST_LINES).toText());
    }
    int more = check.hosts().size() - MOST_LINES;
    return text + (more > 0 ? "and " + plural(more, "more host") + "\n" : "");
  }

  /** Says which hosts to drain and why. */
  String verdict() {
    List<String> parts = new ArrayList<>();
    if (!unfit().isEmpty()) {
      parts.add(
          "drain "
              + Names.some(
                  unfit().stream()
                      .map(host -> host.host() + " (" + problemsOf(host) + ")")
                      .toList()));
    }
    if (!loneLinks().isEmpty()) {
      parts.add(
          "bad link "
              + Names.some(
                  loneLinks().stream().map(link -> link.from() + " -> " + link.to()).toList()));
    }
    int cores = check.hosts().stream().mapToInt(HostReport::cores).sum();
    return printable(
        switch (check.verdict()) {
          case HEALTHY ->
              "Healthy: %s with %s, all fit"
                  .formatted(plural(check.hosts().size(), "host"), plural(cores, "core"));
          case INCOMPLETE -> "INCOMPLETE: " + check.status().error();
          case UNHEALTHY, MISMATCH -> check.verdict() + ": " + String.join("; ", parts);
        });
  }

  static String problemsOf(HostReport host) {
    return host.problems().stream().map(Figures::lowerCase).collect(joining(", "));
  }

  private List<HostReport> unfit() {
    return check.hosts().stream().filter(host -> !host.fit()).toList();
  }

  /** Returns the bad links that no unfit host accounts for. */
  private List<CheckResult.Link> loneLinks() {
    Set<String> blamed =
        unfit().stream()
            .filter(
                host ->
                    host.problems().contains(Problem.UNREACHABLE)
                        || host.problems().contains(Problem.WRONG))
            .map(HostReport::host)
            .collect(toSet());
    return check.evidence().links().stream()
        .filter(link -> !blamed.contains(link.from()) && !blamed.contains(link.to()))
        .toList();
  }

  /** Returns the details, each with a word that says what it is about. */
  List<Map.Entry<String, String>> lines() {
    List<Map.Entry<String, String>> lines = new ArrayList<>();
    BiConsumer<String, Stream<String>> add =
        (label, all) -> {
          List<String> texts = all.toList();
          texts.stream().limit(MOST_LINES).forEach(text -> lines.add(Map.entry(label, text)));
          if (texts.size() > MOST_LINES) {
            lines.add(Map.entry(label, "and " + (texts.size() - MOST_LINES) + " more"));
          }
        };
    CheckResult.Terms terms = check.terms();
    add.accept(
        "unfit",
        unfit().stream().map(host -> host.label() + ": " + String.join("; ", host.causes())));
    add.accept(
        "link",
        loneLinks().stream().map(link -> link.from() + " -> " + link.to() + ": " + link.cause()));
    add.accept("wrong", check.evidence().mismatches().stream().map(Mismatch::describe));
    add.accept(
        "stopped",
        Stream.ofNullable(check.status().error())
            .filter(error -> check.verdict() != Health.INCOMPLETE));
    add.accept(
        "drill",
        Stream.ofNullable(terms.drill())
            .map(fault -> "this run injected the fault '" + fault + "' on purpose"));
    add.accept(
        "burn-in",
        Stream.of(
            "%s of %s, with a tolerance of %s%s"
                .formatted(
                    duration(
                        Math.min(check.evidence().seconds(), (double) terms.durationSeconds())),
                    duration((double) terms.durationSeconds()),
                    percent(terms.tolerance()),
                    terms.baseline() == null ? "" : " and the baseline " + terms.baseline())));
    add.accept("shuffle", Stream.ofNullable(check.evidence().shuffle()).map(CheckText::describe));
    add.accept("note", check.status().warnings().stream());
    return lines;
  }

  private static String describe(Traffic shuffle) {
    String records =
        metric((double) shuffle.records()) + " records in " + duration(shuffle.seconds());
    return shuffle.pairsCovered() == 0
        ? (shuffle.records() > 0 ? records + " through one host's own files; " : "")
            + "no link was tested"
        : "%s; %sB crossed %d of %d links"
            .formatted(
                records,
                metric((double) shuffle.bytesCrossed()),
                shuffle.pairsCovered(),
                shuffle.pairs());
  }

  /** Lists the unfit hosts, and then the others from the slowest up. */
  Table hosts(int most) {
    Table table =
        new Table(
            "host", "cores", "cpus seen", "kernel", "rate/core", "pace", "on cpu", "problems");
    check.hosts().stream()
        .sorted(
            comparing(HostReport::fit)
                .thenComparingDouble(
                    host -> host.reference() == null ? 1 : host.rate() / host.reference()))
        .limit(most)
        .forEach(
            host -> {
              HostReport.Measured measured = host.measured();
              table.add(
                  host.label(),
                  host.cores(),
                  host.cpus().isEmpty() ? "-" : host.cpus().size(),
                  measured == null ? "-" : measured.kernel(),
                  measured == null ? "-" : metric(host.rate()) + "/s",
                  host.reference() == null ? "-" : percent(host.rate() / host.reference()),
                  measured == null ? "-" : percent(measured.cpuShare()),
                  problemsOf(host));
            });
    return table;
  }
}
