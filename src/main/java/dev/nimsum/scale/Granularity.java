package dev.nimsum.scale;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.List;
import org.apache.commons.math3.stat.regression.SimpleRegression;
import org.jspecify.annotations.Nullable;

/**
 * What a task costs, from a sweep over partitions.
 *
 * @param taskSeconds the time of one core that each further task takes up
 * @param halfBusySeconds the work, as time, of the smallest task that keeps the cores half busy
 * @param halfBusyWork the same in candidates, or with prune matches
 * @param reached whether the sweep got that small; if not, the cost of a task is extrapolated
 */
public record Granularity(
    double taskSeconds, double halfBusySeconds, double halfBusyWork, boolean reached) {
  /** Returns null unless more partitions were seen to take longer. */
  static @Nullable Granularity of(List<Point> all) {
    List<Point> points =
        all.stream()
            .filter(point -> point.partitions() != null && point.partitions() >= point.cores())
            .toList();
    SimpleRegression line = new SimpleRegression();
    points.forEach(point -> line.addData(partitionsOf(point), point.medianSeconds()));
    if (!(line.getSlope() > 0)) {
      return null;
    }
    // The quickest point stands for cores that are wholly busy.
    Point best = Collections.min(points, comparingDouble(Point::medianSeconds));
    double twice = 2 * best.medianSeconds();
    double partitions = best.medianSeconds() / line.getSlope();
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
    return new Granularity(
        line.getSlope() * best.cores(),
        best.medianSeconds() * best.cores() / partitions,
        best.work().doubleValue() / partitions,
        reached);
  }

  private static double partitionsOf(Point point) {
    return requireNonNull(point.partitions());
  }
}
