package dev.nimsum.scale.report;

import static dev.nimsum.base.Figures.duration;
import static dev.nimsum.base.Figures.metric;
import static dev.nimsum.base.Figures.percent;
import static java.util.Objects.requireNonNull;

import dev.nimsum.base.Figures;
import dev.nimsum.page.Table;
import dev.nimsum.scale.MedianInterval;
import dev.nimsum.scale.Mode;
import dev.nimsum.scale.Point;
import dev.nimsum.scale.Sweep;
import dev.nimsum.stats.Interval;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleFunction;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A sweep's points, one to a row. */
final class PointsTable {
  private PointsTable() {}

  static Table of(Sweep sweep) {
    boolean ladder = sweep.request().budgetSeconds() != null;
    List<String> header = new ArrayList<>();
    header.add(sweep.mode() == Mode.PARTITIONS ? "partitions" : "cores");
    header.add(sweep.mode() == Mode.WEAK ? "k for each core" : "k");
    header.addAll(List.of("median", "interval (its confidence)", "spread", sweep.unit() + "/s"));
    if (sweep.mode().variesCores()) {
      header.addAll(List.of("speed-up", "efficiency"));
    } else if (ladder) {
      header.addAll(List.of("forecast before it ran", "first trial"));
    }
    header.add("flags");

    Table table = new Table(header);
    for (Point point : sweep.points()) {
      List<Object> row =
          new ArrayList<>(
              List.of(varied(point), point.exponent(), Table.time(point.medianSeconds())));
      row.addAll(scatter(point));
      row.add(Table.figure(point.rate(), metric(point.rate())));
      if (point.speedup() != null && point.efficiency() != null) {
        row.add(Table.figure(point.speedup(), speedupOf(point)));
        row.add(efficiencyOf(point));
      } else if (ladder) {
        row.addAll(forecastAndOutcome(point));
      }
      row.add(StringUtils.join(point.flags(), " "));
      table.add(row.toArray());
    }
    return table;
  }

  private static String varied(Point point) {
    if (point.partitions() != null) {
      return point.partitions().toString();
    }
    return point.cores()
        + (point.concurrency() == point.cores() ? "" : " (saw " + point.concurrency() + ")");
  }

  static String speedupOf(Point point) {
    return describe(requireNonNull(point.speedup()), point.speedupInterval(), Figures::threeDigits);
  }

  static String efficiencyOf(Point point) {
    return describe(
        requireNonNull(point.efficiency()), point.efficiencyInterval(), Figures::percent);
  }

  /** The first point is the others' measure, and has no doubt of its own. */
  private static String describe(
      double estimate, @Nullable Interval bounds, DoubleFunction<String> figure) {
    return bounds == null || bounds.low() == bounds.high()
        ? figure.apply(estimate)
        : bounds.describe(figure, "");
  }

  private static List<Object> scatter(Point point) {
    if (point.samples().size() == 1) {
      return List.of("-", "-");
    }
    MedianInterval interval = point.interval();
    DoubleFunction<String> time = Figures.durationsLike(interval.lowSeconds());
    String span = time.apply(interval.lowSeconds()) + " to " + time.apply(interval.highSeconds());
    String bounds = span + " (" + percent(interval.confidence()) + ")";
    return List.of(
        Table.figure(interval.lowSeconds(), bounds),
        Table.figure(point.spread(), percent(point.spread())));
  }

  private static List<Object> forecastAndOutcome(Point rung) {
    Interval forecast = rung.forecastSeconds();
    double first = rung.samples().get(0);
    if (forecast == null) {
      return List.of("-", Table.time(first));
    }
    return List.of(
        Table.figure(forecast.estimate(), forecast.describeAsTime()),
        Table.figure(first, duration(first) + (forecast.holds(first) ? ", inside" : ", OUTSIDE")));
  }
}
