package dev.nimsum.scale;

import dev.nimsum.stats.Interval;
import dev.nimsum.store.MayBeAbsent;
import java.util.List;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;

/**
 * The time of a count: a fixed part, plus its work over a rate.
 *
 * <p>A trial has one task for each core, and so waits for the slowest. A real count hands out work
 * as cores come free. So the rate is that of the tasks themselves, and the trials' own rate only
 * bounds it.
 *
 * @param fixedSeconds the median, over the smallest point's trials, of the time that cores were not
 *     busy
 * @param rate the trials' work over their busy time, on so many {@code cores}
 * @param trialRate the largest point's work over its median time
 * @param noise the standard deviation of the logarithm of a trial's busy time for a unit of work
 * @param fixedError the standard error of the fixed part, and {@code rateError} of the rate as a
 *     share
 * @param largestWork that of the largest trial
 */
public record TimeModel(
    double fixedSeconds,
    double rate,
    @MayBeAbsent double trialRate,
    int cores,
    double noise,
    double fixedError,
    double rateError,
    int trials,
    double largestWork) {
  static final double CONFIDENCE = 0.9;

  /** Assumed where there are too few trials to tell. */
  static final double UNKNOWN_NOISE = 0.1;

  record Sample(double work, double seconds, double busySeconds) {}

  /** Takes the trials that ran on as many cores as the {@code largest} point. */
  static TimeModel fit(List<Sample> samples, Point largest) {
    double smallestWork = samples.stream().mapToDouble(Sample::work).min().orElseThrow();
    DescriptiveStatistics idle = new DescriptiveStatistics();
    DescriptiveStatistics paces = new DescriptiveStatistics();
    double work = 0;
    double busySeconds = 0;
    for (Sample sample : samples) {
      work += sample.work;
      busySeconds += sample.busySeconds;
      paces.addValue(Math.log(sample.busySeconds / sample.work));
      if (sample.work == smallestWork) {
        idle.addValue(sample.seconds - sample.busySeconds);
      }
    }
    int count = samples.size();
    double noise = count < 3 ? UNKNOWN_NOISE : paces.getStandardDeviation();
    double fixedError = idle.getStandardDeviation() / Math.sqrt((double) idle.getN());
    return new TimeModel(
        idle.getPercentile(50),
        work / busySeconds,
        largest.rate(),
        largest.concurrency(),
        noise,
        fixedError,
        noise / Math.sqrt(count),
        count,
        largest.work().doubleValue());
  }

  /** Returns the time of a real run, on cores that take {@code slowness} times as long as these. */
  Interval forecast(double work, Interval slowness) {
    double doublings = Math.max(0, Math.log(work / largestWork) / Math.log(2));
    double scatter =
        Interval.quantile(CONFIDENCE, Math.max(2, trials - 1)) * Math.hypot(noise, rateError);
    // The machine has the longer to drift, the further the run is from the data.
    double drift =
        Interval.quantile(CONFIDENCE, Double.POSITIVE_INFINITY)
            * Disturbance.LEAST_WANDER
            * Math.sqrt(1 + doublings);
    double margin = Math.exp(Math.hypot(scatter, drift));
    double usual = usualSeconds(work, slowness.estimate());
    double quickest = usualSeconds(work, slowness.low());
    double slowest =
        Math.max(usualSeconds(work, slowness.high()), work / trialRate * slowness.high());
    return new Interval(usual, quickest / margin, slowest * margin);
  }

  double usualSeconds(double work, double slowness) {
    return fixedSeconds + work / rate * slowness;
  }
}
