package dev.nimsum.job;

/** The time that went by before a count could begin. */
public record Timing(double startupSeconds, double waitSeconds) {
  public static final Timing NONE = new Timing(0, 0);
}
