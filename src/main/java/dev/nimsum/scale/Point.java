package dev.nimsum.scale;

import static java.util.Objects.requireNonNull;

import dev.nimsum.base.Figures;
import dev.nimsum.stats.Interval;
import dev.nimsum.store.MayBeAbsent;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.jspecify.annotations.Nullable;

/**
 * The statistics of one setting's verified trials. docs/json.md explains each field.
 *
 * @param speedup null unless the sweep varies the cores, as is {@code efficiency}
 * @param speedupInterval also null with fewer than two rounds
 */
@RecordBuilder
public record Point(
    int cores,
    int exponent,
    @MayBeAbsent @Nullable Integer partitions,
    BigInteger work,
    int concurrency,
    double medianSeconds,
    @MayBeAbsent double busySeconds,
    double spread,
    MedianInterval interval,
    @MayBeAbsent @Nullable Double speedup,
    @MayBeAbsent @Nullable Double efficiency,
    @MayBeAbsent @Nullable Interval speedupInterval,
    @MayBeAbsent @Nullable Interval efficiencyInterval,
    List<Double> samples,
    List<Caveat> flags,
    @MayBeAbsent @Nullable Interval forecastSeconds)
    implements PointBuilder.With {
  private static final double NOISY_SPREAD = 0.1;
  private static final double SHORTEST_SECONDS = 0.2;
  private static final int FEWEST_SAMPLES = 3;

  /** Returns a point for each setting that has a sample. The first is the others' baseline. */
  static List<Point> allOf(SweepRequest request, List<Setting> plan, List<Trial> trials) {
    List<Point> points = new ArrayList<>();
    for (Setting setting : plan) {
      List<Trial> own = trials.stream().filter(trial -> trial.isSampleOf(setting)).toList();
      if (!own.isEmpty()) {
        Point point = of(request, setting, own);
        Point base = points.isEmpty() ? point : points.get(0);
        points.add(request.mode().variesCores() ? point.scaledFrom(base, trials) : point);
      }
    }
    double wander =
        Objects.requireNonNullElse(Disturbance.of(points, trials), Disturbance.NONE).wander();
    return points.stream()
        .map(point -> point.withInterval(point.interval.allowingFor(wander)))
        .toList();
  }

  /** Returns a point's trials. Those in which the driver stood still are a last resort. */
  static List<Trial> samplesOf(Setting setting, List<Trial> trials) {
    List<Trial> own = trials.stream().filter(trial -> trial.isSampleOf(setting)).toList();
    List<Trial> undisturbed =
        own.stream().filter(trial -> !trial.flags().contains(Caveat.DRIVER_PAUSED)).toList();
    return undisturbed.isEmpty() ? own : undisturbed;
  }

  private static Point of(SweepRequest request, Setting setting, List<Trial> all) {
    List<Trial> trials = samplesOf(setting, all);
    DescriptiveStatistics times =
        new DescriptiveStatistics(trials.stream().mapToDouble(Trial::seconds).toArray());
    double median = times.getPercentile(50);
    double spread = times.getStandardDeviation() / times.getMean();
    double[] seen = trials.stream().mapToDouble(Trial::concurrency).toArray();
    int concurrency = (int) Math.max(1, Math.round(StatUtils.percentile(seen, 50)));
    BigInteger work = request.workOf(setting);

    Set<Caveat> flags = EnumSet.noneOf(Caveat.class);
    all.forEach(trial -> flags.addAll(trial.flags()));
    if (spread > NOISY_SPREAD) {
      flags.add(Caveat.NOISY);
    }
    if (median < SHORTEST_SECONDS) {
      flags.add(Caveat.TOO_SHORT);
    }
    if (trials.size() < FEWEST_SAMPLES) {
      flags.add(Caveat.FEW_SAMPLES);
    }
    // Tiny tasks leave cores idle, which is what a sweep over partitions is there to show.
    if (concurrency < setting.cores() && setting.partitions() == null) {
      flags.add(Caveat.FEWER_CORES);
    }

    return new Point(
        setting.cores(),
        setting.exponent(),
        setting.partitions(),
        work,
        concurrency,
        median,
        Figures.median(trials.stream().mapToDouble(Trial::busySeconds)),
        spread,
        MedianInterval.ofMedian(times.getSortedValues()),
        null,
        null,
        null,
        null,
        trials.stream().map(Trial::seconds).toList(),
        List.copyOf(flags),
        all.get(0).forecastSeconds());
  }

  private Point scaledFrom(Point base, List<Trial> trials) {
    double gain = rate() / base.rate();
    double perCore = (double) base.concurrency / concurrency;
    Point scaled = withSpeedup(gain).withEfficiency(gain * perCore);
    double[] gains = logarithmsOfGains(base, trials);
    if (gains.length < 2) {
      return scaled;
    }
    double error = Interval.errorOverRounds(gains);
    Interval bounds =
        Interval.exactly(gain).including(Interval.around(StatUtils.mean(gains), error));
    return scaled.withSpeedupInterval(bounds).withEfficiencyInterval(bounds.times(perCore));
  }

  /** Has one for each round in which both ran, so that a slow spell of the machine cancels out. */
  private double[] logarithmsOfGains(Point base, List<Trial> trials) {
    Map<Integer, Double> baseSeconds = new HashMap<>();
    samplesOf(base.setting(), trials)
        .forEach(trial -> baseSeconds.put(trial.repeat(), trial.seconds()));
    double moreWork = work.doubleValue() / base.work.doubleValue();
    return samplesOf(setting(), trials).stream()
        .filter(trial -> baseSeconds.containsKey(trial.repeat()))
        .mapToDouble(trial -> requireNonNull(baseSeconds.get(trial.repeat())) / trial.seconds())
        .map(gain -> Math.log(moreWork * gain))
        .toArray();
  }

  /** Returns the work done in a second. */
  public double rate() {
    return work.doubleValue() / medianSeconds;
  }

  boolean isLongEnough() {
    return !flags.contains(Caveat.TOO_SHORT);
  }

  Setting setting() {
    return new Setting(cores, exponent, partitions);
  }
}
