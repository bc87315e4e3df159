package dev.nimsum.scale;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;

import dev.nimsum.stats.Interval;
import dev.nimsum.store.MayBeAbsent;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.stat.regression.SimpleRegression;
import org.jspecify.annotations.Nullable;

/**
 * What a task costs, from a sweep over partitions.
 *
 * @param taskSeconds the time of one core that each further task takes up
 * @param halfBusySeconds the work, as time, of the smallest task that keeps the cores half busy
 * @param halfBusyWork the same in candidates, or with prune matches
 * @param reached whether the sweep got that small; if not, the cost of a task is extrapolated
 * @param taskSecondsInterval from the cost in each round; null with fewer than two
 * @param partitions the count to use: the most that cost under 5%, since smaller tasks balance
 *     better
 */
public record Granularity(
    double taskSeconds,
    double halfBusySeconds,
    double halfBusyWork,
    boolean reached,
    @MayBeAbsent @Nullable Interval taskSecondsInterval,
    int partitions) {
  private static final double AFFORDABLE = 1.05;

  /** Returns null with fewer than two points. A cost that did not show is zero. */
  static @Nullable Granularity of(List<Point> all) {
    List<Point> points =
        all.stream()
            .filter(point -> point.partitions() != null && point.partitions() >= point.cores())
            .toList();

    if (points.size() < 2) {
      return null;
    }
    // The quickest point stands for cores that are wholly busy.
    Point best = Collections.min(points, comparingDouble(Point::medianSeconds));
    int advised = 0;
    for (Point point : points.subList(points.indexOf(best), points.size())) {
      if (point.medianSeconds() > AFFORDABLE * best.medianSeconds()) {
        break;
      }
      advised = partitionsOf(point);
    }
    double cost = costOfATask(points, Point::medianSeconds);
    if (!(cost > 0)) {
      return new Granularity(0, 0, 0, false, null, advised);
    }
    double twice = 2 * best.medianSeconds();
    double busySeconds = best.medianSeconds() * best.cores();
    double partitions = busySeconds / cost;
    boolean reached = false;
    for (int i = points.indexOf(best) + 1; i < points.size() && !reached; i++) {
      Point under = points.get(i - 1);
      Point over = points.get(i);
      reached = over.medianSeconds() >= twice;
      if (reached) {
        double share =
            (twice - under.medianSeconds()) / (over.medianSeconds() - under.medianSeconds());
        partitions = partitionsOf(under) + share * (partitionsOf(over) - partitionsOf(under));
      }
    }
    double work = best.work().doubleValue() / partitions;
    return new Granularity(
        cost, busySeconds / partitions, work, reached, interval(points, cost), advised);
  }

  private static @Nullable Interval interval(List<Point> points, double estimate) {
    int rounds = points.stream().mapToInt(point -> point.samples().size()).min().orElse(0);
    if (rounds < 2) {
      return null;
    }
    double[] costs = new double[rounds];
    Arrays.setAll(costs, round -> costOfATask(points, point -> point.samples().get(round)));
    double mean = StatUtils.mean(costs);
    double error = Interval.errorOverRounds(costs);
    return new Interval(
        estimate, Math.max(0, Math.min(estimate, mean) - error), Math.max(estimate, mean) + error);
  }

  private static double costOfATask(List<Point> points, ToDoubleFunction<Point> seconds) {
    SimpleRegression line = new SimpleRegression();
    points.forEach(point -> line.addData(partitionsOf(point), seconds.applyAsDouble(point)));
    return line.getSlope() * points.get(0).cores();
  }

  private static int partitionsOf(Point point) {
    return requireNonNull(point.partitions());
  }
}
