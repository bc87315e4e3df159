package dev.nimsum.count;

import dev.nimsum.kernel.Counted;

/** Where a count's time went, and its rates over the time spent computing. */
public record Timing(
    double startupSeconds,
    double waitSeconds,
    double computeSeconds,
    double candidatesPerSecond,
    double matchesPerSecond) {

  public static Timing of(double startup, double wait, double compute, Counted counted) {
    double perSecond = compute > 0 ? 1 / compute : 0;
    return new Timing(
        startup,
        wait,
        compute,
        counted.tested().doubleValue() * perSecond,
        counted.matches().doubleValue() * perSecond);
  }
}
