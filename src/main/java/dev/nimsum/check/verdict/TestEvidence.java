package dev.nimsum.check.verdict;

import static java.util.Comparator.comparingDouble;

import dev.nimsum.count.Troubles;
import dev.nimsum.spark.Cost;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** What has been seen of one host in one test. */
final class TestEvidence {
  private static final int MOST_POINTS = 60;
  private static final int MOST_PARTS = 64;

  /** A well compiled kernel allocates a tenth of this at most. */
  private static final double MOST_BYTES_FOR_A_UNIT = 0.01;

  /** A part's best measurement. */
  private record Best(TestReport.Part part, double rate) {}

  final Troubles troubles = new Troubles();
  final Set<String> failures = new LinkedHashSet<>();
  long tasks;
  double work;
  double seconds;
  double cpuSeconds;
  double gcSeconds;
  double busySeconds;
  double firstAt;
  double lastAt;
  boolean repeated;

  private final Map<String, Best> parts = new TreeMap<>();
  private double allocatedBytes;
  private double[] workByPoint = {};
  private double[] secondsByPoint = {};

  void add(Observation.Sample sample, Observation.Phase phase) {
    Cost cost = sample.cost();
    if (tasks++ == 0) {
      firstAt = Math.max(0, sample.at() - sample.busySeconds());
      workByPoint = new double[(int) Math.max(1, Math.min(MOST_POINTS, phase.seconds()))];
      secondsByPoint = workByPoint.clone();
    }
    lastAt = sample.at();
    work += sample.work();
    seconds += cost.seconds();
    cpuSeconds += cost.cpuSeconds();
    gcSeconds += (cost.gcMillisAfter() - cost.gcMillisBefore()) / 1e3;
    busySeconds += sample.busySeconds();
    allocatedBytes += (double) cost.allocatedBytes();
    repeated |= sample.repeat();

    if (!sample.repeat()) {
      double middle = (sample.at() - sample.busySeconds() / 2 - phase.at()) / phase.seconds();
      int point = (int) Math.max(0, Math.min(workByPoint.length - 1, middle * workByPoint.length));
      workByPoint[point] += sample.work();
      secondsByPoint[point] += cost.seconds();
    }

    TestReport.Part part = sample.part();
    if (part != null && (parts.size() < MOST_PARTS || parts.containsKey(part.name()))) {
      parts.merge(
          part.name(),
          new Best(part, sample.work() / cost.seconds()),
          (was, now) ->
              (phase.seconds() > 0 ? part.bytes() > was.part.bytes() : now.rate > was.rate)
                  ? now
                  : was);
    }
  }

  void add(Observation.Failure failure) {
    if (failures.stream().noneMatch(known -> known.startsWith(failure.cause()))) {
      failures.add("%s (%s)".formatted(failure.cause(), HostEvidence.moment(failure.at())));
    }
  }

  /** Returns an amount for each second of work. */
  double per(double amount) {
    return seconds > 0 ? amount / seconds : 0;
  }

  /** Tells whether the JIT left vectors on the heap, which is slow and no fault of the host. */
  boolean isBoxed() {
    return allocatedBytes > MOST_BYTES_FOR_A_UNIT * work + tasks * 1e6;
  }

  List<TestReport.Part> parts() {
    return parts.values().stream().map(Best::part).toList();
  }

  /** Returns the slowest part's name and rate. */
  Map.Entry<String, Double> slowestPart() {
    return parts.values().stream()
        .min(comparingDouble(Best::rate))
        .map(best -> Map.entry(best.part.name(), best.rate))
        .orElse(Map.entry("", per(work)));
  }

  List<Double> timeline() {
    return IntStream.range(0, workByPoint.length)
        .mapToObj(
            i ->
                secondsByPoint[i] > 0
                    ? new BigDecimal(workByPoint[i] / secondsByPoint[i], new MathContext(3))
                        .doubleValue()
                    : 0)
        .toList();
  }
}
