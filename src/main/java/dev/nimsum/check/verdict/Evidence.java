package dev.nimsum.check.verdict;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.nimsum.count.Findings;
import dev.nimsum.count.Mismatch;
import dev.nimsum.spark.Machine;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Sums up observations as they come. Its size follows the hosts, and not the time. */
public final class Evidence implements Consumer<Observation> {
  private final Map<String, HostEvidence> hosts = new TreeMap<>();
  final Map<String, Observation.Phase> phases = new HashMap<>();
  final LinkEvidence links = new LinkEvidence();
  final Findings wrongAnswers = new Findings();

  /** The hosts that each note is about. */
  final Map<String, SortedSet<String>> notes = new LinkedHashMap<>();

  List<Observation.Attendee> attendees = List.of();
  double burnInSeconds;
  private Observation.Phase phase = new Observation.Phase("", 0, 0, 0);

  /** The time during which answers kept coming from anyone: the control for a host's silence. */
  private double answeringSeconds;

  @Override
  public void accept(Observation seen) {
    if (seen instanceof Observation.Sample sample) {
      // Hosts are a control for each other's time only while all of them work.
      if (!sample.repeat() && phases.getOrDefault(sample.test(), phase).seconds() > 0) {
        answeringSeconds +=
            Math.min(Math.max(0, sample.at() - burnInSeconds), 2 * phase.taskSeconds());
        burnInSeconds = Math.max(burnInSeconds, sample.at());
        host(sample.host()).addAnswer(sample, answeringSeconds, phase.taskSeconds());
      }
      host(sample.host())
          .test(sample.test())
          .add(sample, phases.getOrDefault(sample.test(), phase));
    } else if (seen instanceof Observation.Arrival arrival) {
      host(arrival.machine().host()).add(arrival, answeringSeconds);
    } else if (seen instanceof Observation.Event event) {
      host(event.incident().executor().host()).add(event, phase.test());
    } else if (seen instanceof Observation.Wrong wrong) {
      add(wrong);
    } else if (seen instanceof Observation.Failure failure) {
      host(failure.host()).test(failure.test()).add(failure);
    } else if (seen instanceof Observation.Transfer transfer) {
      links.add(transfer);
    } else if (seen instanceof Observation.Phase next) {
      phase = next;
      phases.putIfAbsent(next.test(), next);
    } else if (seen instanceof Observation.Note note) {
      notes
          .computeIfAbsent(note.text(), text -> new TreeSet<>())
          .addAll(Stream.ofNullable(note.host()).toList());
    } else if (seen instanceof Observation.Attendance attendance) {
      attendees = attendance.hosts();
    }
  }

  private void add(Observation.Wrong wrong) {
    Mismatch mismatch = wrong.mismatch();
    if (mismatch.rerun() != null) {
      wrongAnswers.addRerun(mismatch);
    } else {
      wrongAnswers.add(mismatch);
      host(requireNonNull(mismatch.host()))
          .test(wrong.test())
          .troubles
          .addWrongAnswer(requireNonNullElse(mismatch.cpus(), List.of()));
    }
  }

  HostEvidence host(String name) {
    return hosts.computeIfAbsent(name, unused -> new HostEvidence());
  }

  public List<Machine> machines() {
    return hosts.values().stream().map(host -> host.machine).filter(Objects::nonNull).toList();
  }

  public boolean hasWrongAnswer() {
    return wrongAnswers.count() > 0;
  }
}
