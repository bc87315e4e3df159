package dev.nimsum.job;

import dev.nimsum.kernel.Counted;
import dev.nimsum.kernel.Kernel;
import dev.nimsum.kernel.Kernels;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.math.BigInteger;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.jspecify.annotations.Nullable;

/** The executor's side: filters one partition and its probe. */
record CountTask(String runId, Workload workload, boolean warmUp, @Nullable Fault fault)
    implements Task {
  /** With less work than this, waiting for the JIT takes longer than the count. */
  private static final BigInteger WORTH_WARMING_UP = BigInteger.ONE.shiftLeft(24);

  static CountTask of(CountRequest request) {
    boolean warmUp = request.work().compareTo(WORTH_WARMING_UP) > 0;
    return new CountTask(request.runId(), request.workload(), warmUp, request.fault());
  }

  /** Returns the tally, or nothing if the assignment is meant for another executor. */
  @Override
  public List<Tally> call(Assignment assignment) {
    Kernels kernels = Kernels.select(workload.kernel());
    Machine machine = Machine.here(kernels);
    if (assignment.onlyOn() != null && !assignment.onlyOn().equals(machine.executor())) {
      return List.of();
    }
    TaskContext task = TaskContext.get();
    Runnable stopIfKilled =
        () -> {
          if (task.isInterrupted()) {
            throw new TaskKilledException("cancelled");
          }
        };
    if (warmUp) {
      kernels.warmUp(workload.family(), stopIfKilled);
    }
    Kernel kernel = kernels.create(workload.family(), workload.strategy());

    long gcBefore = gcMillis();
    long cpuBefore = cpuNanos();
    long began = System.nanoTime();
    Counted counted = kernel.count(assignment.range(), stopIfKilled);
    Counted probed = kernel.count(assignment.probe(), stopIfKilled);
    double seconds = (System.nanoTime() - began) / 1e9;
    Tally.Cost cost = new Tally.Cost(seconds, (cpuNanos() - cpuBefore) / 1e9, gcBefore, gcMillis());

    Tally.Answer answer = new Tally.Answer(counted, probed.matches());
    if (fault != null) {
      answer = fault.corrupt(answer, assignment.first(), runId);
    }
    return List.of(new Tally(assignment.range(), assignment.probe(), answer, machine, cost));
  }

  private static long cpuNanos() {
    return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
  }

  private static long gcMillis() {
    return ManagementFactory.getGarbageCollectorMXBeans().stream()
        .mapToLong(GarbageCollectorMXBean::getCollectionTime)
        .sum();
  }
}
