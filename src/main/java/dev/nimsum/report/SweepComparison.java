package dev.nimsum.report;

import static java.util.Objects.requireNonNullElse;

import dev.nimsum.base.Figures;
import dev.nimsum.scale.Difference;
import dev.nimsum.scale.Interval;
import dev.nimsum.scale.Mode;
import dev.nimsum.scale.Models;
import dev.nimsum.scale.Point;
import dev.nimsum.scale.Sweep;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** One sweep held against the first of a report. */
public record SweepComparison(
    String baseline, String label, String answer, List<Difference> differences) {

  /** Compares every later sweep with the first. */
  public static List<SweepComparison> among(Map<String, Sweep> byLabel) {
    Map.Entry<String, Sweep> first = byLabel.entrySet().iterator().next();
    return byLabel.entrySet().stream()
        .skip(1)
        .map(
            other ->
                new SweepComparison(
                    first.getKey(),
                    other.getKey(),
                    answer(first, other),
                    Difference.between(first.getValue(), other.getValue())))
        .toList();
  }

  private static String answer(Map.Entry<String, Sweep> first, Map.Entry<String, Sweep> other) {
    List<Sweep> both = List.of(first.getValue(), other.getValue());
    Optional<Interval> measured = Difference.overall(first.getValue(), other.getValue());
    // Between strategies the ratio changes with k, so it is given for one k.
    boolean byForecast =
        measured.isEmpty()
            || first.getValue().request().strategy() != other.getValue().request().strategy();
    if (byForecast
        && first.getValue().mode() == Mode.EXPONENT
        && both.stream().allMatch(Sweep::canForecast)) {
      int k =
          both.stream()
              .flatMap(sweep -> sweep.points().stream())
              .mapToInt(Point::exponent)
              .max()
              .orElseThrow();
      List<Models.Forecast> runs =
          both.stream()
              .map(sweep -> sweep.forecasting(List.of(k), null, null).models().forecasts().get(0))
              .toList();
      return "at k = "
          + k
          + ", by forecast, "
          + Words.answer(
              other.getKey(),
              first.getKey(),
              new Interval(
                  runs.get(1).seconds() / runs.get(0).seconds(),
                  runs.get(1).lowSeconds() / runs.get(0).highSeconds(),
                  runs.get(1).highSeconds() / runs.get(0).lowSeconds()));
    }
    boolean flagged =
        both.stream()
            .flatMap(sweep -> sweep.points().stream())
            .anyMatch(point -> !point.flags().isEmpty());
    return measured
        .map(
            time ->
                Words.answer(other.getKey(), first.getKey(), time)
                    + (flagged ? "; some points are flagged" : ""))
        .orElse(other.getKey() + " and " + first.getKey() + " have no point in common");
  }

  Document document() {
    Table table =
        new Table(
            differences.stream().anyMatch(one -> one.partitions() != null) ? "partitions" : "cores",
            "k",
            "time",
            "difference");
    differences.forEach(
        one ->
            table.add(
                requireNonNullElse(one.partitions(), one.cores()),
                one.exponent(),
                one.ratio() > 1
                    ? Figures.amount(one.ratio()) + " times as fast"
                    : Figures.amount(1 / one.ratio()) + " times as long",
                judge(one)));
    return differences.isEmpty()
        ? new Document()
        : new Document().heading(label + " against " + baseline).table(table);
  }

  private static String judge(Difference difference) {
    return difference.pValue() == null
        ? "too few samples to tell"
        : (difference.exceedsNoise() ? "exceeds" : "within")
            + String.format(
                Locale.ROOT, " the noise and the usual drift (p = %.2g)", difference.pValue());
  }

  public String toText() {
    return document().toText();
  }
}
