package dev.nimsum.check.verdict;

import static dev.nimsum.base.Figures.duration;

import dev.nimsum.check.verdict.Observation.Measurement;
import dev.nimsum.count.FailureHistory;
import dev.nimsum.spark.Incident;
import dev.nimsum.spark.Machine;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What has been seen of one host. */
final class HostEvidence {

  /** What has been seen of it in one test. */
  static final class TestEvidence {
    /** A dip of a few seconds cannot account for a measurement of this length. */
    private static final double STANDS_ALONE_SECONDS = 8;

    final FailureHistory history = new FailureHistory();
    final Map<String, Double> failures = new LinkedHashMap<>();
    final Map<String, Measurement> byPart = new TreeMap<>();
    private final Set<String> repeated = new HashSet<>();
    Observation.@Nullable Coverage coverage;

    /** A repeat can outweigh only evidence that is no longer than itself. */
    void add(Measurement next) {
      String part = next.subject().part();
      Measurement was = byPart.getOrDefault(part, next);
      boolean outweighs = next.seconds() >= was.seconds() && next.rate() > was.rate();
      byPart.put(part, !next.repeat() || outweighs ? next : was);
      if (next.repeat()) {
        repeated.add(part);
      }
    }

    boolean isConfirmed(Measurement one) {
      return one.seconds() >= STANDS_ALONE_SECONDS || repeated.contains(one.subject().part());
    }
  }

  final FailureHistory history = new FailureHistory();

  /** The tests that were running when the history came. */
  final Set<String> troubledTests = new HashSet<>();

  final Map<String, Double> counters = new TreeMap<>();
  @Nullable Machine machine;
  @Nullable Facts facts;
  @Nullable String letGo;
  int cores;
  private final Map<String, Integer> slotsByExecutor = new HashMap<>();
  private final Map<String, TestEvidence> tests = new HashMap<>();

  TestEvidence test(String name) {
    return tests.computeIfAbsent(name, unused -> new TestEvidence());
  }

  void add(Observation.Arrival arrival) {
    machine = arrival.machine();
    facts = arrival.facts();
    slotsByExecutor.put(machine.executor(), arrival.slots());
    cores = Math.max(cores, slotsByExecutor.values().stream().mapToInt(slots -> slots).sum());
  }

  void add(Observation.Event event) {
    Incident incident = event.incident();
    String reason = withMoment(incident.reason(), event.at());
    if (incident.isDeparture()) {
      slotsByExecutor.remove(incident.executor().id());
    }
    if (incident.type() == Incident.Type.LET_GO || incident.type() == Incident.Type.ENDED) {
      letGo = reason;
    } else {
      history.add(new Incident(incident.executor(), incident.type(), reason));
      incident.news().ifPresent(news -> troubledTests.add(event.test()));
    }
  }

  /** Returns the processors that its tasks were seen on. */
  List<Integer> cpus() {
    return tests.values().stream()
        .flatMap(test -> Stream.ofNullable(test.coverage))
        .flatMap(one -> one.byProcessor().keySet().stream())
        .distinct()
        .sorted()
        .toList();
  }

  boolean gaveWrongAnswers() {
    return tests.values().stream().anyMatch(test -> test.history.wrongAnswers() > 0);
  }

  double crowding(int tasks) {
    return HostReport.crowding(tasks, cpus().size(), facts);
  }

  double growthOf(Counter counter) {
    return counters.getOrDefault(counter.key(), 0.0);
  }

  static String withMoment(@Nullable String what, double at) {
    return what + (at > 0 ? " (" + duration(at) + " into the check)" : " (before the first test)");
  }
}
