package dev.nimsum.check.verdict;

import dev.nimsum.count.Problem;
import dev.nimsum.store.MayBeAbsent;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one host. docs/json.md explains each field.
 *
 * @param host as Spark names it, or as the list does if it never came
 * @param open why it does not pass, if it has no problem and still does not
 * @param reference the rate that it was held against, if any
 */
public record HostReport(
    String host,
    @MayBeAbsent @Nullable String listedAs,
    List<Problem> problems,
    List<String> causes,
    @MayBeAbsent @Nullable String open,
    int cores,
    List<Integer> cpus,
    double rate,
    @MayBeAbsent @Nullable Double reference,
    @MayBeAbsent @Nullable Measured measured,
    Map<String, TestReport> tests,
    @MayBeAbsent @Nullable Facts facts,
    Map<String, Double> counters) {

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

  /** Returns its report on a test, if it has one. */
  public Stream<TestReport> reportOn(String test) {
    return Stream.ofNullable(tests.get(test));
  }

  public boolean failed(String test) {
    return reportOn(test).anyMatch(report -> report.outcome() == TestReport.Outcome.FAILED);
  }

  /** Returns Spark's name for it, and the list's if that is another. */
  public String label() {
    return listedAs == null || listedAs.equalsIgnoreCase(host)
        ? host
        : host + " (" + listedAs + ")";
  }
}
