package dev.nimsum.stats;

import dev.nimsum.base.Figures;
import java.util.function.DoubleFunction;
import java.util.stream.DoubleStream;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.util.CombinatoricsUtils;

/** An estimate, and the bounds that hold the truth. With too little data they hold everything. */
public record Interval(double estimate, double low, double high) {
  public static Interval exactly(double value) {
    return new Interval(value, value, value);
  }

  public static Interval unbounded(double estimate) {
    return new Interval(estimate, 0, Double.MAX_VALUE);
  }

  /** Has bounds that lie so far from the estimate's logarithm. */
  public static Interval around(double logarithm, double error) {
    double high = Math.min(Double.MAX_VALUE, Math.exp(logarithm + error));
    return new Interval(Math.exp(logarithm), Math.exp(logarithm - error), high);
  }

  /**
   * Returns the median, with bounds that hold it after every new sample at once, so that it may be
   * looked at any number of times. They come from Robbins's mixture test on the number of samples
   * below the median, which assumes nothing about their distribution.
   */
  public static Interval ofMedianAtAnyTime(double[] samples, double risk) {
    double[] sorted = DoubleStream.of(samples).sorted().toArray();
    int n = sorted.length;
    int excluded = 0;
    while (2 * excluded < n
        && n * Math.log(2)
                - Math.log(n + 1.0)
                - CombinatoricsUtils.binomialCoefficientLog(n, excluded)
            >= -Math.log(risk)) {
      excluded++;
    }
    double median = Math.sqrt(sorted[(n - 1) / 2] * sorted[n / 2]);
    return excluded == 0
        ? unbounded(median)
        : new Interval(median, sorted[excluded - 1], sorted[n - excluded]);
  }

  /** Returns Student's interval for the mean of some logarithms, as a ratio. */
  public static Interval ofMeanOfLogarithms(double[] logarithms, double confidence) {
    double standardError = Math.sqrt(StatUtils.variance(logarithms) / logarithms.length);
    return around(
        StatUtils.mean(logarithms), quantile(confidence, logarithms.length - 1) * standardError);
  }

  /** Returns it, widened to hold another too. */
  public Interval including(Interval other) {
    return new Interval(estimate, Math.min(low, other.low), Math.max(high, other.high));
  }

  public Interval times(double factor) {
    return new Interval(estimate * factor, low * factor, Math.min(Double.MAX_VALUE, high * factor));
  }

  /** Returns how many standard errors hold so much of Student's distribution. */
  public static double quantile(double confidence, double freedom) {
    return new TDistribution(null, Math.min(1e6, freedom))
        .inverseCumulativeProbability((1 + confidence) / 2);
  }

  /**
   * Returns the 95% error of a mean over rounds. Two in a row share the machine's state, and count
   * as one.
   */
  public static double errorOverRounds(double[] values) {
    return quantile(0.95, values.length - 1)
        * Math.sqrt(StatUtils.variance(values) / (values.length / 2.0));
  }

  public boolean holds(double value) {
    return low <= value && value <= high;
  }

  public boolean bounded() {
    return high < Double.MAX_VALUE;
  }

  public Interval inverse() {
    return bounded() ? new Interval(1 / estimate, 1 / high, 1 / low) : unbounded(1 / estimate);
  }

  /** Returns bounds that hold the ratio wherever both intervals hold. */
  public Interval over(Interval divisor) {
    return new Interval(estimate / divisor.estimate, low / divisor.high, high / divisor.low);
  }

  /** Writes seconds in one unit: {@code 97.3 min (75.6 min to 129 min)}. */
  public String describeAsTime() {
    return describe(Figures.durationsLike(estimate), "");
  }

  /** Writes {@code 1.08 (1.05 to 1.11)}, with some words after the estimate. */
  public String describe(DoubleFunction<String> figure, String words) {
    String bounds = bounded() ? " (" + figure.apply(low) + " to " + figure.apply(high) + ")" : "";
    return figure.apply(estimate) + words + bounds;
  }
}
