package dev.nimsum.report;

import static java.util.Objects.requireNonNullElse;

import dev.nimsum.base.Figures;
import dev.nimsum.scale.Difference;
import dev.nimsum.scale.Sweep;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** One sweep held against the first of a report. */
public record Comparison(String baseline, String label, List<Difference> differences) {

  /** Compares every later sweep with the first. */
  public static List<Comparison> among(Map<String, Sweep> byLabel) {
    Map.Entry<String, Sweep> first = byLabel.entrySet().iterator().next();
    return byLabel.entrySet().stream()
        .skip(1)
        .map(
            other ->
                new Comparison(
                    first.getKey(),
                    other.getKey(),
                    Difference.between(first.getValue(), other.getValue())))
        .toList();
  }

  String title() {
    String none = differences.isEmpty() ? ": no point in common" : "";
    return Figures.printable(label + " against " + baseline + none);
  }

  Table table() {
    Table table =
        new Table(
            differences.stream().anyMatch(one -> one.partitions() != null) ? "partitions" : "cores",
            "k",
            "speed",
            "difference");
    for (Difference one : differences) {
      table.add(
          requireNonNullElse(one.partitions(), one.cores()),
          one.exponent(),
          Figures.threeDigits(one.ratio()) + " times",
          judge(one));
    }
    return table;
  }

  private static String judge(Difference difference) {
    if (difference.pValue() == null) {
      return "too few samples to tell";
    }
    String finding =
        difference.exceedsNoise()
            ? (difference.ratio() > 1 ? "faster" : "slower") + ", exceeds the noise"
            : "within the noise";
    return finding + String.format(Locale.ROOT, " (p = %.2g)", difference.pValue());
  }

  public String toText() {
    return title() + "\n" + (differences.isEmpty() ? "" : table().toText());
  }
}
