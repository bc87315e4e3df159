package dev.nimsum.check.verdict;

import dev.nimsum.base.Figures;
import dev.nimsum.store.MayBeAbsent;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How one host fared in one test. docs/json.md explains each field.
 *
 * @param cause why it did not pass, if it did not
 * @param rate that of the first measurement, which decided the outcome
 * @param seconds the time behind the rate; in a burn-in, for each core
 * @param byProcessor in the order of the host's {@code cpus}
 */
@RecordBuilder
public record TestReport(
    Outcome outcome,
    @MayBeAbsent @Nullable String cause,
    double rate,
    @MayBeAbsent @Nullable Double reference,
    double seconds,
    List<Part> parts,
    List<Rating> measurements,
    List<Double> byProcessor)
    implements TestReportBuilder.With {
  /** Returns the measurements that may be held against peers, a baseline and a floor. */
  public List<Rating> wholeMeasurements() {
    return measurements.stream()
        .filter(rating -> rating.subject.role() == Subject.Role.WHOLE)
        .toList();
  }

  /** Returns the bar that decided the outcome, if the speed was held against any. */
  public Optional<Bar> mark() {
    return measurements.stream().findFirst().map(Rating::bar);
  }

  /** Tells whether its rate is below that bar, though that does not show a fault. */
  public boolean fellShort() {
    return outcome == Outcome.UNJUDGED && mark().filter(bar -> rate < bar.least).isPresent();
  }

  public String outcomeInWords() {
    return fellShort() ? "too slow" : Figures.lowerCase(outcome);
  }

  /** An unjudged host gave right answers, at a speed that could not be held against any other. */
  public enum Outcome {
    PASSED,
    FAILED,
    UNJUDGED,
    UNTESTED
  }

  /** A directory or a heap, and how much of it was tested. */
  public record Part(
      String name,
      long bytes,
      @MayBeAbsent @Nullable Double writeRate,
      @MayBeAbsent @Nullable Double readRate)
      implements Serializable {}

  /** A rate as it was judged, with the bar that it came nearest to, or fell furthest below. */
  public record Rating(
      Subject subject, double rate, @MayBeAbsent @Nullable Bar bar, boolean failed) {}

  /** What a rate was held against, who set that, and the least that passes. */
  public record Bar(String against, double reference, double least) {
    /** Returns the share of the reference that passes. */
    public double leastShare() {
      return least / reference;
    }
  }
}
