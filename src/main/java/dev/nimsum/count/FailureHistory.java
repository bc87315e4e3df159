package dev.nimsum.count;

import dev.nimsum.spark.Incident;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What went wrong on an executor or a host, and needs no comparison with others to tell. */
public final class FailureHistory {
  /** How often something happened, and why the first time. */
  private record Times(long count, String reason) {}

  private final Map<Incident.Type, Times> incidents = new EnumMap<>(Incident.Type.class);
  private final SortedSet<Integer> sharedProcessors = new TreeSet<>();
  private boolean processorsKnown;
  private long wrongAnswers;

  public void add(Incident incident) {
    Times before = incidents.getOrDefault(incident.type(), new Times(0, incident.reason()));
    incidents.put(incident.type(), new Times(before.count + 1, before.reason));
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
    if (wrongAnswers > 0) {
      String verb = wrongAnswers == 1 ? "was" : "were";
      problems.put(
          Problem.WRONG,
          "%d of its %d answers %s wrong%s"
              .formatted(wrongAnswers, Math.max(wrongAnswers, answers), verb, suspects()));
    }
    for (Map.Entry<Incident.Type, Times> kind : incidents.entrySet()) {
      Problem problem = problemOf(kind.getKey());
      if (problem != null) {
        problems.merge(problem, causeOf(kind.getKey(), kind.getValue()), (a, b) -> a + "; " + b);
      }
    }
    return problems;
  }

  private static @Nullable Problem problemOf(Incident.Type type) {
    return switch (type) {
      case LOST, ENDED, SILENT, NEVER_REGISTERED -> Problem.LOST;
      case TASK_FAILED, EXCLUDED -> Problem.FAILING;
      case STUCK -> Problem.STUCK;
      case CAME, LET_GO, TASK_LOST -> null;
    };
  }

  private static String causeOf(Incident.Type type, Times times) {
    boolean once = times.count == 1;
    String what =
        switch (type) {
          case LOST, ENDED ->
              once ? "an executor was lost: " : times.count + " executors were lost: ";
          case NEVER_REGISTERED ->
              (once ? "an executor" : times.count + " executors") + " died before registering: ";
          case TASK_FAILED -> (once ? "a task" : times.count + " tasks") + " failed: ";
          default -> "";
        };
    return what + times.reason;
  }

  private String suspects() {
    if (sharedProcessors.isEmpty()) {
      return processorsKnown ? ", with no processor in common" : "";
    }
    return (wrongAnswers == 1 ? ", on " : ", and they share ")
        + Mismatch.nameProcessors(sharedProcessors);
  }
}
