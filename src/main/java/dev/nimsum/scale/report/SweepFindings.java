package dev.nimsum.scale.report;

import static dev.nimsum.base.Figures.metric;
import static dev.nimsum.base.Figures.percent;
import static dev.nimsum.base.Figures.plural;
import static dev.nimsum.base.Figures.threeDigits;
import static java.util.Objects.requireNonNull;

import dev.nimsum.base.Figures;
import dev.nimsum.kernel.Strategy;
import dev.nimsum.scale.Disturbance;
import dev.nimsum.scale.Granularity;
import dev.nimsum.scale.Law;
import dev.nimsum.scale.Models;
import dev.nimsum.scale.Point;
import dev.nimsum.scale.Sweep;
import dev.nimsum.stats.Interval;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;

/** What a sweep shows, and what speaks against it, in sentences. */
final class SweepFindings {
  /** Wider bounds cannot tell an efficiency of 80% from one of 100%. */
  private static final double WIDEST_TO_QUOTE = 1.25;

  private final Sweep sweep;
  private final Models models;

  SweepFindings(Sweep sweep) {
    this.sweep = sweep;
    models = sweep.models();
  }

  /**
   * Gives what the sweep was run for, or the reason that it does not show. The answer comes first.
   */
  List<String> findings() {
    return switch (sweep.mode()) {
      case STRONG, WEAK -> scaling();
      case EXPONENT -> growth();
      case PARTITIONS -> granularity(models.granularity());
    };
  }

  /** Tells whether its answer has no interval, or one that leaves too much open. */
  boolean isVague() {
    List<Point> points = sweep.points();
    if (models.granularity() != null) {
      return !isShownBest(models.granularity().partitions());
    }
    if (!sweep.mode().variesCores() || points.size() < 2) {
      return false;
    }
    Interval speedUp = points.get(points.size() - 1).speedupInterval();
    return speedUp == null || speedUp.high() > WIDEST_TO_QUOTE * speedUp.low();
  }

  /** It must have no flag, and every point with more partitions must be shown to be slower. */
  private boolean isShownBest(int partitions) {
    List<Point> fromIt =
        sweep.points().stream()
            .filter(point -> requireNonNull(point.partitions()) >= partitions)
            .toList();
    double slowest = fromIt.get(0).interval().highSeconds();
    return fromIt.get(0).flags().isEmpty()
        && fromIt.stream().skip(1).allMatch(point -> point.interval().lowSeconds() > slowest);
  }

  private List<String> scaling() {
    List<Point> points = sweep.points();
    if (points.size() < 2) {
      return List.of("A speed-up needs at least two counts of cores.");
    }
    Point widest = points.get(points.size() - 1);
    String speedUp =
        "%s do %s times the work of %s in the same time, which is an efficiency of %s."
            .formatted(
                plural(widest.concurrency(), "core"),
                PointsTable.speedupOf(widest),
                plural(points.get(0).concurrency(), "core"),
                PointsTable.efficiencyOf(widest));
    return List.of(speedUp + doubt(), describeLaws());
  }

  private String doubt() {
    return isVague()
        ? " That is too uncertain to quote; take more repeats, a larger k or a quieter machine."
        : "";
  }

  private String describeLaws() {
    Law amdahl = models.amdahl();
    Law usl = models.usl();
    if (amdahl == null) {
      return "No scaling law was fitted, since Amdahl's law needs "
          + Law.POINTS_FOR_AMDAHL
          + " different counts of cores.";
    }
    String ofAmdahl = "In the best fit of Amdahl's law, %.2f%% of the work is serial.";
    String ofUsl =
        "  In that of the Universal Scalability Law it is %.2f%%, with a coherence cost of %.2g.";
    return Figures.format(ofAmdahl, 100 * amdahl.serial())
        + (usl == null ? "" : Figures.format(ofUsl, 100 * usl.serial(), usl.coherence()));
  }

  private List<String> growth() {
    double theory = sweep.request().strategy() == Strategy.SCAN ? 2 : (1 + Math.sqrt(5)) / 2;
    DoubleFunction<String> fourDigits = value -> Figures.format("%.3f", value);
    Interval growth = models.growth();
    List<String> lines = new ArrayList<>();
    lines.add(
        growth == null
            ? "The growth with k was not fitted, since that needs three exponents that each take 0.2 s or more."
            : "With each step of k the counting takes %s; theory says %s, and the forecasts use that."
                .formatted(
                    growth.describe(fourDigits, " times as long"), fourDigits.apply(theory)));
    describeRecord().ifPresent(lines::add);
    if (sweep.canForecast()) {
      StringJoiner line = new StringJoiner(", ", "Going by the estimate on these cores, ", ".");
      models.reach().forEach(one -> line.add(one.within() + " would reach k = " + one.exponent()));
      lines.add(line.toString());
    }
    return lines;
  }

  private Optional<String> describeRecord() {
    List<Point> rungs =
        sweep.points().stream().filter(point -> point.forecastSeconds() != null).toList();
    long held =
        rungs.stream()
            .filter(rung -> requireNonNull(rung.forecastSeconds()).holds(rung.samples().get(0)))
            .count();
    return rungs.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "%d of %s held: the first trial of a new k fell within the interval given before it ran."
                .formatted(held, plural(rungs.size(), "forecast")));
  }

  private List<String> granularity(@Nullable Granularity tasks) {
    if (tasks == null) {
      return List.of(
          "The cost of a task needs at least two points with as many partitions as cores, or more.");
    }
    String advice =
        "Use %d partitions for this range. That is the most, of those tried, that add under 5%% to the time.%s"
            .formatted(tasks.partitions(), doubt());
    DoubleFunction<String> millis = seconds -> threeDigits(1e3 * seconds) + " ms";
    if (tasks.taskSeconds() == 0) {
      return List.of(
          "The cost of a task did not show; it needs more partitions than these.", advice);
    }
    Interval interval = tasks.taskSecondsInterval();
    String each =
        interval == null
            ? millis.apply(tasks.taskSeconds()) + " (from a single round)"
            : interval.describe(millis, "");
    String cost =
        "A task costs %s of a core's time, on %s."
            .formatted(each, plural(sweep.plan().get(0).cores(), "core"));
    String basis = tasks.reached() ? "between two measured points" : "extrapolation, not measured";
    String work = metric(tasks.halfBusyWork()) + " " + sweep.unit();
    String smallest =
        "The smallest task that keeps the cores half busy has %s of work, or %s (%s)."
            .formatted(millis.apply(tasks.halfBusySeconds()), work, basis);
    return List.of(advice, cost, smallest);
  }

  /** Explains the flags in use, and what else disturbed the sweep. */
  List<String> doubts() {
    List<String> lines = new ArrayList<>();
    sweep.points().stream()
        .flatMap(point -> point.flags().stream())
        .distinct()
        .forEach(flag -> lines.add("A point is flagged " + flag + ": " + flag.meaning() + "."));
    Disturbance seen = models.disturbance();
    if (seen != null && seen.drift() > 0.1) {
      String drift = "The machine drifted: the slowest round took %s longer than the quickest.";
      lines.add(drift.formatted(percent(seen.drift())));
    }
    if (seen != null && seen.cpuShare() < 0.9) {
      String load = "There was other load: the tasks had a processor for only %s of their time.";
      lines.add(load.formatted(percent(seen.cpuShare())));
    }
    return lines;
  }
}
