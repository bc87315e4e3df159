package dev.nimsum.count;

import static java.util.Comparator.comparing;

import dev.nimsum.spark.Executor;
import dev.nimsum.spark.Incident;
import dev.nimsum.spark.Machine;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** A count's record of every executor that was seen. */
public final class ExecutorStats {
  /** An executor is slow below this share of its peers' median rate. */
  private static final double SLOW = 0.7;

  /** With less work behind it, a rate is mostly noise. */
  private static final double JUDGED_AFTER_SECONDS = 1;

  private record Row(Executor executor, ExecutorTotals record) {}

  private final Map<String, Row> rows = new HashMap<>();

  public void add(Tally tally, boolean right) {
    Machine machine = tally.machine();
    recordOf(machine.executor(), new Executor(machine.executor(), machine.host(), 0))
        .add(tally, right);
  }

  public void add(Incident incident) {
    Executor executor = incident.executor();
    // A crash loop gets one row, not one for each launch.
    boolean loop = incident.type() == Incident.Type.NEVER_REGISTERED;
    recordOf(loop ? "@" + executor.host() : executor.id(), executor).add(incident);
  }

  private ExecutorTotals recordOf(String key, Executor executor) {
    return rows.computeIfAbsent(key, unused -> new Row(executor, new ExecutorTotals())).record;
  }

  public List<Machine> machines() {
    return rows.values().stream()
        .map(row -> row.record.machine())
        .filter(Objects::nonNull)
        .toList();
  }

  /** Returns a row for each executor, and for those that were launched and never came. */
  public List<ExecutorReport> reports(List<Executor> launching) {
    double[] rates =
        rows.values().stream()
            .map(Row::record)
            .filter(record -> record.seconds() >= JUDGED_AFTER_SECONDS)
            .mapToDouble(ExecutorTotals::rate)
            .sorted()
            .toArray();
    Map<Problem, String> absent = Map.of(Problem.IDLE, "it was launched, but never registered");
    return Stream.concat(
            rows.values().stream()
                .map(row -> row.record.report(row.executor, problems(row.record, rates))),
            launching.stream().map(executor -> new ExecutorTotals().report(executor, absent)))
        .sorted(comparing((ExecutorReport e) -> e.id().length()).thenComparing(ExecutorReport::id))
        .toList();
  }

  private static Map<Problem, String> problems(ExecutorTotals record, double[] rates) {
    Map<Problem, String> problems = record.problems();
    if (record.tasks() == 0 && problems.isEmpty()) {
      problems.put(Problem.IDLE, "it finished no task");
    }
    if (record.seconds() >= JUDGED_AFTER_SECONDS && rates.length > 1) {
      // Only a rate in the lower half can be slow, and without it the median is the same for all.
      double peers = (rates[rates.length / 2] + rates[(rates.length + 1) / 2]) / 2;
      if (record.rate() < SLOW * peers) {
        problems.put(
            Problem.SLOW,
            "it ran at " + Math.round(100 * record.rate() / peers) + "% of its peers' rate");
      }
    }
    return problems;
  }
}
