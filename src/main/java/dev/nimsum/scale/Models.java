package dev.nimsum.scale;

import dev.nimsum.store.MayBeAbsent;
import java.util.List;
import org.apache.commons.math3.stat.regression.SimpleRegression;
import org.jspecify.annotations.Nullable;

/** The laws fitted to a sweep, null where it has too few points, and what they forecast. */
public record Models(
    @MayBeAbsent @Nullable Law amdahl,
    @MayBeAbsent @Nullable Law usl,
    @MayBeAbsent @Nullable Granularity granularity,
    List<Forecast> forecasts) {
  private static final List<Integer> EXPONENT_STEPS = List.of(1, 2, 3, 6, 10);
  private static final List<Integer> CORE_FACTORS = List.of(1, 2, 8);

  /** What a forecast assumes of the cores. */
  public enum Basis {
    /** As many as were measured. */
    MEASURED,
    /** More, with no loss: a best case. */
    IDEAL,
    AMDAHL,
    USL
  }

  /** An extrapolation: nothing in it was measured. */
  public record Forecast(int exponent, int cores, double seconds, double coreHours, Basis basis) {}

  static Models of(SweepRequest request, List<Point> points) {
    if (request.mode() == Mode.PARTITIONS) {
      return new Models(null, null, Granularity.of(points), List.of());
    }
    List<Law.Observation> seen =
        request.mode() == Mode.EXPONENT
            ? List.of()
            : points.stream().map(p -> new Law.Observation(p.concurrency(), p.rate())).toList();
    Models laws = new Models(Law.amdahl(seen), Law.usl(seen), null, List.of());
    if (points.isEmpty() || points.get(points.size() - 1).flags().contains(Caveat.TOO_SHORT)) {
      return laws;
    }
    return new Models(laws.amdahl, laws.usl, null, laws.forecast(request, points));
  }

  private List<Forecast> forecast(SweepRequest request, List<Point> points) {
    Point last = points.get(points.size() - 1);
    int measured = measuredExponent(request, last);
    return EXPONENT_STEPS.stream()
        .flatMap(
            step ->
                CORE_FACTORS.stream()
                    .map(
                        factor ->
                            forecast(
                                request, points, measured + step, last.concurrency() * factor)))
        .toList();
  }

  /** In a weak sweep the point's own exponent is only one core's share. */
  private static int measuredExponent(SweepRequest request, Point point) {
    return request.rangeOf(new Setting(point.cores(), point.exponent())).to().bitLength() - 1;
  }

  /** Extrapolates from the largest point. */
  Forecast forecast(SweepRequest request, List<Point> points, int exponent, int cores) {
    Point last = points.get(points.size() - 1);
    double overhead = request.mode() == Mode.EXPONENT ? overhead(points, last) : 0;
    double rate = last.work().doubleValue() / (last.medianSeconds() - overhead);
    Law law = usl != null ? usl : amdahl != null ? amdahl : new Law(1, 0, 0);
    Basis basis = usl != null ? Basis.USL : amdahl != null ? Basis.AMDAHL : Basis.IDEAL;
    double gain = law.rate(cores) / law.rate(last.concurrency());
    double seconds = overhead + request.workOf(exponent).doubleValue() / (rate * gain);
    return new Forecast(
        exponent,
        cores,
        seconds,
        seconds * cores / 3600,
        cores == last.concurrency() ? Basis.MEASURED : basis);
  }

  /** Returns the time that a trial takes whatever its work, or 0 if noise hides it. */
  private static double overhead(List<Point> points, Point last) {
    SimpleRegression line = new SimpleRegression();
    points.forEach(point -> line.addData(point.work().doubleValue(), point.medianSeconds()));
    double intercept = line.getIntercept();
    return intercept > 0 && intercept < last.medianSeconds() / 2 ? intercept : 0;
  }
}
