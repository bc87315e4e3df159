package dev.nimsum.audit;

import static java.math.BigInteger.ZERO;

import dev.nimsum.executor.Executor;
import dev.nimsum.executor.Incident;
import dev.nimsum.result.ExecutorReport;
import dev.nimsum.result.Machine;
import dev.nimsum.result.Mismatch;
import dev.nimsum.result.Problem;
import dev.nimsum.task.Tally;
import java.math.BigInteger;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Running totals for an executor or a host, and what went wrong there. */
public final class TrackRecord {
  /** How often something happened, and why the first time. */
  private record Times(long count, String reason) {}

  private final Map<Incident.Type, Times> incidents = new EnumMap<>(Incident.Type.class);
  private @Nullable Machine machine;
  private final SortedSet<Integer> cpus = new TreeSet<>();
  private final SortedSet<Integer> sharedByMismatches = new TreeSet<>();
  private long tasks;
  private long mismatches;
  private BigInteger tested = ZERO;
  private double seconds;
  private double cpuSeconds;
  private long firstGcMillis;
  private long lastGcMillis;

  public void add(Tally tally, boolean right) {
    Tally.Cost cost = tally.cost();
    if (tasks++ == 0) {
      machine = tally.machine();
      firstGcMillis = cost.gcMillisBefore();
    }
    cpus.addAll(cost.cpus());
    if (!right) {
      if (mismatches++ == 0) {
        sharedByMismatches.addAll(cost.cpus());
      }
      sharedByMismatches.retainAll(cost.cpus());
    }
    lastGcMillis = Math.max(lastGcMillis, cost.gcMillisAfter());
    tested = tested.add(tally.answer().counted().tested());
    seconds += cost.seconds();
    cpuSeconds += cost.cpuSeconds();
  }

  public void add(Incident incident) {
    incidents.merge(
        incident.type(),
        new Times(1, incident.reason()),
        (was, one) -> new Times(was.count + 1, was.reason));
  }

  /** Returns the problems that need no comparison with others, each with its cause. */
  public Map<Problem, String> problems() {
    Map<Problem, String> problems = new EnumMap<>(Problem.class);
    BiConsumer<Problem, String> add =
        (problem, cause) -> problems.merge(problem, cause, (one, other) -> one + "; " + other);
    if (mismatches > 0) {
      add.accept(
          Problem.WRONG,
          mismatches
              + " of its "
              + tasks
              + " answers "
              + (mismatches == 1 ? "was" : "were")
              + " wrong"
              + suspects());
    }
    incidents.forEach(
        (type, times) -> {
          String executors = times.count == 1 ? "an executor" : times.count + " executors";
          String attempts = times.count == 1 ? "a task" : times.count + " tasks";
          switch (type) {
            case LOST ->
                add.accept(
                    Problem.LOST,
                    executors + (times.count == 1 ? " was" : " were") + " lost: " + times.reason);
            case SILENT -> add.accept(Problem.LOST, times.reason);
            case NEVER_REGISTERED ->
                add.accept(Problem.LOST, executors + " died before registering: " + times.reason);
            case TASK_FAILED -> add.accept(Problem.FAILING, attempts + " failed: " + times.reason);
            case EXCLUDED -> add.accept(Problem.FAILING, times.reason);
            case STUCK -> add.accept(Problem.STUCK, times.reason);
            case CAME, LET_GO, TASK_LOST -> {}
          }
        });
    if (machine != null) {
      machine.warning().ifPresent(cause -> add.accept(Problem.FALLBACK, cause));
    }
    return problems;
  }

  private String suspects() {
    if (cpus.isEmpty()) {
      return "";
    }
    return sharedByMismatches.isEmpty()
        ? ", with no processor in common"
        : (mismatches == 1 ? ", on " : ", and they share ")
            + Mismatch.nameProcessors(sharedByMismatches);
  }

  public List<Integer> cpus() {
    return List.copyOf(cpus);
  }

  public @Nullable Machine machine() {
    return machine;
  }

  public long tasks() {
    return tasks;
  }

  double seconds() {
    return seconds;
  }

  double rate() {
    return seconds > 0 ? tested.doubleValue() / seconds : 0;
  }

  private long countOf(Incident.Type type) {
    return incidents.getOrDefault(type, new Times(0, "")).count;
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
        countOf(Incident.Type.TASK_FAILED) + countOf(Incident.Type.TASK_LOST),
        mismatches,
        List.copyOf(problems.keySet()),
        List.copyOf(problems.values()));
  }
}
