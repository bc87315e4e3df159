package dev.nimsum.check.record;

import dev.nimsum.check.record.TestReport.Outcome;
import dev.nimsum.result.Problem;
import dev.nimsum.storage.MayBeAbsent;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one host. docs/check.md explains each field.
 *
 * @param host as Spark names it, or as the list does if it never came
 * @param reference the rate that it was held against, if any
 */
public record HostReport(
    String host,
    @MayBeAbsent @Nullable String listedAs,
    List<Problem> problems,
    List<String> causes,
    int cores,
    List<Integer> cpus,
    double rate,
    @MayBeAbsent @Nullable Double reference,
    @MayBeAbsent @Nullable Measured measured,
    @MayBeAbsent Map<String, TestReport> tests,
    @MayBeAbsent @Nullable Facts facts) {

  /** A file without tests has what its rate says of the one test that it speaks of. */
  public HostReport {
    if (tests == null) {
      Outcome outcome =
          measured == null
              ? Outcome.UNTESTED
              : !problems.isEmpty()
                  ? Outcome.FAILED
                  : reference == null ? Outcome.UNJUDGED : Outcome.PASSED;
      tests =
          Map.of(
              FIRST_TEST,
              new TestReport(
                  outcome,
                  causes.isEmpty() ? null : causes.get(0),
                  rate,
                  reference,
                  measured == null ? 0 : measured.secondsPerCore,
                  List.of()));
    }
  }

  /** The test that {@code rate}, {@code reference} and {@code measured} speak of. */
  public static final String FIRST_TEST = "integer";

  /** What stands behind a rate, warm-up aside. The shares are of the tasks' time. */
  public record Measured(
      String cpu,
      String kernel,
      long tasks,
      double secondsPerCore,
      double cpuShare,
      double gcShare,
      List<Double> timeline) {}

  /** Returns how many tasks shared each processor: a scheduler may hand out more than there are. */
  public static double crowding(int cores, int processorsSeen, @Nullable Facts facts) {
    return facts == null
        ? 1
        : Math.max(1, cores / (double) Math.max(processorsSeen, facts.processors()));
  }

  public boolean fit() {
    return problems.isEmpty();
  }

  /** Returns Spark's name for it, and the list's if that is another. */
  public String label() {
    return listedAs == null || listedAs.equalsIgnoreCase(host)
        ? host
        : host + " (" + listedAs + ")";
  }
}
