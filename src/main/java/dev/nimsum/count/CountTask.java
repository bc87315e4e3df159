package dev.nimsum.count;

import dev.nimsum.kernel.Kernel;
import dev.nimsum.kernel.Kernels;
import dev.nimsum.kernel.MatchCount;
import dev.nimsum.spark.Cost;
import dev.nimsum.spark.Machine;
import dev.nimsum.spark.Meter;
import dev.nimsum.spark.Task;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The executor's side of a count: puts each partition through the filter.
 *
 * <p>For (n, 2n, 3n), {@code ClassicKernel} walks a partition block by block, and {@code
 * VectorLanes.addMisses} tests each n. A JVM without the Vector API does the same in {@code
 * PlainLanes.addMisses}.
 *
 * @param partitions usually one; several only where a ledger has left small gaps
 * @param warmUp whether the count is long enough to wait for the JIT first
 */
public record CountTask(
    Search search, List<CountPartition> partitions, boolean warmUp, @Nullable Drill drill)
    implements Task<TaskResult> {
  @Override
  public TaskResult run(Context context) {
    Kernels kernels = Kernels.select(search.kernel());
    if (warmUp) {
      kernels.warmUp(search.family(), context.heartbeat());
    }
    Kernel kernel = kernels.create(search.family(), search.strategy());
    Machine machine = Machine.of(context, kernels);

    Meter meter = new Meter(context.heartbeat());
    List<PartitionResult.Answer> answers =
        partitions.stream().map(one -> count(one, kernel, meter)).toList();

    Cost each = meter.read().sharedAmong(partitions.size());

    List<PartitionResult> results = new ArrayList<>();
    for (int i = 0; i < partitions.size(); i++) {
      CountPartition partition = partitions.get(i);
      results.add(
          new PartitionResult(partition.range(), partition.probe(), answers.get(i), machine, each));
    }
    return new TaskResult(results);
  }

  private PartitionResult.Answer count(
      CountPartition partition, Kernel kernel, Runnable heartbeat) {
    MatchCount counted = kernel.count(partition.range(), heartbeat);
    BigInteger probeCount = kernel.count(partition.probe(), heartbeat).matches();
    PartitionResult.Answer answer = new PartitionResult.Answer(counted, probeCount);
    return drill == null ? answer : drill.corrupt(answer, partition.first());
  }

  private Object writeReplace() {
    return new Wire.OfTask(this);
  }
}
