package dev.nimsum.check.report;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.nimsum.base.Figures;
import dev.nimsum.base.SharedSentences;
import dev.nimsum.check.verdict.CheckResult;
import dev.nimsum.check.verdict.HostReport;
import dev.nimsum.check.verdict.Subject;
import dev.nimsum.check.verdict.TestReport;
import dev.nimsum.check.verdict.TestReport.Outcome;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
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
    @Nullable LinkMatrix links) {
  static final int MOST_LINES = 6;

  private static final int MOST_KINDS = 8;

  /** The hosts with one kind of hardware in one test. */
  record Row(String test, String unit, String kind, List<Dot> dots) {}

  /** {@code least} is the percentage of the reference that passes, or 0 if that is not known. */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  record Dot(int host, float rate, float reference, int least, boolean failed, boolean fellShort) {}

  /** A rate of 0 is a gap. */
  record Line(String name, List<Double> rates, List<Boolean> failed) {}

  static CheckCharts of(CheckResult check) {
    List<Row> rows = new ArrayList<>();
    SharedSentences withoutADot = new SharedSentences();
    for (CheckResult.Scope test : check.terms().tests()) {
      rows.addAll(rowsOf(check, test, withoutADot));
    }
    List<String> unjudged =
        withoutADot.groups().stream()
            .limit(MOST_LINES)
            .map(group -> Figures.some(group.hosts()) + ": " + group.sentence())
            .toList();
    List<String> hosts = check.hosts().stream().map(HostReport::host).toList();
    return new CheckCharts(hosts, rows, unjudged, timeline(check), LinkMatrix.of(check));
  }

  private static List<Row> rowsOf(
      CheckResult check, CheckResult.Scope test, SharedSentences withoutADot) {
    Map<String, List<Dot>> byKind = new TreeMap<>();
    Map<String, Double> usualByKind = new HashMap<>();
    CheckCoverage.reportsOf(check, test.name())
        .filter(report -> report.reference() != null)
        .forEach(report -> usualByKind.putIfAbsent(kindOf(report), report.reference()));
    for (int place = 0; place < check.hosts().size(); place++) {
      HostReport host = check.hosts().get(place);
      TestReport report = host.tests().get(test.name());
      double reference = report == null ? 0 : referenceOf(report, usualByKind);
      if (report != null && hasADot(report, reference)) {
        String kind = kindOf(report);
        boolean hasRow = byKind.size() < MOST_KINDS || byKind.containsKey(kind);
        byKind
            .computeIfAbsent(hasRow ? kind : "others", unused -> new ArrayList<>())
            .add(dot(place, report, reference));
      } else if (report != null) {
        withoutADot.add(
            requireNonNullElse(report.cause(), "its speed was not judged"), host.host());
      }
    }
    List<Row> rows = new ArrayList<>();
    byKind.forEach((kind, dots) -> rows.add(new Row(test.name(), test.unit(), kind, dots)));
    return rows;
  }

  /** A host with wrong answers may have an unjudged rate. Its peers say what that is worth. */
  private static double referenceOf(TestReport report, Map<String, Double> usualByKind) {
    return requireNonNullElse(
        report.reference(),
        report.outcome() == Outcome.FAILED ? usualByKind.getOrDefault(kindOf(report), 0.0) : 0.0);
  }

  /** One that failed and did no work stands at zero. */
  private static boolean hasADot(TestReport report, double reference) {
    if (report.outcome() == Outcome.FAILED) {
      return reference > 0 || report.rate() == 0;
    }
    return reference > 0 && (report.outcome() == Outcome.PASSED || report.fellShort());
  }

  private static String kindOf(TestReport report) {
    if (report.measurements().isEmpty()) {
      return "no rate";
    }
    for (TestReport.Rating rating : report.measurements()) {
      Subject subject = rating.subject();
      if (subject.role() != Subject.Role.DETAIL) {
        boolean hasSize = subject.part().isEmpty() && !subject.size().isEmpty();
        return subject.hardware().replaceFirst("^in ", "") + (hasSize ? ", " + subject.size() : "");
      }
    }
    return "";
  }

  private static Dot dot(int host, TestReport report, double reference) {
    TestReport.Bar bar = report.mark().orElse(null);
    return new Dot(
        host,
        brief(report.rate()),
        brief(reference),
        bar == null ? 0 : (int) Math.round(100 * bar.leastShare()),
        report.outcome() == Outcome.FAILED,
        report.fellShort());
  }

  private static float brief(double rate) {
    return Figures.rounded(rate, 3).floatValue();
  }

  /** Has the worst few hosts, and where there are more their median. */
  private static List<Line> timeline(CheckResult check) {
    Comparator<HostReport> worstFirst =
        comparing((HostReport host) -> !host.failed(HostReport.FIRST_TEST))
            .thenComparingDouble(
                host -> host.reference() == null ? 1 : host.rate() / host.reference());
    List<Line> lines = new ArrayList<>();
    for (HostReport host : check.hosts().stream().sorted(worstFirst).toList()) {
      if (host.measured() != null) {
        List<Double> rates = host.measured().timeline();
        boolean failed = host.failed(HostReport.FIRST_TEST);
        lines.add(new Line(host.host(), rates, Collections.nCopies(rates.size(), failed)));
      }
    }
    return withMedian(lines);
  }

  static List<Line> withMedian(List<Line> worstFirst) {
    if (worstFirst.size() <= MOST_LINES) {
      return worstFirst;
    }
    int points = worstFirst.get(0).rates.size();
    List<Double> medians =
        IntStream.range(0, points).mapToObj(point -> medianAt(point, worstFirst)).toList();
    List<Line> lines = new ArrayList<>(worstFirst.subList(0, MOST_LINES));
    lines.add(
        new Line("median of " + worstFirst.size(), medians, Collections.nCopies(points, false)));
    return lines;
  }

  private static double medianAt(int point, List<Line> lines) {
    return Figures.median(
        lines.stream()
            .filter(line -> point < line.rates.size())
            .mapToDouble(line -> line.rates.get(point)));
  }
}
