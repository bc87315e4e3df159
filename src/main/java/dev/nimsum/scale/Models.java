package dev.nimsum.scale;

import static java.util.Objects.requireNonNull;

import dev.nimsum.stats.Interval;
import dev.nimsum.store.MayBeAbsent;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.math3.stat.regression.SimpleRegression;
import org.jspecify.annotations.Nullable;

/**
 * What is fitted to a sweep, null where it has too few points, and what that forecasts.
 *
 * @param growth the factor in time for each step of k
 * @param reach the largest exponents that an hour, a day and a week would count
 */
@RecordBuilder
public record Models(
    @MayBeAbsent @Nullable Law amdahl,
    @MayBeAbsent @Nullable Law usl,
    @MayBeAbsent @Nullable Granularity granularity,
    @MayBeAbsent @Nullable TimeModel time,
    @MayBeAbsent @Nullable Interval growth,
    @MayBeAbsent @Nullable Disturbance disturbance,
    List<Reach> reach,
    List<Forecast> forecasts)
    implements ModelsBuilder.With {
  private static final List<Reach> SPANS =
      List.of(
          new Reach("an hour", 3600, 0),
          new Reach("a day", 86_400, 0),
          new Reach("a week", 7 * 86_400, 0));
  private static final List<Integer> EXPONENT_STEPS = List.of(1, 2, 3, 6, 10);
  private static final List<Integer> CORE_FACTORS = List.of(1, 2, 8);

  /** A line through fewer points has no error to judge it by. */
  private static final int LEAST_POINTS = 3;

  /** What a forecast assumes of the cores. */
  public enum Basis {
    /** As many as were measured. */
    MEASURED,
    /** Others, with no loss. */
    IDEAL,
    AMDAHL,
    USL
  }

  /**
   * An extrapolation: nothing in it was measured.
   *
   * @param assumed whether the bounds hold only if the basis does, since the data cannot bound it
   * @param moreCoresHelp false where twice the cores cannot save a quarter of the time, even at
   *     best
   */
  @RecordBuilder
  public record Forecast(
      int exponent,
      int cores,
      double seconds,
      double lowSeconds,
      double highSeconds,
      double coreHours,
      @MayBeAbsent @Nullable Double cost,
      @MayBeAbsent @Nullable Interval coreHoursInterval,
      @MayBeAbsent @Nullable Interval costInterval,
      Basis basis,
      @MayBeAbsent boolean assumed,
      boolean moreCoresHelp)
      implements ModelsForecastBuilder.With {
    public Interval time() {
      return new Interval(seconds, lowSeconds, highSeconds);
    }

    Forecast at(@Nullable Double price) {
      return price == null
          ? this
          : withCost(price * coreHours)
              .withCostInterval(requireNonNull(coreHoursInterval).times(price));
    }
  }

  /** The largest exponent that is forecast to take no longer than {@code seconds}. */
  public record Reach(String within, long seconds, int exponent) {}

  static Models of(
      SweepRequest request, List<Point> points, List<Trial> trials, double coldSeconds) {
    Models models =
        new Models(
            null, null, null, null, null, Disturbance.of(points, trials), List.of(), List.of());
    if (request.mode() == Mode.PARTITIONS) {
      return models.withGranularity(Granularity.of(points));
    }
    if (request.mode().variesCores()) {
      List<Law.Observation> rates = Law.ratesOf(points);
      models = models.withAmdahl(Law.amdahl(rates)).withUsl(Law.usl(rates));
    }
    Point largest = points.isEmpty() ? null : points.get(points.size() - 1);
    if (largest == null || !largest.isLongEnough()) {
      return models;
    }
    models =
        models
            .withTime(fitTime(points, trials, largest))
            .withGrowth(request.mode() == Mode.EXPONENT ? models.growthOf(points) : null);
    return models
        .withReach(models.reachOf(request))
        .withForecasts(models.usualForecasts(request, points, coldSeconds));
  }

  private List<Forecast> usualForecasts(
      SweepRequest request, List<Point> points, double coldSeconds) {
    Point largest = points.get(points.size() - 1);
    // In a weak sweep the point's own exponent is only one core's share.
    int measured = request.rangeOf(largest.setting()).to().bitLength() - 1;
    CoreScaling scaling = CoreScaling.of(request.mode(), points);
    List<Forecast> usual = new ArrayList<>();
    for (int step : EXPONENT_STEPS) {
      for (int factor : CORE_FACTORS) {
        int cores = largest.concurrency() * factor;
        usual.add(forecast(request, scaling, measured + step, cores, coldSeconds));
      }
    }
    return usual;
  }

  private static TimeModel fitTime(List<Point> points, List<Trial> trials, Point largest) {
    List<TimeModel.Sample> samples = new ArrayList<>();
    for (Point point : points) {
      if (point.cores() == largest.cores() && point.isLongEnough()) {
        double work = point.work().doubleValue();
        for (Trial trial : Point.samplesOf(point.setting(), trials)) {
          samples.add(new TimeModel.Sample(work, trial.seconds(), trial.busySeconds()));
        }
      }
    }
    return TimeModel.fit(samples, largest);
  }

  /**
   * Fits a line to the logarithm of each point's median busy time. The whole time would not do: its
   * fixed part does not grow, and so flattens the line.
   */
  private @Nullable Interval growthOf(List<Point> points) {
    SimpleRegression line = new SimpleRegression();
    for (Point point : points) {
      if (point.isLongEnough()) {
        line.addData(point.exponent(), Math.log(point.busySeconds()));
      }
    }
    if (line.getN() < LEAST_POINTS) {
      return null;
    }
    // A machine that changes speed while the sweep climbs tilts the line, and leaves no trace.
    double tilt = 2 * wanderAmong(points) / Math.sqrt(line.getN() - 1.0);
    return Interval.around(line.getSlope(), Math.hypot(line.getSlopeConfidenceInterval(), tilt));
  }

  /** Only repeats can show that a machine is steady. Without them it is taken for a busy one. */
  private double wanderAmong(List<Point> points) {
    long repeated =
        points.stream()
            .filter(Point::isLongEnough)
            .filter(point -> !point.flags().contains(Caveat.FEW_SAMPLES))
            .count();
    double unseen = repeated < LEAST_POINTS ? TimeModel.UNKNOWN_NOISE : Disturbance.LEAST_WANDER;
    return Math.hypot(unseen, disturbance == null ? 0 : disturbance.wander());
  }

  private List<Reach> reachOf(SweepRequest request) {
    TimeModel model = requireNonNull(time);
    List<Reach> reaches = new ArrayList<>();
    for (Reach span : SPANS) {
      double work = (span.seconds - model.fixedSeconds()) * model.rate();
      int exponent = -1;
      while (exponent < Setting.MAX_EXPONENT
          && request.workOf(exponent + 1).doubleValue() <= work) {
        exponent++;
      }
      reaches.add(new Reach(span.within, span.seconds, exponent));
    }
    return reaches;
  }

  /** A run in a new JVM also pays the cold start. One in a running session gets the lower end. */
  Forecast forecast(
      SweepRequest request, CoreScaling scaling, int exponent, int cores, double coldSeconds) {
    TimeModel model = requireNonNull(time);

    double work = request.workOf(exponent).doubleValue();
    Interval slowness = slownessOn(cores, scaling);
    Interval warm = model.forecast(work, slowness);
    // Other load that slowed the sweep may be gone by then.
    double cpuShare = disturbance == null ? 1 : disturbance.cpuShare();
    Interval run =
        new Interval(
            warm.estimate() + coldSeconds, warm.low() * cpuShare, warm.high() + coldSeconds);

    int twice = (int) Math.min(Integer.MAX_VALUE, 2L * cores);
    double atWorst = model.usualSeconds(work, slowness.high()) + coldSeconds;
    double onTwiceAtBest = model.usualSeconds(work, slownessOn(twice, scaling).low()) + coldSeconds;
    Interval coreHours = run.times(cores / 3600.0);
    boolean measured = cores == model.cores();
    // The loss is known only if the sweep over cores reaches both the rate's cores and these.
    int leastKnown =
        scaling.basisOn(cores) == Basis.MEASURED
                || (scaling.isAssumedOn(model.cores()) && !scaling.isAssumedOn(cores))
            ? model.cores()
            : cores;
    return new Forecast(
        exponent,
        cores,
        run.estimate(),
        run.low(),
        run.high(),
        coreHours.estimate(),
        null,
        coreHours,
        null,
        measured ? Basis.MEASURED : scaling.basisOn(leastKnown),
        !measured && scaling.isAssumedOn(leastKnown),
        onTwiceAtBest < 0.75 * atWorst);
  }

  /** The rate and the loss may come from two sweeps, whose most cores are not the same. */
  private Interval slownessOn(int cores, CoreScaling scaling) {
    int own = requireNonNull(time).cores();
    return cores == own
        ? CoreScaling.SAME
        : scaling.slownessOn(cores).over(scaling.slownessOn(own));
  }
}
