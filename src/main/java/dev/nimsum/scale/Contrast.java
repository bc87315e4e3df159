package dev.nimsum.scale;

import java.util.List;
import java.util.Objects;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.StatUtils;

/**
 * The one test between two sweeps: Welch's, on the logarithms of the times, with the machine's
 * drift as a further source of error.
 *
 * @param gap the logarithm of the second's time over the first's
 * @param noise the variance of that by the trials' own spread
 */
record Contrast(double gap, double noise, double freedom) {
  /**
   * The standard deviation of a quiet machine's speed from one sweep to the next, which no sweep's
   * own trials show.
   */
  static final double DRIFT = 0.02;

  /** A point of each sweep, and whether their times are taken for each unit of work. */
  record Pair(Point first, Point other, boolean byRate) {
    boolean isTestable() {
      return Math.min(first.samples().size(), other.samples().size()) >= 2;
    }

    double gap() {
      return StatUtils.mean(logTimes(other)) - StatUtils.mean(logTimes(first));
    }

    private double[] logTimes(Point point) {
      return point.samples().stream()
          .mapToDouble(seconds -> Math.log(seconds / (byRate ? point.work().doubleValue() : 1)))
          .toArray();
    }
  }

  /** Returns the points that two sweeps of one mode have in common. */
  static List<Pair> pairs(Sweep first, Sweep other) {
    // Two clusters choose different exponents, so speeds are compared where the unit is the same.
    boolean byRate =
        first.mode().variesCores() && first.request().strategy() == other.request().strategy();
    return first.points().stream()
        .flatMap(
            a ->
                other.points().stream()
                    .filter(
                        b ->
                            (a.cores() == b.cores() || !first.mode().variesCores())
                                && Objects.equals(a.partitions(), b.partitions())
                                && (byRate || a.exponent() == b.exponent()))
                    .map(b -> new Pair(a, b, byRate)))
        .toList();
  }

  /** Takes pairs together. They share the drift, so more of them do not lessen it. */
  static Contrast of(List<Pair> pairs) {
    double noise = 0;
    double doubt = 0;
    for (Pair pair : pairs) {
      for (double[] times : List.of(pair.logTimes(pair.first), pair.logTimes(pair.other))) {
        double share = StatUtils.variance(times) / times.length / pairs.size() / pairs.size();
        noise += share;
        doubt += share * share / (times.length - 1);
      }
    }
    return new Contrast(
        pairs.stream().mapToDouble(Pair::gap).average().orElseThrow(),
        noise,
        Math.min(1e6, Math.pow(noise + DRIFT * DRIFT, 2) / doubt));
  }

  private double standardError() {
    return Math.sqrt(noise + DRIFT * DRIFT);
  }

  /** Returns the half-width of a 95% interval for the gap. */
  double error() {
    return Interval.quantile(0.95, freedom) * standardError();
  }

  double pValue() {
    return 2
        * new TDistribution(null, freedom).cumulativeProbability(-Math.abs(gap) / standardError());
  }
}
