package dev.nimsum.count;

import static java.math.BigInteger.ZERO;

import dev.nimsum.spark.Cost;
import dev.nimsum.spark.Executor;
import dev.nimsum.spark.Incident;
import dev.nimsum.spark.Machine;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Running totals for an executor, and what went wrong there. */
final class ExecutorTotals {
  private final Troubles troubles = new Troubles();
  private @Nullable Machine machine;

  private long tasks;

  private BigInteger tested = ZERO;
  private double seconds;
  private double cpuSeconds;
  private long firstGcMillis;
  private long lastGcMillis;

  void add(Tally tally, boolean right) {
    Cost cost = tally.cost();
    if (tasks++ == 0) {
      machine = tally.machine();
      firstGcMillis = cost.gcMillisBefore();
    }
    if (!right) {
      troubles.addWrongAnswer(cost.cpus());
    }
    lastGcMillis = Math.max(lastGcMillis, cost.gcMillisAfter());
    tested = tested.add(tally.answer().counted().tested());
    seconds += cost.seconds();
    cpuSeconds += cost.cpuSeconds();
  }

  void add(Incident incident) {
    troubles.add(incident);
  }

  /** Returns the problems that need no comparison with others, each with its cause. */
  Map<Problem, String> problems() {
    Map<Problem, String> problems = troubles.problems(tasks);
    if (machine != null) {
      machine.warning().ifPresent(cause -> problems.put(Problem.FALLBACK, cause));
    }
    return problems;
  }

  @Nullable Machine machine() {
    return machine;
  }

  long tasks() {
    return tasks;
  }

  double seconds() {
    return seconds;
  }

  double rate() {
    return seconds > 0 ? tested.doubleValue() / seconds : 0;
  }

  ExecutorReport report(Executor executor, Map<Problem, String> problems) {
    return new ExecutorReport(
        executor.id(),
        executor.host(),
        machine == null ? null : machine.kernel(),
        tasks,
        tested,
        rate(),
        seconds,
        cpuSeconds,
        (lastGcMillis - firstGcMillis) / 1e3,
        troubles.countOf(Incident.Type.TASK_FAILED) + troubles.countOf(Incident.Type.TASK_LOST),
        troubles.wrongAnswers(),
        List.copyOf(problems.keySet()),
        List.copyOf(problems.values()));
  }
}
