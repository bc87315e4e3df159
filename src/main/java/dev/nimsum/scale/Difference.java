package dev.nimsum.scale;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.stat.inference.TTest;
import org.jspecify.annotations.Nullable;

/**
 * How a point of one sweep compares with its counterpart in another.
 *
 * @param ratio the other's speed over the first's: above 1 it is faster
 * @param pValue of Welch's t-test on the logarithms of the times; null with too few samples
 * @param error the half-width of a 95% interval for the ratio's logarithm, by the trials' own noise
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
    // Two clusters choose different exponents, so speeds are compared where the unit is the same.
    boolean byRate =
        first.mode().variesCores() && first.request().strategy() == other.request().strategy();
    List<Difference> differences = new ArrayList<>();
    for (Point a : first.points()) {
      for (Point b : other.points()) {
        boolean sameCores = a.cores() == b.cores() || !first.mode().variesCores();
        if (sameCores
            && Objects.equals(a.partitions(), b.partitions())
            && (byRate || a.exponent() == b.exponent())) {
          differences.add(of(b, logTimes(a, byRate), logTimes(b, byRate)));
        }
      }
    }
    return differences;
  }

  private static Difference of(Point point, double[] first, double[] other) {
    double gap = StatUtils.mean(first) - StatUtils.mean(other);
    boolean testable =
        Math.min(first.length, other.length) >= 2
            && StatUtils.variance(first) + StatUtils.variance(other) > 0;
    Double pValue = testable ? new TTest().tTest(first, other) : null;
    return new Difference(
        point.cores(),
        point.exponent(),
        point.partitions(),
        Math.exp(gap),
        pValue,
        testable ? errorOf(first, other) : null);
  }

  private static double errorOf(double[] first, double[] other) {
    return new TDistribution(null, first.length + other.length - 2)
            .inverseCumulativeProbability(0.975)
        * Math.sqrt(
            StatUtils.variance(first) / first.length + StatUtils.variance(other) / other.length);
  }

  private static double[] logTimes(Point point, boolean perUnit) {
    double units = perUnit ? point.work().doubleValue() : 1;
    return point.samples().stream().mapToDouble(seconds -> Math.log(seconds / units)).toArray();
  }
}
