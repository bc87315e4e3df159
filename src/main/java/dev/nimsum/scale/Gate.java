package dev.nimsum.scale;

import static dev.nimsum.base.Figures.percent;
import static java.util.Objects.requireNonNull;

import dev.nimsum.store.Verdict;
import java.util.List;

/**
 * Whether a sweep is slower than another by more than a limit.
 *
 * @param low the least that the slowdown may be, as a share of the first sweep's time
 */
public record Gate(Finding finding, double slowdown, double low, double high, String advice) {

  /** What the measurements show. */
  public enum Finding {
    NOT_SLOWER,
    OPEN,
    SLOWER
  }

  /**
   * A machine's speed moves by this much from one sweep to the next, which no sweep's own trials
   * show. docs/scaling.md has the measurements.
   */
  private static final double DRIFT = 0.04;

  /**
   * Takes all points together. They share the machine's drift, so more of them do not lessen it.
   */
  public static Gate of(Sweep first, Sweep other, double limit) {
    List<Difference> points = Difference.between(first, other);
    if (first.verdict() != Verdict.VERIFIED
        || other.verdict() != Verdict.VERIFIED
        || points.isEmpty()
        || points.stream().anyMatch(one -> one.error() == null)) {
      return new Gate(
          Finding.OPEN,
          0,
          -1,
          Double.MAX_VALUE,
          "it takes two verified sweeps with a point in common, and two trials of each");
    }
    double gap = points.stream().mapToDouble(one -> -Math.log(one.ratio())).average().orElseThrow();
    double noise =
        Math.sqrt(
                points.stream().mapToDouble(one -> Math.pow(requireNonNull(one.error()), 2)).sum())
            / points.size();
    double error = Math.hypot(noise, DRIFT);
    double margin = gap - Math.log1p(limit);
    Finding finding =
        margin > error ? Finding.SLOWER : margin < -error ? Finding.NOT_SLOWER : Finding.OPEN;
    String advice =
        Math.abs(margin) > DRIFT
            ? "about %.0f times as many trials would settle it"
                .formatted(Math.ceil(noise * noise / (margin * margin - DRIFT * DRIFT)))
            : "more trials cannot settle it, since a machine drifts by %s between sweeps; a limit of %s would pass"
                .formatted(percent(DRIFT), percent(Math.expm1(gap + error) + 0.005));
    return new Gate(
        finding,
        Math.expm1(gap),
        Math.expm1(gap - error),
        Math.expm1(gap + error),
        finding == Finding.OPEN ? advice : "");
  }

  public String describe() {
    String measured =
        high == Double.MAX_VALUE
            ? ""
            : "; it takes %+.1f%% time (%+.1f%% to %+.1f%%)"
                .formatted(100 * slowdown, 100 * low, 100 * high);
    return switch (finding) {
      case SLOWER -> "SLOWER than the limit" + measured;
      case NOT_SLOWER -> "within the limit" + measured;
      case OPEN -> "OPEN" + measured + "; " + advice;
    };
  }
}
