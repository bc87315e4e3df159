package dev.nimsum.task;

import dev.nimsum.kernel.Counted;
import dev.nimsum.kernel.Kernel;
import dev.nimsum.kernel.Kernels;
import dev.nimsum.result.Cost;
import dev.nimsum.result.Machine;
import dev.nimsum.spark.SparkInternals;
import dev.nimsum.spark.Task;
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

    Meter meter = new Meter(checkpoint);
    Counted counted = kernel.count(assignment.range(), meter);
    Counted probed = kernel.count(assignment.probe(), meter);
    Cost cost = meter.read();

    Tally.Answer answer = new Tally.Answer(counted, probed.matches());
    if (drill != null) {
      answer = drill.corrupt(answer, assignment.first());
    }
    return List.of(
        new Tally(assignment.range(), assignment.probe(), answer, machine(kernels), cost));
  }

  /** Describes the executor that this code runs on. */
  public static Machine machine(Kernels kernels) {
    return new Machine(
        SparkEnv.get().executorId(),
        SparkInternals.thisHost(),
        Machine.THIS_JVM,
        Machine.THIS_CPU,
        kernels.name(),
        kernels.vectorBits(),
        kernels.fallbackReason());
  }
}
