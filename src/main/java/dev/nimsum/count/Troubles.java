package dev.nimsum.count;

import dev.nimsum.spark.Incident;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiConsumer;

/** What went wrong on an executor or a host, and needs no comparison with others to tell. */
public final class Troubles {
  /** How often something happened, and why the first time. */
  private record Times(long count, String reason) {}

  private final Map<Incident.Type, Times> incidents = new EnumMap<>(Incident.Type.class);
  private final SortedSet<Integer> sharedProcessors = new TreeSet<>();
  private boolean processorsKnown;
  private long wrongAnswers;

  public void add(Incident incident) {
    incidents.merge(
        incident.type(),
        new Times(1, incident.reason()),
        (was, one) -> new Times(was.count + 1, was.reason));
  }

  public void addWrongAnswer(List<Integer> processors) {
    wrongAnswers++;
    if (!processorsKnown) {
      processorsKnown = sharedProcessors.addAll(processors);
    } else if (!processors.isEmpty()) {
      sharedProcessors.retainAll(processors);
    }
  }

  public long wrongAnswers() {
    return wrongAnswers;
  }

  public long countOf(Incident.Type type) {
    return incidents.getOrDefault(type, new Times(0, "")).count;
  }

  /** Returns each problem with its cause, for one who gave so many answers in all. */
  public Map<Problem, String> problems(long answers) {
    Map<Problem, String> problems = new EnumMap<>(Problem.class);
    BiConsumer<Problem, String> add =
        (problem, cause) -> problems.merge(problem, cause, (one, other) -> one + "; " + other);
    if (wrongAnswers > 0) {
      add.accept(
          Problem.WRONG,
          "%d of its %d answers %s wrong%s"
              .formatted(
                  wrongAnswers,
                  Math.max(wrongAnswers, answers),
                  wrongAnswers == 1 ? "was" : "were",
                  suspects()));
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
    return problems;
  }

  private String suspects() {
    if (sharedProcessors.isEmpty()) {
      return processorsKnown ? ", with no processor in common" : "";
    }
    return (wrongAnswers == 1 ? ", on " : ", and they share ")
        + Mismatch.nameProcessors(sharedProcessors);
  }
}
