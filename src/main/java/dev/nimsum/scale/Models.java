package dev.nimsum.scale;

import static java.util.Objects.requireNonNull;

import dev.nimsum.store.MayBeAbsent;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.regression.SimpleRegression;
import org.jspecify.annotations.Nullable;

/**
 * What is fitted to a sweep, null where it has too few points, and what that forecasts.
 *
 * @param growth the factor in time for each step of k
 * @param reach the largest exponents that an hour, a day and a week would count
 */
public record Models(
    @MayBeAbsent @Nullable Law amdahl,
    @MayBeAbsent @Nullable Law usl,
    @MayBeAbsent @Nullable Granularity granularity,
    @MayBeAbsent @Nullable TimeModel time,
    @MayBeAbsent @Nullable Interval growth,
    @MayBeAbsent @Nullable Disturbance disturbance,
    List<Reach> reach,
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

  /**
   * An extrapolation: nothing in it was measured.
   *
   * @param moreCoresHelp false where twice the cores would save less than a quarter of the time
   */
  public record Forecast(
      int exponent,
      int cores,
      double seconds,
      double lowSeconds,
      double highSeconds,
      double coreHours,
      @MayBeAbsent @Nullable Double cost,
      Basis basis,
      boolean moreCoresHelp) {
    Forecast at(@Nullable Double price) {
      return new Forecast(
          exponent,
          cores,
          seconds,
          lowSeconds,
          highSeconds,
          coreHours,
          price == null ? null : price * coreHours,
          basis,
          moreCoresHelp);
    }
  }

  /** The largest exponent that is forecast to take no longer than {@code seconds}. */
  public record Reach(String within, long seconds, int exponent) {}

  static Models of(
      SweepRequest request, List<Point> points, List<Trial> trials, double coldSeconds) {
    Disturbance disturbance = Disturbance.of(points, trials);
    if (request.mode() == Mode.PARTITIONS) {
      return new Models(
          null, null, Granularity.of(points), null, null, disturbance, List.of(), List.of());
    }
    List<Law.Observation> seen =
        request.mode() == Mode.EXPONENT
            ? List.of()
            : points.stream().map(p -> new Law.Observation(p.concurrency(), p.rate())).toList();
    Models laws =
        new Models(
            Law.amdahl(seen), Law.usl(seen), null, null, null, disturbance, List.of(), List.of());
    if (points.isEmpty() || points.get(points.size() - 1).flags().contains(Caveat.TOO_SHORT)) {
      return laws;
    }
    Point last = points.get(points.size() - 1);
    Models fitted =
        new Models(
            laws.amdahl,
            laws.usl,
            null,
            laws.fitTime(request, points, last),
            request.mode() == Mode.EXPONENT ? growthOf(points) : null,
            disturbance,
            List.of(),
            List.of());
    // In a weak sweep the point's own exponent is only one core's share.
    int measured = request.rangeOf(new Setting(last.cores(), last.exponent())).to().bitLength() - 1;
    return fitted.with(
        fitted.reachOf(request),
        EXPONENT_STEPS.stream()
            .flatMap(
                step ->
                    CORE_FACTORS.stream()
                        .map(
                            factor ->
                                fitted.forecast(
                                    request,
                                    measured + step,
                                    last.concurrency() * factor,
                                    coldSeconds)))
            .toList());
  }

  Models with(List<Reach> exponents, List<Forecast> more) {
    return new Models(amdahl, usl, granularity, time, growth, disturbance, exponents, more);
  }

  /**
   * Only growing work on fixed cores can tell a fixed part from cores that hold each other up. And
   * without a law, other core counts say nothing of the largest.
   */
  private TimeModel fitTime(SweepRequest request, List<Point> points, Point last) {
    boolean fixedCores = request.mode() == Mode.EXPONENT;
    List<TimeModel.Sample> samples =
        points.stream()
            .filter(
                point -> fixedCores || amdahl != null || point.concurrency() == last.concurrency())
            .flatMap(
                point ->
                    point.samples().stream()
                        .map(
                            seconds ->
                                new TimeModel.Sample(
                                    point.work().doubleValue()
                                        / (fixedCores
                                            ? 1
                                            : gain(point.concurrency(), last.concurrency())),
                                    seconds,
                                    point.medianSeconds())))
            .toList();
    return TimeModel.fit(
        samples, last.concurrency(), last.work().doubleValue(), fixedCores && points.size() > 1);
  }

  /** Takes each point's median as one observation, since its trials share the machine's mood. */
  private static @Nullable Interval growthOf(List<Point> points) {
    SimpleRegression line = new SimpleRegression();
    points.stream()
        .filter(point -> !point.flags().contains(Caveat.TOO_SHORT))
        .forEach(point -> line.addData(point.exponent(), Math.log(point.medianSeconds())));
    return line.getN() < 3
        ? null
        : Interval.around(line.getSlope(), line.getSlopeConfidenceInterval());
  }

  private List<Reach> reachOf(SweepRequest request) {
    TimeModel model = requireNonNull(time);
    double[] seconds =
        IntStream.rangeClosed(0, Setting.MAX_EXPONENT)
            .mapToDouble(k -> model.fixedSeconds() + request.workOf(k).doubleValue() / model.rate())
            .toArray();
    return Stream.of(
            Map.entry("an hour", 3600L),
            Map.entry("a day", 86_400L),
            Map.entry("a week", 7 * 86_400L))
        .map(
            span ->
                new Reach(
                    span.getKey(),
                    span.getValue(),
                    (int) DoubleStream.of(seconds).filter(one -> one <= span.getValue()).count()
                        - 1))
        .toList();
  }

  private double gain(int cores, int over) {
    Law law = usl != null ? usl : amdahl != null ? amdahl : new Law(1, 0, 0);
    return law.rate(cores) / law.rate(over);
  }

  /** A run in a new JVM also pays the cold start. One in a running session gets the lower end. */
  Forecast forecast(SweepRequest request, int exponent, int cores, double coldSeconds) {
    TimeModel model = requireNonNull(time);
    double work = request.workOf(exponent).doubleValue();
    Interval run = model.forecast(work, cores, gain(cores, model.cores()));
    double seconds = run.estimate() + coldSeconds;
    int twice = (int) Math.min(Integer.MAX_VALUE, 2L * cores);
    return new Forecast(
        exponent,
        cores,
        seconds,
        run.low(),
        run.high() + coldSeconds,
        seconds * cores / 3600,
        null,
        cores == model.cores()
            ? Basis.MEASURED
            : usl != null ? Basis.USL : amdahl != null ? Basis.AMDAHL : Basis.IDEAL,
        model.forecast(work, twice, gain(twice, model.cores())).estimate() + coldSeconds
            < 0.75 * seconds);
  }
}
