package dev.nimsum.check.verdict;

import static dev.nimsum.base.Figures.duration;

import dev.nimsum.count.Troubles;
import dev.nimsum.spark.Executor;
import dev.nimsum.spark.Incident;
import dev.nimsum.spark.Machine;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What has been seen of one host. */
final class HostEvidence {
  /** Garbage collection and a busy driver explain a silence of two tasks and this much more. */
  private static final double LONGEST_SILENCE = 8;

  /** An executor that is there, and its last answer by both clocks. */
  private record Presence(int slots, double at, double answeringSeconds) {}

  final Troubles troubles = new Troubles();

  /** The tests that were running when the troubles came. */
  final Set<String> troubledTests = new HashSet<>();

  final SortedSet<Integer> cpus = new TreeSet<>();
  @Nullable Machine machine;
  @Nullable Facts facts;
  @Nullable String letGo;
  int cores;

  private final Map<String, Presence> executors = new HashMap<>();
  private final Map<String, TestEvidence> tests = new HashMap<>();
  private double offeredCoreSeconds;
  private double runningSeconds;

  TestEvidence test(String name) {
    return tests.computeIfAbsent(name, unused -> new TestEvidence());
  }

  void add(Observation.Arrival arrival, double answeringSeconds) {
    machine = arrival.machine();
    facts = arrival.facts();
    executors.put(
        machine.executor(), new Presence(arrival.slots(), arrival.since(), answeringSeconds));
    cores = Math.max(cores, executors.values().stream().mapToInt(Presence::slots).sum());
  }

  void add(Observation.Event event, String test) {
    Incident incident = event.incident();
    String reason = "%s (%s)".formatted(incident.reason(), moment(event.at()));
    troubles.add(new Incident(incident.executor(), incident.type(), reason));
    incident.news().ifPresent(news -> troubledTests.add(test));
    if (incident.isDeparture()) {
      executors.remove(incident.executor().id());
    }
    if (incident.type() == Incident.Type.LET_GO) {
      letGo = reason;
    }
  }

  /** Accounts for an executor's time since its last answer in the burn-in. */
  void addAnswer(Observation.Sample sample, double answeringSeconds, double taskSeconds) {
    cpus.addAll(sample.cost().cpus());
    Presence last = executors.get(sample.executor());
    if (last == null) {
      return;
    }
    executors.put(sample.executor(), new Presence(last.slots, sample.at(), answeringSeconds));
    offeredCoreSeconds += last.slots * (sample.at() - last.at);
    runningSeconds += sample.cost().cpuSeconds() + sample.busySeconds() - sample.cost().seconds();
    double silence = answeringSeconds - last.answeringSeconds;
    if (silence > LONGEST_SILENCE + 2 * taskSeconds) {
      add(
          new Observation.Event(
              new Incident(
                  new Executor(sample.executor(), sample.host(), last.slots),
                  Incident.Type.STUCK,
                  "it gave no answer for " + duration(silence) + " while others did"),
              last.at),
          sample.test());
    }
  }

  double crowding() {
    return HostReport.crowding(cores, cpus.size(), facts);
  }

  /** Returns the share of the burn-in for which its processors ran the tests. */
  double runningShare() {
    return offeredCoreSeconds > 0
        ? Math.min(1, crowding() * runningSeconds / offeredCoreSeconds)
        : 1;
  }

  double burnInSeconds() {
    return offeredCoreSeconds / Math.max(1, cores);
  }

  static String moment(double at) {
    return at > 0 ? duration(at) + " into the check" : "before the first test";
  }
}
