package dev.nimsum.count;

import static dev.nimsum.base.Figures.percent;
import static java.math.BigInteger.ZERO;
import static java.util.Comparator.comparing;

import dev.nimsum.base.Figures;
import dev.nimsum.spark.Cost;
import dev.nimsum.spark.Executor;
import dev.nimsum.spark.Incident;
import dev.nimsum.spark.Machine;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What each executor has done in a count, and what went wrong there. */
final class ExecutorStats {
  /** An executor is slow below this share of its peers' median rate. */
  private static final double SLOW = 0.7;

  /** With less work behind it, a rate is mostly noise. */
  private static final double JUDGED_AFTER_SECONDS = 1;

  private final Map<String, Row> rows = new HashMap<>();

  void add(PartitionResult result, boolean right) {
    Machine machine = result.machine();
    rowOf(machine.executor(), new Executor(machine.executor(), machine.host(), 0))
        .add(result, right);
  }

  void add(Incident incident) {
    Executor executor = incident.executor();
    // A crash loop gets one row, not one for each launch.
    boolean crashLoop =
        incident.type() == Incident.Type.NEVER_REGISTERED
            || (incident.type() == Incident.Type.ENDED && executor.slots() == 0);
    rowOf(crashLoop ? "@" + executor.host() : executor.id(), executor).failures.add(incident);
  }

  private Row rowOf(String key, Executor executor) {
    return rows.computeIfAbsent(key, unused -> new Row(executor));
  }

  List<Machine> machines() {
    return rows.values().stream().map(row -> row.machine).filter(Objects::nonNull).toList();
  }

  /** Returns a report for each executor, and for those that were launched and never came. */
  List<ExecutorReport> reports(List<Executor> launching) {
    double peersRate = peersRate();
    List<ExecutorReport> reports = new ArrayList<>();
    rows.values().forEach(row -> reports.add(row.report(row.problems(peersRate))));
    for (Executor executor : launching) {
      reports.add(
          new Row(executor).report(Map.of(Problem.IDLE, "it was launched, but never registered")));
    }
    reports.sort(
        comparing((ExecutorReport report) -> report.id().length())
            .thenComparing(ExecutorReport::id));
    return reports;
  }

  /** Only a rate in the lower half can be slow, so this is the median without the lowest. */
  private double peersRate() {
    return Figures.median(
        rows.values().stream().filter(Row::isJudged).mapToDouble(Row::rate).sorted().skip(1));
  }

  /** One executor's running totals. */
  private static final class Row {
    final Executor executor;
    final FailureHistory failures = new FailureHistory();
    @Nullable Machine machine;
    long tasks;
    BigInteger tested = ZERO;
    double seconds;
    double cpuSeconds;
    long firstGcMillis;
    long lastGcMillis;

    Row(Executor executor) {
      this.executor = executor;
    }

    void add(PartitionResult result, boolean right) {
      Cost cost = result.cost();
      if (tasks++ == 0) {
        machine = result.machine();
        firstGcMillis = cost.gcMillisBefore();
      }
      if (!right) {
        failures.addWrongAnswer(cost.cpus());
      }
      lastGcMillis = Math.max(lastGcMillis, cost.gcMillisAfter());
      tested = tested.add(result.answer().counted().tested());
      seconds += cost.seconds();
      cpuSeconds += cost.cpuSeconds();
    }

    boolean isJudged() {
      return seconds >= JUDGED_AFTER_SECONDS;
    }

    double rate() {
      return seconds > 0 ? tested.doubleValue() / seconds : 0;
    }

    /** Returns each problem with its cause. */
    Map<Problem, String> problems(double peersRate) {
      Map<Problem, String> problems = failures.problems(tasks);
      if (machine != null) {
        machine.warning().ifPresent(cause -> problems.put(Problem.FALLBACK, cause));
      }
      if (tasks == 0 && problems.isEmpty()) {
        problems.put(Problem.IDLE, "it finished no task");
      }
      if (isJudged() && rate() < SLOW * peersRate) {
        problems.put(
            Problem.SLOW, "it ran at " + percent(rate() / peersRate) + " of its peers' rate");
      }
      return problems;
    }

    ExecutorReport report(Map<Problem, String> problems) {
      long failedAttempts =
          failures.countOf(Incident.Type.TASK_FAILED) + failures.countOf(Incident.Type.TASK_LOST);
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
          failedAttempts,
          failures.wrongAnswers(),
          List.copyOf(problems.keySet()),
          List.copyOf(problems.values()));
    }
  }
}
