package dev.nimsum.scale;

import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * The time of a count: a fixed part, plus its work over a rate.
 *
 * @param rate the work done in a second on so many {@code cores}
 * @param noise the standard deviation of a trial from the model, as a share of its time
 * @param fixedError the standard error of the fixed part, and {@code rateError} of the rate as a
 *     share
 * @param largestWork that of the largest trial
 */
public record TimeModel(
    double fixedSeconds,
    double rate,
    int cores,
    double noise,
    double fixedError,
    double rateError,
    int trials,
    double largestWork) {
  /** Assumed where there are too few trials to tell. */
  private static final double UNKNOWN_NOISE = 0.1;

  /** What may be lost with each doubling of the cores past those measured, beyond any law. */
  private static final double LOSS_IN_A_DOUBLING = 0.1;

  /** A trial, with its work scaled to what would take as long on the model's cores. */
  record Sample(double work, double seconds, double usualSeconds) {}

  /**
   * Fits by least squares, with each trial weighted by one over its usual time. Without {@code
   * withFixedPart}, or where that comes out impossible, the line goes through zero.
   */
  static TimeModel fit(List<Sample> samples, int cores, double largestWork, boolean withFixedPart) {
    int n = samples.size();
    double weight = sum(samples, one -> 1 / one.usualSeconds);
    double meanWork = withFixedPart ? sum(samples, one -> one.work / one.usualSeconds) / weight : 0;
    double spread = sum(samples, one -> Math.pow(one.work - meanWork, 2) / one.usualSeconds);
    // Both terms are weighted sums of the times, which also gives their errors.
    ToDoubleFunction<Sample> inSlope = one -> (one.work - meanWork) / one.usualSeconds / spread;
    ToDoubleFunction<Sample> inFixed =
        one ->
            withFixedPart
                ? 1 / one.usualSeconds / weight - meanWork * inSlope.applyAsDouble(one)
                : 0;
    double slope = sum(samples, one -> inSlope.applyAsDouble(one) * one.seconds);
    double fixed = sum(samples, one -> inFixed.applyAsDouble(one) * one.seconds);
    if (withFixedPart && !(fixed >= 0 && slope > 0 && fixed < slope * largestWork)) {
      return fit(samples, cores, largestWork, false);
    }
    int freedom = n - (withFixedPart ? 2 : 1);
    double noise =
        freedom < 2
            ? UNKNOWN_NOISE
            : Math.sqrt(
                sum(samples, one -> Math.pow(Math.log(one.seconds / (fixed + slope * one.work)), 2))
                    / freedom);
    ToDoubleFunction<ToDoubleFunction<Sample>> errorOf =
        term ->
            noise
                * Math.sqrt(
                    sum(samples, one -> Math.pow(term.applyAsDouble(one) * one.usualSeconds, 2)));
    return new TimeModel(
        fixed,
        1 / slope,
        cores,
        noise,
        errorOf.applyAsDouble(inFixed),
        errorOf.applyAsDouble(inSlope) / slope,
        n,
        largestWork);
  }

  private static double sum(List<Sample> samples, ToDoubleFunction<Sample> term) {
    return samples.stream().mapToDouble(term).sum();
  }

  /** Returns the time of one real run at 90%, on cores that do {@code gain} times as much work. */
  Interval forecast(double work, int onCores, double gain) {
    double working = work / (rate * gain);
    double seconds = fixedSeconds + working;
    double doublings = Math.max(0, Math.log(work / largestWork) / Math.log(2));
    double quantile = Interval.quantile(0.9, Math.max(2, trials - 2));
    // The machine has the longer to drift, the further the run is from the data.
    double error =
        Math.hypot(
            quantile * Math.hypot(noise, Math.hypot(fixedError, rateError * working) / seconds),
            1.645 * Contrast.DRIFT * Math.sqrt(1 + doublings));
    double otherCores = LOSS_IN_A_DOUBLING * Math.log((double) onCores / cores) / Math.log(2);
    // More cores can only lose on the model, and fewer only gain.
    return new Interval(
        seconds,
        seconds * Math.exp(-error + Math.min(0, otherCores)),
        seconds * Math.exp(error + Math.max(0, otherCores)));
  }
}
