package dev.nimsum.check.verdict;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.nimsum.count.Mismatch;
import dev.nimsum.count.Problem;
import dev.nimsum.spark.Cost;
import dev.nimsum.spark.Incident;
import dev.nimsum.spark.Machine;
import dev.nimsum.store.MayBeAbsent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that was seen in a check. Times are in seconds since the first test began, by a clock
 * that stands still when the driver does.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "seen")
@JsonSubTypes({
  @JsonSubTypes.Type(name = "attendance", value = Observation.Attendance.class),
  @JsonSubTypes.Type(name = "arrival", value = Observation.Arrival.class),
  @JsonSubTypes.Type(name = "event", value = Observation.Event.class),
  @JsonSubTypes.Type(name = "phase", value = Observation.Phase.class),
  @JsonSubTypes.Type(name = "sample", value = Observation.Sample.class),
  @JsonSubTypes.Type(name = "wrong", value = Observation.Wrong.class),
  @JsonSubTypes.Type(name = "failure", value = Observation.Failure.class),
  @JsonSubTypes.Type(name = "transfer", value = Observation.Transfer.class),
  @JsonSubTypes.Type(name = "note", value = Observation.Note.class)
})
public sealed interface Observation {

  /** Every host that was listed or seen. It replaces any earlier attendance. */
  record Attendance(List<Attendee> hosts) implements Observation {}

  /**
   * {@code absence} says why no executor came, and {@code problem} that this is the host's fault.
   */
  record Attendee(
      String host,
      @MayBeAbsent @Nullable String listedAs,
      @MayBeAbsent @Nullable String absence,
      @MayBeAbsent @Nullable Problem problem) {}

  /** An executor is ready for work, and has been expected to be {@code since} then. */
  record Arrival(Machine machine, int slots, Facts facts, double since) implements Observation {}

  record Event(Incident incident, double at) implements Observation {}

  /**
   * A test begins, or is returned to. In a burn-in, it is to take {@code seconds} in tasks of
   * {@code taskSeconds}.
   */
  record Phase(String test, double at, double seconds, double taskSeconds) implements Observation {}

  /**
   * An executor has done some work.
   *
   * @param cost that of the work alone
   * @param busySeconds the task's whole time
   * @param repeat whether the host was measured again because it seemed slow
   */
  record Sample(
      String test,
      String host,
      String executor,
      double at,
      double work,
      Cost cost,
      double busySeconds,
      @MayBeAbsent TestReport.@Nullable Part part,
      boolean repeat)
      implements Observation {}

  /** A host gave a wrong answer. The same one is seen again once it has a rerun. */
  record Wrong(String test, Mismatch mismatch) implements Observation {}

  /** A host could not do what a test asked. */
  record Failure(String test, String host, double at, String cause) implements Observation {}

  /** Data went from one host to another, or failed to. Only a transfer without records is timed. */
  record Transfer(
      String test,
      String from,
      String to,
      double at,
      long records,
      long bytes,
      double seconds,
      boolean repeat,
      @MayBeAbsent @Nullable String failure,
      @MayBeAbsent @Nullable Mismatch wrong)
      implements Observation {
    boolean isSound() {
      return failure == null && wrong == null;
    }
  }

  /** Something that the operator should know, about one host or about the whole check. */
  record Note(@MayBeAbsent @Nullable String host, String text) implements Observation {}
}
