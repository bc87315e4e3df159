package dev.nimsum.spark;

import dev.nimsum.executor.Incident;
import java.time.Duration;
import java.util.function.DoubleSupplier;

/**
 * Tells a task that is stuck from one that is long or slow. Executors' heartbeats say how far each
 * task has got, so even a task of days is stuck only once it stands still.
 */
final class Stalls {
  /** A task that moves, but takes this many times too long, is no better. */
  private static final int TIMES_EXPECTED = 20;

  private final TaskWatch tasks;
  private final Duration heartbeat;

  Stalls(TaskWatch tasks, Duration heartbeat) {
    this.tasks = tasks;
    this.heartbeat = heartbeat;
  }

  /** An executor's first heartbeat may take two intervals. */
  Duration limit() {
    return heartbeat.multipliedBy(2).plusSeconds(10);
  }

  boolean isStalled(TaskWatch.Attempt attempt, DoubleSupplier expectedSeconds) {
    return attempt.standstill().isPast(limit())
        || (attempt.age().isPast(limit())
            && attempt.age().seconds() > TIMES_EXPECTED * expectedSeconds.getAsDouble());
  }

  Incident blame(TaskWatch.Attempt attempt) {
    String late = "a task had not returned after " + (long) attempt.age().seconds() + " s";
    return tasks.isSilent(attempt.executor(), heartbeat.plusSeconds(4))
        ? new Incident(
            attempt.executor(), Incident.Type.SILENT, "its heartbeats stopped, and " + late)
        : new Incident(attempt.executor(), Incident.Type.STUCK, late);
  }
}
