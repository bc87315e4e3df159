package dev.nimsum.scale;

import dev.nimsum.base.Figures;
import dev.nimsum.stats.Finding;
import dev.nimsum.stats.Interval;
import dev.nimsum.store.Verdict;
import java.util.Comparator;
import java.util.List;

/**
 * Whether a sweep is slower than another by more than a limit. The figures are those of the point
 * that decided it.
 *
 * @param low the least that the slowdown may be, as a share of the first sweep's time
 */
public record Gate(Finding finding, double slowdown, double low, double high, String advice) {

  /** It fails if one point is shown to be slower, and passes if every point is shown not to be. */
  public static Gate of(Sweep first, Sweep other, double limit) {
    if (first.verdict() == Verdict.MISMATCH || other.verdict() == Verdict.MISMATCH) {
      return withoutFigures(Finding.MISMATCH, "a count was wrong");
    }
    List<Contrast> common =
        Contrast.between(first, other).stream()
            .filter(pair -> pair.first().point().cores() == pair.other().point().cores())
            .toList();
    if (common.isEmpty()) {
      return withoutFigures(Finding.OPEN, "the sweeps have no point in common on equal cores");
    }
    // Each point is a chance of a false alarm, so they share the risk.
    double confidence = 1 - 0.05 / common.size();
    Gate worst =
        common.stream()
            .map(point -> at(point, confidence, limit))
            .max(Comparator.comparing(Gate::finding).thenComparingDouble(Gate::high))
            .orElseThrow();
    if (worst.finding != Finding.NOT_SLOWER) {
      return worst;
    }
    if (first.verdict() != Verdict.VERIFIED || other.verdict() != Verdict.VERIFIED) {
      return worst.leftOpen("a sweep is unfinished; continue it");
    }
    return common.size() < first.points().size()
        ? worst.leftOpen("it lacks points that the first sweep has")
        : worst;
  }

  private static Gate at(Contrast point, double confidence, double limit) {
    Interval time = point.ratio(confidence);
    Finding finding = Finding.of(time, limit);
    String where = "that is at " + point.other().point().setting().describe();
    String doubt =
        "; noise and drift between the sweeps leave it open, and 'compare' cancels those";
    String advice = finding == Finding.OPEN ? where + doubt : where;
    return new Gate(finding, time.estimate() - 1, time.low() - 1, time.high() - 1, advice);
  }

  private static Gate withoutFigures(Finding finding, String why) {
    return new Gate(finding, 0, -1, Double.MAX_VALUE, why);
  }

  private Gate leftOpen(String why) {
    return new Gate(Finding.OPEN, slowdown, low, high, why);
  }

  public String describe() {
    String verdict =
        switch (finding) {
          case SLOWER -> "SLOWER than the limit";
          case NOT_SLOWER -> "within the limit at every point";
          case OPEN -> "OPEN";
          case MISMATCH -> "MISMATCH";
        };
    String worst = "; at worst it takes %+.1f%% time (%+.1f%% to %+.1f%%)";
    String measured =
        high == Double.MAX_VALUE
            ? ""
            : Figures.format(worst, 100 * slowdown, 100 * low, 100 * high);
    return verdict + measured + "; " + advice;
  }
}
