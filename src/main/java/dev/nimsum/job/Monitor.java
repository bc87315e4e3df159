package dev.nimsum.job;

/** Whoever watches a run. Called on the run's own thread. */
public interface Monitor {
  /** How far a run has got, in units of work; resumed work is no part of it. */
  record Progress(double done, double total, double seconds, String unit) {}

  default void progress(Progress progress) {}

  /** Passes on what the user should know now, not at the end. */
  default void tell(String message) {}

  default void tallied(Tally tally) {}

  default boolean stopRequested() {
    return false;
  }

  default void throwIfStopRequested() throws UnfinishedException {
    if (stopRequested()) {
      throw new UnfinishedException("interrupted");
    }
  }
}
