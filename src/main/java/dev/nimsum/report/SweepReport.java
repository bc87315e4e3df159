package dev.nimsum.report;

import static dev.nimsum.base.Figures.duration;
import static dev.nimsum.base.Figures.lowerCase;
import static dev.nimsum.base.Figures.metric;
import static dev.nimsum.base.Figures.percent;
import static dev.nimsum.base.Figures.plural;
import static dev.nimsum.base.Figures.threeDigits;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.nimsum.base.Figures;
import dev.nimsum.check.verdict.TestReport;
import dev.nimsum.count.Search;
import dev.nimsum.kernel.Strategy;
import dev.nimsum.scale.Disturbance;
import dev.nimsum.scale.Granularity;
import dev.nimsum.scale.Interval;
import dev.nimsum.scale.Law;
import dev.nimsum.scale.MedianInterval;
import dev.nimsum.scale.Mode;
import dev.nimsum.scale.Models;
import dev.nimsum.scale.Point;
import dev.nimsum.scale.Sweep;
import dev.nimsum.scale.TimeModel;
import dev.nimsum.scale.Trial;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleFunction;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A sweep's findings in words and tables. */
public final class SweepReport {
  private final Sweep sweep;
  private final Models models;
  private final String unit;

  private SweepReport(Sweep sweep) {
    this.sweep = sweep;
    models = sweep.models();
    unit = Search.unit(sweep.request().strategy());
  }

  public static String text(Sweep sweep) {
    SweepReport report = new SweepReport(sweep);
    return report.answer("").gap().and(report.figures()).toText();
  }

  public static String forecastText(Sweep sweep) {
    return new SweepReport(sweep).forecasts().toText();
  }

  /** Writes the page for sweeps of one mode, by their labels. */
  public static String page(Map<String, Sweep> byLabel) {
    Document page = new Document();
    List<SweepComparison> comparisons = SweepComparison.among(byLabel);
    comparisons.forEach(
        one -> page.answer(TestReport.Outcome.UNJUDGED, one.answer(), new Document()));
    byLabel.forEach((label, sweep) -> page.and(new SweepReport(sweep).answer(label + " \u2014 ")));
    page.charts();
    comparisons.forEach(one -> page.and(one.document()));
    byLabel.forEach(
        (label, sweep) -> {
          SweepReport report = new SweepReport(sweep);
          page.heading("Figures: " + label)
              .and(report.figures())
              .heading("Measured on: " + label)
              .table(report.machines())
              .table(report.settings());
        });
    return page.toPage(
        String.join(", ", byLabel.keySet()),
        "nimsum scaling report",
        List.copyOf(byLabel.entrySet()),
        "sweep.js");
  }

  private Document answer(String label) {
    String trials =
        plural(sweep.points().stream().mapToLong(point -> point.samples().size()).sum(), "trial");
    String headline =
        switch (sweep.verdict()) {
          case VERIFIED -> "Verified: " + trials + ", each equal to the exact count";
          case MISMATCH ->
              "MISMATCH: a count differed from the exact one"
                  + (sweep.request().drill() == null ? "" : " (a drill: the fault was injected)");
          case INCOMPLETE -> "INCOMPLETE after " + trials + ": " + sweep.error();
        };
    String kind =
        sweep.mode().variesCores()
            ? " scaling, "
            : sweep.request().budgetSeconds() == null ? " sweep, " : " ladder, ";
    return new Document()
        .answer(
            sweep.verdict(),
            headline,
            new Document()
                .line(
                    label
                        + lowerCase(sweep.mode())
                        + kind
                        + lowerCase(sweep.request().strategy())
                        + ", on "
                        + sweep.environment().platform())
                .lines(doubts())
                .table(failures())
                .onPage(page -> page.lines(findings())));
  }

  private Document figures() {
    return new Document()
        .table(points())
        .onPage(
            page ->
                page.line(
                    "The interval is a confidence interval for the median; the spread is the standard deviation over the mean."))
        .and(forecasts())
        .inText(text -> text.gap().lines(findings()));
  }

  /** Explains the flags in use, and what else disturbed the sweep. */
  private List<String> doubts() {
    List<String> lines =
        new ArrayList<>(
            sweep.points().stream()
                .flatMap(point -> point.flags().stream())
                .distinct()
                .map(flag -> "A point is flagged " + flag + ": " + flag.meaning() + ".")
                .toList());
    Disturbance seen = models.disturbance();
    if (seen != null && seen.drift() > 0.1) {
      lines.add(
          "The machine drifted: the slowest round took "
              + percent(seen.drift())
              + " longer than the quickest.");
    }
    if (seen != null && seen.cpuShare() < 0.9) {
      lines.add(
          "There was other load: the tasks had a processor for only "
              + percent(seen.cpuShare())
              + " of their time.");
    }
    return lines;
  }

  private Table points() {
    boolean ladder = sweep.request().budgetSeconds() != null;
    List<String> header =
        new ArrayList<>(
            List.of(
                sweep.mode() == Mode.PARTITIONS ? "partitions" : "cores",
                sweep.mode() == Mode.WEAK ? "k a core" : "k",
                "median",
                "interval",
                "spread",
                unit + "/s"));
    header.addAll(
        sweep.mode().variesCores()
            ? List.of("speed-up", "efficiency")
            : ladder ? List.of("forecast before it ran", "first trial") : List.of());
    header.add("flags");
    Table table = new Table(header.toArray(String[]::new));
    for (Point point : sweep.points()) {
      MedianInterval interval = point.interval();
      boolean one = point.samples().size() == 1;
      List<Object> row =
          new ArrayList<>(
              List.of(
                  point.partitions() != null
                      ? point.partitions()
                      : point.cores()
                          + (point.concurrency() == point.cores()
                              ? ""
                              : " (saw " + point.concurrency() + ")"),
                  point.exponent(),
                  duration(point.medianSeconds()),
                  one
                      ? "-"
                      : "%s to %s (%s)"
                          .formatted(
                              duration(interval.lowSeconds()),
                              duration(interval.highSeconds()),
                              percent(interval.confidence())),
                  one ? "-" : percent(point.spread()),
                  metric(point.rate())));
      Interval forecast = point.forecastSeconds();
      double first = point.samples().get(0);
      if (point.speedup() != null && point.efficiency() != null) {
        row.addAll(List.of(threeDigits(point.speedup()), percent(point.efficiency())));
      } else if (ladder) {
        row.addAll(
            List.of(
                forecast == null ? "-" : Words.interval(forecast, Figures::duration, ""),
                duration(first)
                    + (forecast == null ? "" : forecast.holds(first) ? ", inside" : ", OUTSIDE")));
      }
      row.add(StringUtils.join(point.flags(), " "));
      table.add(row.toArray());
    }
    return table;
  }

  private Table failures() {
    Table table = new Table("left out", "cores", "why");
    for (Trial trial : sweep.trials()) {
      String name = (trial.repeat() == 0 ? "warm-up " : "trial ") + trial.order();
      trial
          .mismatches()
          .forEach(wrong -> table.add(name, trial.setting().cores(), wrong.describe()));
      if (trial.error() != null) {
        table.add(name, trial.setting().cores(), trial.error());
      }
    }
    return table;
  }

  /** Gives what the sweep was run for, or the reason that it does not show. */
  private List<String> findings() {
    return switch (sweep.mode()) {
      case STRONG, WEAK ->
          List.of(
              "Amdahl's law: " + law(models.amdahl(), Law.POINTS_FOR_AMDAHL),
              "Universal Scalability Law: " + law(models.usl(), Law.POINTS_FOR_USL));
      case EXPONENT -> growth();
      case PARTITIONS -> granularity(models.granularity());
    };
  }

  private List<String> growth() {
    double theory = sweep.request().strategy() == Strategy.SCAN ? 2 : (1 + Math.sqrt(5)) / 2;
    DoubleFunction<String> fourDigits = value -> String.format(Locale.ROOT, "%.3f", value);
    List<String> lines =
        new ArrayList<>(
            List.of(
                models.growth() == null
                    ? "Growth: not fitted; it needs three exponents that are long enough to measure."
                    : "Each step of k takes %s; theory says %s."
                        .formatted(
                            Words.interval(models.growth(), fourDigits, " times as long"),
                            fourDigits.apply(theory))));
    if (sweep.canForecast()) {
      lines.add(
          "On these cores, "
              + models.reach().stream()
                  .map(reach -> reach.within() + " would reach k = " + reach.exponent())
                  .collect(joining(", "))
              + ".");
    }
    return lines;
  }

  private List<String> granularity(@Nullable Granularity tasks) {
    if (tasks == null) {
      return List.of(
          "The cost of a task needs at least two points with as many partitions as cores, or more.");
    }
    String advice =
        "Use %d partitions for this range: the most, of those tried, that cost under 5%% of the time."
            .formatted(tasks.partitions());
    DoubleFunction<String> millis = seconds -> threeDigits(1e3 * seconds) + " ms";
    return tasks.taskSeconds() == 0
        ? List.of("The cost of a task did not show; it needs more partitions than these.", advice)
        : List.of(
            "A task costs %s of a core's time, on %s."
                .formatted(
                    tasks.taskSecondsInterval() == null
                        ? millis.apply(tasks.taskSeconds()) + " (from a single round)"
                        : Words.interval(tasks.taskSecondsInterval(), millis, ""),
                    plural(sweep.plan().get(0).cores(), "core")),
            "The smallest task that keeps the cores half busy has %s of work, or %s %s (%s)."
                .formatted(
                    millis.apply(tasks.halfBusySeconds()),
                    metric(tasks.halfBusyWork()),
                    unit,
                    tasks.reached()
                        ? "between two measured points"
                        : "extrapolation, not measured"),
            advice);
  }

  private static String law(@Nullable Law law, int pointsNeeded) {
    if (law == null) {
      return "not fitted; it needs " + pointsNeeded + " different core counts.";
    }
    String serial = String.format(Locale.ROOT, "serial share %.2f%%", 100 * law.serial());
    return serial
        + (pointsNeeded == Law.POINTS_FOR_USL
            ? String.format(Locale.ROOT, ", coherence %.2g", law.coherence())
            : "")
        + ".";
  }

  private Document forecasts() {
    TimeModel time = models.time();
    if (time == null || !sweep.canForecast()) {
      return sweep.mode() == Mode.PARTITIONS
          ? new Document()
          : new Document()
              .gap()
              .line(
                  "No forecast: it needs right counts, and a largest point that is long enough to measure.");
    }
    boolean priced = models.forecasts().stream().anyMatch(one -> one.cost() != null);
    Table table =
        new Table(
            "k",
            "cores",
            "time of one run (90%)",
            "core-hours",
            priced ? "cost" : "",
            "times the work measured",
            "");
    for (Models.Forecast one : models.forecasts()) {
      String basis =
          switch (one.basis()) {
            case MEASURED -> "";
            case IDEAL -> one.cores() > time.cores() ? " (at best)" : " (not measured)";
            case AMDAHL -> " (Amdahl)";
            case USL -> " (USL)";
          };
      table.add(
          one.exponent(),
          one.cores() + basis,
          Words.interval(
              new Interval(one.seconds(), one.lowSeconds(), one.highSeconds()),
              Figures::duration,
              ""),
          Figures.amount(one.coreHours()),
          one.cost() == null ? "" : Figures.amount(one.cost()),
          Figures.amount(sweep.reachOf(one.exponent())),
          one.moreCoresHelp() ? "" : "more cores cannot help much");
    }
    return new Document()
        .heading("Forecast (extrapolation, not measured)")
        .table(table)
        .line(
            "Model: %s + work / %s %s/s on %s, fitted to %s that stray from it by %s. It leaves out Spark's start-up%s."
                .formatted(
                    time.fixedSeconds() == 0
                        ? "no fixed part"
                        : "a fixed "
                            + duration(time.fixedSeconds())
                            + " (give or take "
                            + duration(time.fixedError())
                            + ")",
                    metric(time.rate()),
                    unit,
                    plural(time.cores(), "core"),
                    plural(time.trials(), "trial"),
                    percent(time.noise()),
                    sweep.coldSeconds() == 0
                        ? ""
                        : ", and adds " + duration(sweep.coldSeconds()) + " for cold JVMs"));
  }

  private Table machines() {
    Table table = new Table("host", "CPU", "Java", "kernel", "Java options");
    sweep.environment().machines().stream()
        .map(
            m ->
                List.of(
                    m.host(),
                    m.cpu(),
                    m.jvm(),
                    m.kernel() + (m.vectorBits() > 0 ? ", " + m.vectorBits() + " bits" : ""),
                    requireNonNullElse(m.jvmFlags(), "-")))
        .distinct()
        .forEach(row -> table.add(row.toArray()));
    return table;
  }

  private Table settings() {
    Table table = new Table("setting", "value");
    table.add("started", sweep.startedAt());
    sweep.environment().settings().forEach(table::add);
    return table;
  }
}
