package dev.nimsum.spark;

import dev.nimsum.base.Clock;
import dev.nimsum.base.Timer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToDoubleFunction;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.lang3.StringUtils;

/** Finds a dispatcher's tasks that are stuck, and ends a run in which nothing gets anywhere. */
final class Watchdog {
  private static final Duration LONGEST_TROUBLE = Duration.ofMinutes(2);

  /** So many executors that come and go without any progress are a crash loop. */
  private static final int MOST_CHANGES = 10;

  /** A task that moves, but takes this many times too long, is stuck too. */
  private static final int TIMES_EXPECTED = 20;

  private final Cluster cluster;
  private final Spark spark;
  private final String jobPrefix;
  private final Duration heartbeat;
  private final Duration longestStandstill;
  private final Set<Long> blamed = new HashSet<>();
  private Timer sinceProgress;
  private int changesAtProgress;

  /** Watches the jobs whose names start with {@code jobPrefix}. */
  Watchdog(Cluster cluster, String jobPrefix) {
    this.cluster = cluster;
    this.jobPrefix = jobPrefix;
    spark = cluster.spark();
    heartbeat = spark.settings().heartbeat();
    // An executor's first heartbeat may take two intervals.
    longestStandstill = heartbeat.multipliedBy(2).plusSeconds(10);
    sinceProgress = spark.clock().start();
  }

  void noteProgress() {
    sinceProgress = spark.clock().start();
  }

  /** Leaves out time that the driver spent on something else, such as waiting for a store. */
  void excuse(double seconds) {
    Clock clock = spark.clock();
    sinceProgress = new Timer(clock, Math.min(clock.seconds(), sinceProgress.began() + seconds));
  }

  /** Blames the executors of the attempts that are stuck, and returns those attempts. */
  List<TaskWatch.Attempt> findStuck(ToDoubleFunction<TaskWatch.Attempt> expectedSeconds) {
    List<TaskWatch.Attempt> stuck = new ArrayList<>();
    for (TaskWatch.Attempt attempt : ownAttempts()) {
      boolean standsStill = attempt.standstill().isPast(longestStandstill);
      boolean crawls =
          attempt.age().isPast(longestStandstill)
              && attempt.age().seconds() > TIMES_EXPECTED * expectedSeconds.applyAsDouble(attempt);
      if (standsStill || crawls) {
        blame(attempt);
        stuck.add(attempt);
      } else if (attempt.steps() > 0 && attempt.standstill().seconds() < sinceProgress.seconds()) {
        sinceProgress = attempt.standstill();
      }
    }
    return stuck;
  }

  void blameAttemptsOlderThan(Duration age) {
    ownAttempts().stream().filter(attempt -> attempt.age().isPast(age)).forEach(this::blame);
  }

  private List<TaskWatch.Attempt> ownAttempts() {
    return spark.attempts().running().stream()
        .filter(attempt -> attempt.job().startsWith(jobPrefix))
        .toList();
  }

  private void blame(TaskWatch.Attempt attempt) {
    if (!blamed.add(attempt.id())) {
      return;
    }
    Executor executor = attempt.executor();
    String late = "a task had not returned after " + (long) attempt.age().seconds() + " s";
    boolean silent = spark.attempts().isSilent(executor, heartbeat.plusSeconds(4));
    Incident.Type type = silent ? Incident.Type.SILENT : Incident.Type.STUCK;
    String reason = silent ? "its heartbeats stopped, and " + late : late;
    spark.executors().report(new Incident(executor, type, reason));
    spark.executors().avoid(executor.id());
  }

  /** Fails once no task has moved for longer than the user will wait. */
  void requireProgress(List<TaskWatch.Attempt> stuck) throws UnfinishedException {
    ExecutorWatch executors = spark.executors();
    if (!sinceProgress.isPast(longestStandstill)) {
      changesAtProgress = executors.changes();
    }
    // A borrowed context may wait for cores for as long as its owner likes, but not on bad hosts.
    boolean troubled = !stuck.isEmpty() || executors.changes() - changesAtProgress > MOST_CHANGES;
    Duration patience =
        troubled ? ObjectUtils.min(cluster.patience(), LONGEST_TROUBLE) : cluster.patience();
    double overdue = sinceProgress.seconds() - (double) longestStandstill.toSeconds();
    if (overdue > (double) patience.toSeconds()) {
      cluster.suggest(Monitor.Remedy.READ_SPARKS_LOG);
      Set<String> hosts = new TreeSet<>(stuck.isEmpty() ? executors.hosts() : Set.of());
      stuck.forEach(attempt -> hosts.add(attempt.executor().host()));
      String where = StringUtils.abbreviate(String.join(", ", hosts), 400);
      throw new UnfinishedException(
          "no task has got anywhere for " + (long) sinceProgress.seconds() + " s, on " + where);
    }
  }
}
