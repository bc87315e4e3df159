package dev.nimsum.scale;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a point of one sweep compares with its counterpart in another.
 *
 * @param ratio the other's speed over the first's: above 1 it is faster
 * @param pValue of the {@link Contrast}; null with too few samples
 * @param error the half-width of a 95% interval for the ratio's logarithm
 */
public record Difference(
    int cores,
    int exponent,
    @Nullable Integer partitions,
    double ratio,
    @Nullable Double pValue,
    @Nullable Double error) {
  private static final double SIGNIFICANT = 0.05;

  @JsonProperty
  public boolean exceedsNoise() {
    return pValue != null && pValue < SIGNIFICANT;
  }

  /** Compares the points that two sweeps of one mode have in common. */
  public static List<Difference> between(Sweep first, Sweep other) {
    return Contrast.pairs(first, other).stream().map(Difference::of).toList();
  }

  /**
   * Returns the other's time over the first's at all of those points together, if they have any.
   */
  public static Optional<Interval> overall(Sweep first, Sweep other) {
    List<Contrast.Pair> pairs = Contrast.pairs(first, other);
    if (pairs.isEmpty() || !pairs.stream().allMatch(Contrast.Pair::isTestable)) {
      return pairs.stream().mapToDouble(Contrast.Pair::gap).average().stream()
          .mapToObj(gap -> Interval.unbounded(Math.exp(gap)))
          .findAny();
    }
    Contrast all = Contrast.of(pairs);
    return Optional.of(Interval.around(all.gap(), all.error()));
  }

  private static Difference of(Contrast.Pair pair) {
    Contrast test = pair.isTestable() ? Contrast.of(List.of(pair)) : null;
    Point point = pair.other();
    return new Difference(
        point.cores(),
        point.exponent(),
        point.partitions(),
        Math.exp(-pair.gap()),
        test == null ? null : test.pValue(),
        test == null ? null : test.error());
  }
}
