package dev.nimsum.base;

import java.time.Duration;

/** The time since a moment. */
public record Timer(Clock clock, double began) {
  /** Starts on the system's clock. Whatever may blame a host uses its cluster's clock instead. */
  public static Timer start() {
    return Clock.SYSTEM.start();
  }

  public double seconds() {
    return clock.seconds() - began;
  }

  public boolean isPast(Duration duration) {
    return seconds() >= duration.toSeconds() + duration.toNanosPart() / 1e9;
  }
}
