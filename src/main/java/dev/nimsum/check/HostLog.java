package dev.nimsum.check;

import dev.nimsum.audit.TrackRecord;
import dev.nimsum.executor.Executor;
import dev.nimsum.executor.Incident;
import dev.nimsum.result.Machine;
import dev.nimsum.result.Problem;
import dev.nimsum.task.BurnTask;
import dev.nimsum.task.Tally;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.math3.util.Precision;
import org.jspecify.annotations.Nullable;

/** What one host has done in a check. Its size does not grow with time. */
final class HostLog {
  private static final int MOST_POINTS = 60;

  /** An executor's tasks are warm-up until this long after its first answer. */
  private static final double WARM_UP_SECONDS = 1;

  /** The JIT does not explain a task that takes longer. */
  private static final double LONGEST_WARM_UP_SECONDS = 5;

  /** A well compiled kernel allocates a tenth of this at most. */
  private static final double MOST_BYTES_FOR_A_NUMBER = 0.01;

  private static final class Sums {
    long tasks;
    double work;
    double seconds;
    double cpuSeconds;
    double gcSeconds;
    double allocatedBytes;

    void add(BurnTask.Lap lap) {
      tasks++;
      allocatedBytes += lap.sum(Tally.Cost::allocatedBytes);
      work += lap.work();
      seconds += lap.sum(Tally.Cost::seconds);
      cpuSeconds += lap.sum(Tally.Cost::cpuSeconds);
      gcSeconds += lap.sum(cost -> cost.gcMillisAfter() - cost.gcMillisBefore()) / 1e3;
    }

    double per(double amount) {
      return seconds > 0 ? Precision.round(amount / seconds, 3) : 0;
    }
  }

  private final String host;
  private final double duration;
  private final TrackRecord record = new TrackRecord();
  private final Map<String, Double> firstAnswerAt = new HashMap<>();
  private final Map<String, Double> untriedSince = new HashMap<>();
  private final Sums all = new Sums();
  private final Sums warm = new Sums();
  private final Sums[] timeline;
  private int cores;
  private int mostCores;

  HostLog(String host, Duration duration) {
    this.host = host;
    this.duration = (double) duration.toSeconds();
    timeline =
        Stream.generate(Sums::new)
            .limit(Math.min(MOST_POINTS, duration.toSeconds()))
            .toArray(Sums[]::new);
  }

  /** Times are in seconds since the burn-in began, and 0 before that. */
  void add(Incident incident, double now) {
    record.add(incident);
    Executor executor = incident.executor();
    if (incident.type() == Incident.Type.CAME) {
      cores += executor.slots();
      mostCores = Math.max(mostCores, cores);
      untriedSince.put(executor.id(), now);
    } else if (incident.isDeparture()) {
      cores -= executor.slots();
      untriedSince.remove(executor.id());
      firstAnswerAt.remove(executor.id());
    }
  }

  void add(Tally tally, boolean right) {
    record.add(tally, right);
  }

  void time(BurnTask.Lap lap, double now) {
    String executor = lap.scan().machine().executor();
    untriedSince.remove(executor);
    all.add(lap);
    double seconds = lap.sum(Tally.Cost::seconds);
    double warmFrom = firstAnswerAt.computeIfAbsent(executor, id -> now) + WARM_UP_SECONDS;
    if (now - seconds >= warmFrom || seconds > LONGEST_WARM_UP_SECONDS) {
      warm.add(lap);
      timeline[(int) Math.min(timeline.length - 1, now / duration * timeline.length)].add(lap);
    }
  }

  @Nullable Machine machine() {
    return record.machine();
  }

  /**
   * On a busy machine the JIT now and then leaves the vectors boxed, for the life of the JVM. That
   * is several times slower and no fault of the host, so it counts as another kernel.
   */
  private String kernelOf(Machine machine) {
    if (machine.vectorBits() == 0) {
      return machine.kernel();
    }
    boolean boxed = warm.allocatedBytes > MOST_BYTES_FOR_A_NUMBER * warm.work;
    return machine.kernel() + " " + machine.vectorBits() + (boxed ? " boxed on " + host : "");
  }

  /** An executor that came by {@code idleIfCameBy} has had its chance to finish a task. */
  HostReport report(double idleIfCameBy) {
    Machine machine = record.machine();
    Sums sums = warm.tasks > 0 ? warm : all;
    HostReport.Measured measured =
        machine == null
            ? null
            : new HostReport.Measured(
                machine.cpu(),
                kernelOf(machine),
                warm.tasks,
                Precision.round(warm.seconds / Math.max(1, mostCores), 1),
                sums.per(sums.cpuSeconds),
                sums.per(sums.gcSeconds),
                Stream.of(timeline)
                    .map(
                        point ->
                            new BigDecimal(point.per(point.work), new MathContext(3)).doubleValue())
                    .toList());
    HostReport report =
        HostReport.of(host, mostCores, record.cpus(), Math.rint(sums.per(sums.work)), measured);
    for (Map.Entry<Problem, String> problem : record.problems().entrySet()) {
      if (problem.getKey() != Problem.FALLBACK) {
        report = report.with(problem.getKey(), problem.getValue());
      }
    }
    return report.fit() && untriedSince.values().stream().anyMatch(since -> since <= idleIfCameBy)
        ? report.with(Problem.IDLE, "an executor was there, and finished no task")
        : report;
  }
}
