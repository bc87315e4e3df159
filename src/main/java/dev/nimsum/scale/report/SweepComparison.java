package dev.nimsum.scale.report;

import static java.util.Objects.requireNonNullElse;

import dev.nimsum.base.Figures;
import dev.nimsum.page.Document;
import dev.nimsum.page.Table;
import dev.nimsum.scale.Difference;
import dev.nimsum.scale.Mode;
import dev.nimsum.scale.Models;
import dev.nimsum.scale.Sweep;
import dev.nimsum.stats.Interval;
import dev.nimsum.stats.Words;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** One sweep held against the first of a report. */
public record SweepComparison(
    String baseline, String label, String answer, List<Difference> differences) {

  /** Compares every later sweep with the first of its mode. */
  public static List<SweepComparison> among(Map<String, Sweep> byLabel) {
    Map<Mode, Labelled> firstByMode = new EnumMap<>(Mode.class);
    List<SweepComparison> comparisons = new ArrayList<>();
    for (Map.Entry<String, Sweep> entry : byLabel.entrySet()) {
      Labelled other = new Labelled(entry.getKey(), entry.getValue());
      Labelled first = firstByMode.putIfAbsent(other.sweep.mode(), other);
      if (first != null) {
        List<Difference> differences = Difference.between(first.sweep, other.sweep);
        String answer = answer(first, other, differences);
        comparisons.add(new SweepComparison(first.label, other.label, answer, differences));
      }
    }
    return comparisons;
  }

  private record Labelled(String label, Sweep sweep) {
    boolean isFlagged() {
      return sweep.points().stream().anyMatch(point -> !point.flags().isEmpty());
    }

    int largestExponent() {
      return sweep.points().get(sweep.points().size() - 1).exponent();
    }

    Models.Forecast forecast(int exponent) {
      return sweep.forecasting(List.of(exponent), List.of(), null).models().forecasts().get(0);
    }
  }

  /** Answers for one point, so that a row of the table bears the answer out. */
  private static String answer(Labelled first, Labelled other, List<Difference> differences) {
    // Between strategies the ratio changes with k, so it is given for one k.
    boolean needsForecast =
        differences.isEmpty()
            || first.sweep.request().strategy() != other.sweep.request().strategy();
    if (needsForecast
        && first.sweep.mode() == Mode.EXPONENT
        && first.sweep.canForecast()
        && other.sweep.canForecast()) {
      return answerByForecast(first, other);
    }
    if (differences.isEmpty()) {
      return other.label + " and " + first.label + " have no point in common";
    }
    // The largest point is the best measured, and is chosen before looking at the times.
    Difference largest = differences.get(differences.size() - 1);
    String noise =
        largest.pValue() == null
            ? ""
            : largest.exceedsNoise() ? "; that is more than noise" : "; that is within the noise";
    String next = Words.isUnsettled(largest.time()) ? "; 'compare' can settle it" : "";
    String flagged = first.isFlagged() || other.isFlagged() ? "; some points are flagged" : "";
    String answer = Words.answer(other.label, first.label, largest.time());
    return "at " + largest.where() + ", " + answer + noise + next + flagged;
  }

  private static String answerByForecast(Labelled first, Labelled other) {
    int k = Math.max(first.largestExponent(), other.largestExponent());
    Models.Forecast under = first.forecast(k);
    Models.Forecast over = other.forecast(k);
    Interval ratio = over.time().over(under.time());
    return "at k = " + k + ", by forecast, " + Words.answer(other.label, first.label, ratio);
  }

  Document document() {
    boolean byPartitions = differences.stream().anyMatch(one -> one.partitions() != null);
    Table table =
        new Table(
            byPartitions ? "partitions" : "cores",
            "k",
            "median of " + baseline,
            "median of " + label,
            "ratio (95% interval)",
            "the difference");
    for (Difference one : differences) {
      table.add(
          requireNonNullElse(one.partitions(), one.cores()),
          one.exponent(),
          Table.time(one.firstSeconds()),
          Table.time(one.otherSeconds()),
          Table.figure(one.time().estimate(), one.time().describe(Figures::amount, "")),
          judge(one));
    }
    String note =
        "Both medians are for the work that "
            + label
            + " did. The ratio is the second over the first.";
    return differences.isEmpty()
        ? new Document()
        : new Document().heading(label + " against " + baseline).table(table).line(note);
  }

  private static String judge(Difference difference) {
    if (difference.pValue() == null) {
      return "has too few trials to tell";
    }
    return (difference.exceedsNoise() ? "exceeds" : "is within")
        + Figures.format(" the noise and drift (p = %.2g)", difference.pValue());
  }

  public String toText() {
    return document().toText();
  }
}
