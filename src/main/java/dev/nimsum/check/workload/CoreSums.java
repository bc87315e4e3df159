package dev.nimsum.check.workload;

import dev.nimsum.base.Figures;
import dev.nimsum.check.verdict.HostReport;
import dev.nimsum.check.verdict.Observation;
import dev.nimsum.check.verdict.TestReport;
import dev.nimsum.spark.Cost;
import dev.nimsum.spark.Machine;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.commons.math3.util.Precision;
import org.jspecify.annotations.Nullable;

/** What one host's cores did in one test of the burn-in. */
final class CoreSums {
  private static final int MOST_POINTS = 60;
  private static final int MOST_PARTS = 64;

  /** A well compiled kernel allocates a tenth of this at most. */
  private static final double MOST_BYTES_FOR_A_UNIT = 0.01;

  /** A processor with less CPU time than this has no rate. */
  private static final double FEWEST_SECONDS = 1;

  private final CoreWorkload test;
  private final double start;
  private final double step;
  private final Map<Integer, BurnInTask.Stint> stints = new TreeMap<>();
  private final Map<String, TestReport.Part> parts = new TreeMap<>();
  private final double[] workByPoint;
  private final double[] secondsByPoint;
  private long tasks;
  private double work;
  private double seconds;
  private double cpuSeconds;
  private double gcSeconds;
  private double busySeconds;
  private double allocatedBytes;

  CoreSums(CoreWorkload test, Plan plan) {
    this.test = test;
    start = plan.startOf(test);
    workByPoint = new double[(int) Math.max(1, Math.min(MOST_POINTS, plan.secondsOf(test)))];
    secondsByPoint = workByPoint.clone();
    step = plan.secondsOf(test) / workByPoint.length;
  }

  void add(BurnInTask.Done done, double at) {
    Cost cost = done.cost();
    double ownWork = done.steps() * test.workInAStep();
    tasks++;
    work += ownWork;
    seconds += cost.seconds();
    cpuSeconds += cost.cpuSeconds();
    gcSeconds += cost.gcSeconds();
    busySeconds += done.busySeconds();
    allocatedBytes += (double) cost.allocatedBytes();
    cost.cpus().forEach(cpu -> stints.putIfAbsent(cpu, new BurnInTask.Stint(cpu, 0, 0)));
    done.stints().forEach(stint -> stints.merge(stint.processor(), stint, BurnInTask.Stint::plus));

    // A task counts in each point for as long as it ran there, so only a whole idle point is a gap.
    double ran = cost.cpuSeconds() < cost.seconds() / 4 ? cost.cpuSeconds() : cost.seconds();
    for (int point = 0; point < workByPoint.length; point++) {
      double from = start + point * step;
      double within = Math.min(at, from + step) - Math.max(at - ran, from);
      if (within > 0) {
        workByPoint[point] += ownWork * within / cost.seconds();
        secondsByPoint[point] += within;
      }
    }

    TestReport.Part part = done.part();
    if (part != null && (parts.size() < MOST_PARTS || parts.containsKey(part.name()))) {
      parts.merge(part.name(), part, (was, now) -> now.bytes() > was.bytes() ? now : was);
    }
  }

  /** Returns the time of the steps alone, over all cores. */
  double seconds() {
    return seconds;
  }

  /** Returns how long the host was at work, by its slots or its processors, whichever are fewer. */
  double presence(int cores, double crowding) {
    return Math.max(busySeconds, cpuSeconds * crowding) / cores;
  }

  List<TestReport.Part> parts() {
    return List.copyOf(parts.values());
  }

  double ratePerCpuSecond() {
    return work / Math.max(1e-6, cpuSeconds);
  }

  /** Tells whether the JIT left vectors on the heap, which is slow and no fault of the host. */
  boolean isBoxed(Machine machine) {
    return machine.vectorBits() > 0 && allocatedBytes > MOST_BYTES_FOR_A_UNIT * work + tasks * 1e6;
  }

  /** Returns the rate of each processor that was seen, or 0 if it has none. */
  Map<Integer, Double> byProcessor() {
    Map<Integer, Double> rates = new TreeMap<>();
    for (BurnInTask.Stint stint : stints.values()) {
      boolean hasRate = test.testsEachProcessor() && stint.cpuSeconds() >= FEWEST_SECONDS;
      double ownWork = stint.steps() * test.workInAStep();
      rates.put(stint.processor(), hasRate ? rate(ownWork, stint.cpuSeconds()) : 0);
    }
    return rates;
  }

  Observation.Coverage coverage(Machine machine, int cores, @Nullable String gap) {
    String bits = machine.vectorBits() > 0 ? " " + machine.vectorBits() : "";
    HostReport.Measured measured =
        new HostReport.Measured(
            machine.cpu(),
            machine.kernel() + bits + (isBoxed(machine) ? " boxed on " + machine.host() : ""),
            tasks,
            Precision.round(seconds / cores, 1),
            Precision.round(cpuSeconds / seconds, 3),
            Precision.round(gcSeconds / seconds, 3),
            IntStream.range(0, workByPoint.length).mapToObj(this::rateAt).toList());
    return new Observation.Coverage(
        test.name(), machine.host(), seconds / cores, tasks, parts(), gap, byProcessor(), measured);
  }

  private double rateAt(int point) {
    return rate(workByPoint[point], secondsByPoint[point]);
  }

  private static double rate(double work, double seconds) {
    return seconds > 0 ? Figures.rounded(work / seconds, 3).doubleValue() : 0;
  }
}
