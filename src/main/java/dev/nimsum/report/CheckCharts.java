package dev.nimsum.report;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.nimsum.base.Figures;
import dev.nimsum.check.verdict.CheckResult;
import dev.nimsum.check.verdict.HostReport;
import dev.nimsum.check.verdict.Subject;
import dev.nimsum.check.verdict.TestReport;
import dev.nimsum.check.verdict.TestReport.Outcome;
import dev.nimsum.check.verdict.Traffic;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.apache.commons.collections4.ListUtils;
import org.jspecify.annotations.Nullable;

/**
 * What a check's page draws. Every number and every mark is the verdict's own; the browser only
 * places them.
 *
 * @param hosts the names that dots refer to by their place
 * @param unjudged the verdict's reasons for the hosts that have no dot
 */
record CheckCharts(
    List<String> hosts,
    List<Row> rows,
    List<String> unjudged,
    List<Line> timeline,
    @Nullable Matrix links) {
  static final int MOST_LINES = 6;

  /** Up to so many hosts, every pair has its cell. */
  private static final int MOST_IN_A_SQUARE = 64;

  private static final int MOST_SENDERS = 16;
  private static final int MOST_KINDS = 8;

  /** The hosts with one kind of hardware in one test. */
  record Row(String test, String unit, String kind, List<Dot> dots) {}

  /** {@code least} is the percentage of the reference that passes, or 0 if that is not known. */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  record Dot(int host, float rate, float reference, int least, boolean failed) {}

  /** A rate of 0 is a gap. */
  record Line(String name, List<Double> rates, List<Boolean> failed) {}

  record Matrix(
      boolean square, int senders, List<String> rows, List<String> columns, List<Cell> cells) {}

  record Cell(int column, int row, String from, String to, long rate, boolean failed) {}

  static CheckCharts of(CheckResult check) {
    List<Row> rows = new ArrayList<>();
    Map<String, List<String>> unjudged = new LinkedHashMap<>();
    for (CheckResult.Scope test : check.terms().tests()) {
      Map<String, List<Dot>> byKind = new TreeMap<>();
      for (int i = 0; i < check.hosts().size(); i++) {
        TestReport report = check.hosts().get(i).tests().get(test.name());
        if (report != null
            && (report.outcome() == Outcome.FAILED
                || (report.reference() != null && report.outcome() == Outcome.PASSED))) {
          String kind = kindOf(report);
          byKind
              .computeIfAbsent(
                  byKind.size() < MOST_KINDS || byKind.containsKey(kind) ? kind : "others",
                  unused -> new ArrayList<>())
              .add(dot(i, report));
        } else if (report != null) {
          unjudged
              .computeIfAbsent(
                  requireNonNullElse(report.cause(), "its speed was not judged"),
                  unused -> new ArrayList<>())
              .add(check.hosts().get(i).host());
        }
      }
      byKind.forEach((kind, dots) -> rows.add(new Row(test.name(), test.unit(), kind, dots)));
    }
    return new CheckCharts(
        check.hosts().stream().map(HostReport::host).toList(),
        rows,
        unjudged.entrySet().stream()
            .limit(MOST_LINES)
            .map(
                one ->
                    Figures.some(one.getValue().stream().distinct().toList()) + ": " + one.getKey())
            .toList(),
        timeline(check),
        links(check));
  }

  private static String kindOf(TestReport report) {
    if (report.reference() == null) {
      return "no judged rate";
    }
    return report.measurements().stream()
        .map(TestReport.Rating::subject)
        .filter(subject -> subject.role() != Subject.Role.DETAIL)
        .findFirst()
        .map(
            subject ->
                subject.hardware().replaceFirst("^in ", "")
                    + (subject.part().isEmpty() && !subject.size().isEmpty()
                        ? ", " + subject.size()
                        : ""))
        .orElse("");
  }

  private static Dot dot(int host, TestReport report) {
    TestReport.Bar bar =
        report.measurements().isEmpty() ? null : report.measurements().get(0).bar();
    return new Dot(
        host,
        brief(report.rate()),
        brief(requireNonNullElse(report.reference(), 0.0)),
        bar == null ? 0 : (int) Math.round(100 * bar.least() / bar.reference()),
        report.outcome() == Outcome.FAILED);
  }

  private static float brief(double rate) {
    return new BigDecimal(rate, new MathContext(3)).floatValue();
  }

  private static boolean failed(HostReport host, String test) {
    return host.tests().containsKey(test) && host.tests().get(test).outcome() == Outcome.FAILED;
  }

  /** Has the worst few hosts, and where there are more their median. */
  private static List<Line> timeline(CheckResult check) {
    List<Line> all =
        check.hosts().stream()
            .filter(host -> host.measured() != null)
            .sorted(
                comparing((HostReport host) -> !failed(host, HostReport.FIRST_TEST))
                    .thenComparingDouble(
                        host -> host.reference() == null ? 1 : host.rate() / host.reference()))
            .map(
                host -> {
                  List<Double> rates = requireNonNull(host.measured()).timeline();
                  return new Line(
                      host.host(),
                      rates,
                      Collections.nCopies(rates.size(), failed(host, HostReport.FIRST_TEST)));
                })
            .toList();
    return withMedian(all);
  }

  static List<Line> withMedian(List<Line> worstFirst) {
    if (worstFirst.size() <= MOST_LINES) {
      return worstFirst;
    }
    int points = worstFirst.get(0).rates.size();
    List<Double> medians =
        IntStream.range(0, points)
            .mapToObj(
                i ->
                    Figures.median(
                        worstFirst.stream()
                            .filter(line -> i < line.rates.size())
                            .mapToDouble(line -> line.rates.get(i))))
            .toList();
    return ListUtils.union(
        worstFirst.subList(0, MOST_LINES),
        List.of(
            new Line(
                "median of " + worstFirst.size(), medians, Collections.nCopies(points, false))));
  }

  private static @Nullable Matrix links(CheckResult check) {
    Traffic traffic = check.details().shuffle();
    if (traffic == null || traffic.senders().size() < 2) {
      return null;
    }
    List<Traffic.Sender> senders = traffic.senders();
    Set<String> badSenders = failedUnlessOnly(check, "receiving");
    Set<String> badReceivers = failedUnlessOnly(check, "sending");
    BiPredicate<Traffic.Sender, Integer> isBad =
        (sender, i) ->
            sender.rates().get(i) == 0
                || badSenders.contains(sender.host())
                || badReceivers.contains(senders.get(sender.to().get(i)).host());
    boolean square = senders.size() <= MOST_IN_A_SQUARE;
    List<Traffic.Sender> shown =
        square
            ? senders
            : senders.stream()
                .map(
                    sender ->
                        Map.entry(
                            sender,
                            IntStream.range(0, sender.to().size())
                                .filter(i -> isBad.test(sender, i))
                                .count()))
                .sorted(Map.Entry.<Traffic.Sender, Long>comparingByValue().reversed())
                .limit(MOST_SENDERS)
                .map(Map.Entry::getKey)
                .toList();
    List<Cell> cells = new ArrayList<>();
    for (int row = 0; row < shown.size(); row++) {
      Traffic.Sender sender = shown.get(row);
      for (int i = 0; i < sender.to().size(); i++) {
        cells.add(
            new Cell(
                square ? sender.to().get(i) : i,
                row,
                sender.host(),
                senders.get(sender.to().get(i)).host(),
                sender.rates().get(i),
                isBad.test(sender, i)));
      }
    }
    List<String> rows = shown.stream().map(Traffic.Sender::host).toList();
    return new Matrix(
        square,
        senders.size(),
        rows,
        square
            ? rows
            : cells.stream().map(cell -> String.valueOf(cell.column + 1)).distinct().toList(),
        cells);
  }

  /**
   * Returns the hosts that failed the network test, but for those that were slow only in this
   * direction.
   */
  private static Set<String> failedUnlessOnly(CheckResult check, String direction) {
    return check.hosts().stream()
        .filter(
            host ->
                failed(host, "network")
                    && !requireNonNull(host.tests().get("network")).measurements().stream()
                        .filter(TestReport.Rating::failed)
                        .map(one -> one.subject().part())
                        .toList()
                        .equals(List.of(direction)))
        .map(HostReport::host)
        .collect(toSet());
  }
}
