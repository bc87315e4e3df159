package dev.nimsum.scale.report;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.nimsum.base.Figures;
import dev.nimsum.scale.MedianInterval;
import dev.nimsum.scale.Models;
import dev.nimsum.scale.Point;
import dev.nimsum.scale.Sweep;
import dev.nimsum.stats.Interval;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The points of some sweeps, one to a row. A figure that a point lacks is an empty cell. */
public final class SummaryCsv {
  private static final String HEADER =
      "label,mode,cores,exponent,partitions,trials,medianSeconds,medianLow,medianHigh,medianConfidence,"
          + "speedup,speedupLow,speedupHigh,efficiency,efficiencyLow,efficiencyHigh,flags,busySeconds";

  private static final String FORECAST_HEADER =
      "exponent,cores,basis,assumed,seconds,secondsLow,secondsHigh,"
          + "coreHours,coreHoursLow,coreHoursHigh,cost,costLow,costHigh";

  private SummaryCsv() {}

  public static String of(Map<String, Sweep> byLabel) {
    StringBuilder csv = new StringBuilder(HEADER).append('\n');
    byLabel.forEach(
        (label, sweep) ->
            sweep.points().forEach(point -> csv.append(rowOf(label, sweep, point)).append('\n')));
    return csv.toString();
  }

  private static String rowOf(String label, Sweep sweep, Point point) {
    MedianInterval median = point.interval();
    List<Object> cells =
        List.of(
            SamplesCsv.text(label),
            Figures.lowerCase(sweep.mode()),
            point.cores(),
            point.exponent(),
            requireNonNullElse(point.partitions(), point.cores()),
            point.samples().size(),
            number(point.medianSeconds()),
            point.samples().size() < 2
                ? ",,"
                : numbers(median.lowSeconds(), median.highSeconds(), median.confidence()),
            number(point.speedup()),
            bounds(point.speedupInterval()),
            number(point.efficiency()),
            bounds(point.efficiencyInterval()),
            SamplesCsv.text(point.flags().stream().map(Figures::lowerCase).collect(joining(" "))),
            number(point.busySeconds()));
    return StringUtils.join(cells, ',');
  }

  /** Writes a sweep's forecasts, one to a row. */
  public static String ofForecasts(Sweep sweep) {
    StringBuilder csv = new StringBuilder(FORECAST_HEADER).append('\n');
    for (Models.Forecast one : sweep.models().forecasts()) {
      List<Object> cells =
          List.of(
              one.exponent(),
              one.cores(),
              Figures.lowerCase(one.basis()),
              one.assumed(),
              numbers(one.seconds(), one.lowSeconds(), one.highSeconds(), one.coreHours()),
              bounds(one.coreHoursInterval()),
              number(one.cost()),
              bounds(one.costInterval()));
      csv.append(StringUtils.join(cells, ',')).append('\n');
    }
    return csv.toString();
  }

  private static String numbers(double... values) {
    return DoubleStream.of(values).mapToObj(SummaryCsv::number).collect(joining(","));
  }

  private static String bounds(@Nullable Interval interval) {
    return interval == null ? "," : numbers(interval.low(), interval.high());
  }

  private static String number(@Nullable Double value) {
    return value == null ? "" : String.format(Locale.ROOT, "%.6f", value);
  }
}
