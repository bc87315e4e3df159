package dev.nimsum.count;

import dev.nimsum.spark.Task;
import java.time.Duration;
import java.util.Optional;

/**
 * How many tasks go into the next Spark job. A short job shows the rate, and the rest follows in
 * jobs of minutes, since each job costs every executor a fetch of its code.
 *
 * @param growsAfter under dynamic allocation, the time for which tasks may wait before Spark asks
 *     for an executor for each of them; empty if the cluster cannot grow
 */
record JobSize(Optional<Duration> growsAfter) {
  /**
   * The work that has not been handed out.
   *
   * @param fixed whether the size of its tasks is given, and does not follow the rate
   */
  record Backlog(double work, double workInATask, boolean fixed) {}

  private static final double JOB_SECONDS = 300;
  private static final double UNSETTLED_JOB_SECONDS = 15;

  /** The driver holds all of a job's tasks in memory. */
  private static final int MOST_TASKS = 10_000;

  /** Further cores wait for a rate, since each would only get a task that is soon over. */
  private static final int MOST_FIRST_TASKS = 1024;

  /** Work that ends sooner than this would be over before a new machine had started. */
  private static final double WORTH_GROWING_SECONDS = 60;

  /** No core counts faster. */
  private static final double BEST_RATE_PER_CORE = 1.5e11;

  int next(Backlog left, int pending, int cores, Pace pace) {
    double tasks = onAFixedCluster(left, pending, cores, pace);
    if (growsAfter.isPresent()) {
      double toGrow = coresWorthHaving(left, pace) - pending;
      tasks = Math.min(tasks, Math.max(toGrow, withoutGrowing(left, pending, cores, pace)));
    }
    return (int) Math.max(0, tasks);
  }

  private static double onAFixedCluster(Backlog left, int pending, int cores, Pace pace) {
    if (!left.fixed && !pace.isKnown()) {
      return Math.min(cores, MOST_FIRST_TASKS) - pending;
    }
    if (pending >= cores + Math.min(cores, MOST_TASKS)) {
      return 0;
    }
    if (left.fixed) {
      return MOST_TASKS;
    }
    double seconds = pace.hasSettledOn(cores) ? JOB_SECONDS : UNSETTLED_JOB_SECONDS;
    boolean isLast = left.work / pace.ratePerCore() / cores < seconds;
    return isLast
        ? MOST_TASKS
        : Math.min(MOST_TASKS, cores * Math.ceil(seconds / secondsOfATask(left, pace)));
  }

  private static double coresWorthHaving(Backlog left, Pace pace) {
    // A fixed partition may take hours to show the rate.
    double rate = pace.isKnown() ? pace.ratePerCore() : BEST_RATE_PER_CORE;
    return left.work / rate / WORTH_GROWING_SECONDS;
  }

  /** Fills the free cores, and adds tasks that will all start long before Spark would grow. */
  private double withoutGrowing(Backlog left, int pending, int cores, Pace pace) {
    int free = cores - pending;
    if (free <= 0 || !pace.isKnown()) {
      return free;
    }
    double safeSeconds = growsAfter.orElseThrow().toMillis() / 1e3 / 4;
    return free + cores * Math.floor(safeSeconds / secondsOfATask(left, pace));
  }

  private static double secondsOfATask(Backlog left, Pace pace) {
    return left.workInATask / pace.ratePerCore() + Task.OVERHEAD_SECONDS;
  }
}
