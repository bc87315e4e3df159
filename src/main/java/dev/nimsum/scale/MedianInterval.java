package dev.nimsum.scale;

import org.apache.commons.math3.distribution.BinomialDistribution;

/** A confidence interval for a median. It assumes nothing about how the times are distributed. */
public record MedianInterval(double lowSeconds, double highSeconds, double confidence) {
  private static final double WANTED = 0.95;

  /** Returns the narrowest 95% interval, or with under six samples all they span. */
  static MedianInterval ofMedian(double[] sorted) {
    // The number of samples below the true median is binomial.
    BinomialDistribution below = new BinomialDistribution(null, sorted.length, 0.5);
    int trimmed = 0;
    while (1 - 2 * below.cumulativeProbability(trimmed + 1) >= WANTED) {
      trimmed++;
    }
    double confidence = Math.max(0, 1 - 2 * below.cumulativeProbability(trimmed));
    return new MedianInterval(sorted[trimmed], sorted[sorted.length - 1 - trimmed], confidence);
  }

  /** Trials in a row share the machine's state, so their range alone is too narrow. */
  MedianInterval allowingFor(double wander) {
    return new MedianInterval(
        lowSeconds * Math.exp(-wander), highSeconds * Math.exp(wander), confidence);
  }
}
