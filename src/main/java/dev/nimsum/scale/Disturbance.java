package dev.nimsum.scale;

import static java.util.stream.Collectors.toMap;

import dev.nimsum.count.ExecutorReport;
import dev.nimsum.store.MayBeAbsent;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.jspecify.annotations.Nullable;

/**
 * How far the machine was from quiet during a sweep. A round's level is the mean, over its trials,
 * of the logarithm of the trial's time over its point's median.
 *
 * @param drift by how much the slowest round took longer than the quickest, as a share
 * @param wander the standard deviation of the rounds' levels
 * @param cpuShare the share of their time for which the tasks had a processor
 */
public record Disturbance(double drift, @MayBeAbsent double wander, double cpuShare) {
  /** What a quiet machine's speed wanders between two sweeps, which neither's trials can show. */
  static final double LEAST_WANDER = 0.02;

  static final Disturbance NONE = new Disturbance(0, 0, 1);

  static @Nullable Disturbance of(List<Point> points, List<Trial> trials) {
    Map<Setting, Point> measurable =
        points.stream()
            .filter(Point::isLongEnough)
            .collect(toMap(Point::setting, point -> point, (first, same) -> same));
    Map<Integer, DescriptiveStatistics> byRound = new TreeMap<>();
    double cpuSeconds = 0;
    double taskSeconds = 0;
    for (Trial trial : trials) {
      Point point = measurable.get(trial.setting());
      if (point == null || !trial.isSampleOf(point.setting())) {
        continue;
      }
      byRound
          .computeIfAbsent(trial.repeat(), round -> new DescriptiveStatistics())
          .addValue(Math.log(trial.seconds() / point.medianSeconds()));
      // Tiny tasks share their processors with the scheduler on purpose.
      if (point.partitions() == null || point.partitions() <= point.cores()) {
        cpuSeconds += trial.executors().stream().mapToDouble(ExecutorReport::cpuSeconds).sum();
        taskSeconds += trial.taskSeconds();
      }
    }
    if (byRound.isEmpty()) {
      return null;
    }
    DescriptiveStatistics levels =
        new DescriptiveStatistics(
            byRound.values().stream().mapToDouble(DescriptiveStatistics::getMean).toArray());
    double cpuShare = taskSeconds > 0 && cpuSeconds > 0 ? Math.min(1, cpuSeconds / taskSeconds) : 1;
    return new Disturbance(
        Math.expm1(levels.getMax() - levels.getMin()), levels.getStandardDeviation(), cpuShare);
  }
}
