package dev.nimsum.task;

import dev.nimsum.kernel.Counted;
import dev.nimsum.kernel.Kernel;
import dev.nimsum.kernel.Kernels;
import dev.nimsum.result.Machine;
import dev.nimsum.spark.SparkInternals;
import dev.nimsum.spark.Task;
import dev.nimsum.spark.Timer;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.apache.spark.SparkEnv;
import org.jspecify.annotations.Nullable;

/** The executor's side: filters one partition and its probe. */
public record CountTask(Workload workload, boolean warmUp, @Nullable Drill drill)
    implements Task<Assignment, Tally> {

  @Override
  public List<Tally> call(Assignment assignment, Runnable checkpoint) {
    Kernels kernels = Kernels.select(workload.kernel());
    if (warmUp) {
      kernels.warmUp(workload.family(), checkpoint);
    }
    Kernel kernel = kernels.create(workload.family(), workload.strategy());

    long gcBefore = gcMillis();
    long cpuBefore = cpuNanos();
    Processors processors = new Processors();
    Runnable step =
        () -> {
          checkpoint.run();
          processors.sampleIfDue();
        };
    long allocatedBefore = allocatedBytes();
    Timer timer = Timer.start();
    Counted counted = kernel.count(assignment.range(), step);
    Counted probed = kernel.count(assignment.probe(), step);
    if (drill != null) {
      drill.dawdle(timer, assignment.first(), step);
    }
    Tally.Cost cost =
        new Tally.Cost(
            timer.seconds(),
            (cpuNanos() - cpuBefore) / 1e9,
            gcBefore,
            gcMillis(),
            allocatedBytes() - allocatedBefore,
            processors.seen());

    Tally.Answer answer = new Tally.Answer(counted, probed.matches());
    if (drill != null) {
      answer = drill.corrupt(answer, assignment.first());
    }
    return List.of(
        new Tally(assignment.range(), assignment.probe(), answer, machine(kernels), cost));
  }

  private static Machine machine(Kernels kernels) {
    return new Machine(
        SparkEnv.get().executorId(),
        SparkInternals.thisHost(),
        Machine.THIS_JVM,
        Machine.THIS_CPU,
        kernels.name(),
        kernels.vectorBits(),
        kernels.fallbackReason());
  }

  private static long cpuNanos() {
    return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
  }

  private static long allocatedBytes() {
    return ManagementFactory.getThreadMXBean() instanceof com.sun.management.ThreadMXBean threads
        ? threads.getCurrentThreadAllocatedBytes()
        : 0;
  }

  private static long gcMillis() {
    return ManagementFactory.getGarbageCollectorMXBeans().stream()
        .mapToLong(GarbageCollectorMXBean::getCollectionTime)
        .sum();
  }
}
