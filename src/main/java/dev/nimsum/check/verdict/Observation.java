package dev.nimsum.check.verdict;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import dev.nimsum.count.Mismatch;
import dev.nimsum.count.Problem;
import dev.nimsum.spark.Incident;
import dev.nimsum.spark.Machine;
import dev.nimsum.store.MayBeAbsent;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Something that was seen in a check. Times are in seconds since the first test began, by a clock
 * that stands still when the driver does.
 */
@JsonPropertyOrder("seen")
public sealed interface Observation {

  /** A hiccup of this length is forgiven, which matters only in a short check. */
  double HICCUP_SECONDS = 0.5;

  /** Names its kind in a recording. */
  @JsonProperty
  default String seen() {
    return StringUtils.uncapitalize(getClass().getSimpleName());
  }

  /** Returns the share of so many seconds that is left after one hiccup. */
  static double leewayOver(double seconds) {
    return 1 - HICCUP_SECONDS / seconds;
  }

  /** Every host that was listed or seen. It replaces any earlier attendance. */
  record Attendance(List<Attendee> hosts) implements Observation {}

  /**
   * {@code absence} says why no executor came, and {@code problem} that this is the host's fault. A
   * {@code control} only works beside those that are judged.
   */
  record Attendee(
      String host,
      @MayBeAbsent @Nullable String listedAs,
      @MayBeAbsent @Nullable String absence,
      @MayBeAbsent @Nullable Problem problem,
      boolean control) {}

  /** An executor is ready for work. */
  record Arrival(Machine machine, int slots, Facts facts) implements Observation {}

  record Event(String test, Incident incident, double at) implements Observation {}

  /**
   * A rate of one part of a host. It replaces an earlier one of that part, unless it is a repeat.
   *
   * @param where says more of the part, for a cause
   * @param seconds how long it was meant to take
   * @param leeway below 1 where it needs more than its test's tolerance
   */
  @RecordBuilder
  record Measurement(
      String test,
      String host,
      Subject subject,
      String where,
      double rate,
      double seconds,
      double leeway,
      boolean repeat,
      @MayBeAbsent @Nullable Uptime uptime)
      implements Observation, ObservationMeasurementBuilder.With {}

  /**
   * The share of so many seconds for which a host's processors ran its tasks.
   *
   * @param atTheEnd the same for the last few of them, or 0 if there were too few
   */
  record Uptime(double share, double seconds, @MayBeAbsent double atTheEnd) {}

  /**
   * How much of a test a host has had. It replaces any earlier one.
   *
   * @param gap why that is too little for a pass, if it is
   * @param byProcessor the rate of each that its tasks were seen on, or 0 if it ran too little
   */
  record Coverage(
      String test,
      String host,
      double seconds,
      long answers,
      List<TestReport.Part> parts,
      @MayBeAbsent @Nullable String gap,
      Map<Integer, Double> byProcessor,
      @MayBeAbsent HostReport.@Nullable Measured measured)
      implements Observation {
    public static Coverage of(
        String test,
        String host,
        double seconds,
        List<TestReport.Part> parts,
        @Nullable String gap) {
      return new Coverage(test, host, seconds, parts.size(), parts, gap, Map.of(), null);
    }
  }

  /** How much some of a host's {@link Counter}s have grown. */
  record Counters(String host, Map<String, Double> growth) implements Observation {}

  /** A host gave a wrong answer. The same one is seen again once it has a rerun. */
  record Wrong(String test, Mismatch mismatch) implements Observation {}

  /** A host could not do what a test asked. */
  record Failure(String test, String host, double at, String cause) implements Observation {}

  /** Data went from one host to another, or failed to. */
  record Transfer(
      String test,
      String from,
      String to,
      double at,
      @MayBeAbsent @Nullable String failure,
      @MayBeAbsent @Nullable Mismatch wrong)
      implements Observation {
    public boolean sound() {
      return failure == null && wrong == null;
    }
  }

  /** What all hosts have done together so far. */
  record Totals(double burnInSeconds, @MayBeAbsent @Nullable Traffic traffic)
      implements Observation {}

  /** Something that the operator should know, about one host or about the whole check. */
  record Note(@MayBeAbsent @Nullable String host, String text) implements Observation {}
}
