package dev.nimsum.count;

import dev.nimsum.kernel.MatchCount;
import dev.nimsum.store.MayBeAbsent;

/**
 * Where a count's time went, and its rates over the time spent computing.
 *
 * @param pausedSeconds the part of {@code computeSeconds} for which the driver stood still. Its
 *     executors may have worked or waited meanwhile, so such a time says little of their speed
 */
public record Timing(
    double startupSeconds,
    double waitSeconds,
    double computeSeconds,
    @MayBeAbsent double pausedSeconds,
    double candidatesPerSecond,
    double matchesPerSecond) {

  public static Timing of(
      double startup, double wait, double compute, double paused, MatchCount counted) {
    double perSecond = compute > 0 ? 1 / compute : 0;
    double candidates = counted.tested().doubleValue() * perSecond;
    double matches = counted.matches().doubleValue() * perSecond;
    return new Timing(startup, wait, compute, paused, candidates, matches);
  }
}
