package dev.nimsum.scale.report;

import static dev.nimsum.base.Figures.lowerCase;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.nimsum.base.Figures;
import dev.nimsum.count.ExecutorReport;
import dev.nimsum.scale.Caveat;
import dev.nimsum.scale.MedianInterval;
import dev.nimsum.scale.Models;
import dev.nimsum.scale.Point;
import dev.nimsum.scale.Setting;
import dev.nimsum.scale.Sweep;
import dev.nimsum.scale.Trial;
import dev.nimsum.stats.Interval;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Sweeps as tables. A figure that a row lacks is an empty cell. Programs may read the columns by
 * their place, so a new one goes at the end.
 */
public final class SweepCsv {
  private static final String TRIALS =
      "order,repeat,cores,exponent,verdict,seconds,concurrency,hosts,flags,error,"
          + "partitions,mode,strategy,work,taskSeconds,spark,runId\n";
  private static final String POINTS =
      "label,mode,cores,exponent,partitions,trials,medianSeconds,medianLow,medianHigh,medianConfidence,"
          + "speedup,speedupLow,speedupHigh,efficiency,efficiencyLow,efficiencyHigh,flags,busySeconds\n";
  private static final String FORECASTS =
      "exponent,cores,basis,assumed,seconds,secondsLow,secondsHigh,"
          + "coreHours,coreHoursLow,coreHoursHigh,cost,costLow,costHigh\n";

  private SweepCsv() {}

  public static String ofTrials(Sweep sweep) {
    return TRIALS + sweep.trials().stream().map(trial -> rowOf(trial, sweep)).collect(joining());
  }

  public static String ofPoints(Map<String, Sweep> byLabel) {
    StringBuilder csv = new StringBuilder(POINTS);
    byLabel.forEach(
        (label, sweep) -> sweep.points().forEach(point -> csv.append(rowOf(label, sweep, point))));
    return csv.toString();
  }

  public static String ofForecasts(Sweep sweep) {
    return FORECASTS + sweep.models().forecasts().stream().map(SweepCsv::rowOf).collect(joining());
  }

  private static String rowOf(Trial trial, Sweep sweep) {
    Setting setting = trial.setting();
    return row(
        trial.order(),
        trial.repeat(),
        setting.cores(),
        setting.exponent(),
        lowerCase(trial.verdict()),
        number(trial.seconds()),
        trial.concurrency(),
        text(trial.executors().stream().map(ExecutorReport::host).distinct().collect(joining(" "))),
        flags(trial.flags()),
        text(requireNonNullElse(trial.error(), "")),
        requireNonNullElse(setting.partitions(), setting.cores()),
        lowerCase(sweep.mode()),
        lowerCase(sweep.request().strategy()),
        sweep.workOf(setting),
        number(trial.taskSeconds()),
        text(sweep.environment().spark()),
        text(sweep.runId()));
  }

  private static String rowOf(String label, Sweep sweep, Point point) {
    MedianInterval median = point.interval();
    String interval = numbers(median.lowSeconds(), median.highSeconds(), median.confidence());
    return row(
        text(label),
        lowerCase(sweep.mode()),
        point.cores(),
        point.exponent(),
        requireNonNullElse(point.partitions(), point.cores()),
        point.samples().size(),
        number(point.medianSeconds()),
        point.samples().size() < 2 ? ",," : interval,
        bounded(point.speedup(), point.speedupInterval()),
        bounded(point.efficiency(), point.efficiencyInterval()),
        flags(point.flags()),
        number(point.busySeconds()));
  }

  private static String rowOf(Models.Forecast forecast) {
    return row(
        forecast.exponent(),
        forecast.cores(),
        lowerCase(forecast.basis()),
        forecast.assumed(),
        bounded(forecast.seconds(), forecast.time()),
        bounded(forecast.coreHours(), forecast.coreHoursInterval()),
        bounded(forecast.cost(), forecast.costInterval()));
  }

  private static String row(Object... cells) {
    return StringUtils.join(cells, ',') + "\n";
  }

  private static String bounded(@Nullable Double value, @Nullable Interval bounds) {
    return number(value) + "," + (bounds == null ? "," : numbers(bounds.low(), bounds.high()));
  }

  private static String numbers(double... values) {
    return DoubleStream.of(values).mapToObj(SweepCsv::number).collect(joining(","));
  }

  private static String number(@Nullable Double value) {
    return value == null ? "" : Figures.format("%.6f", value);
  }

  private static String flags(List<Caveat> flags) {
    return text(flags.stream().map(Figures::lowerCase).collect(joining(" ")));
  }

  /** Quotes a cell, and keeps a spreadsheet from taking it for a formula. */
  private static String text(String value) {
    String line = Figures.printable(value);
    String guard = line.matches("(?s)\\s*[-+=@].*") ? "'" : "";
    return '"' + guard + line.replace("\"", "\"\"") + '"';
  }
}
