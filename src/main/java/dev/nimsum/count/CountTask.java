package dev.nimsum.count;

import dev.nimsum.kernel.Counted;
import dev.nimsum.kernel.Kernel;
import dev.nimsum.kernel.Kernels;
import dev.nimsum.spark.Machine;
import dev.nimsum.spark.Meter;
import dev.nimsum.spark.Task;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The executor's side: puts partitions and their probes through the filter. For (n, 2n, 3n) that is
 * {@link ClassicKernel#matches}.
 */
public record CountTask(
    Search search, List<Assignment> partitions, boolean warmUp, @Nullable Drill drill)
    implements Task<List<Tally>> {
  @Override
  public List<Tally> run(Context context) {
    Kernels kernels = Kernels.select(search.kernel());
    if (warmUp) {
      kernels.warmUp(search.family(), context.heartbeat());
    }
    Kernel kernel = kernels.create(search.family(), search.strategy());
    Machine machine = Machine.of(context, kernels);
    Meter meter = new Meter(context.heartbeat());
    List<List<BigInteger>> answers = new ArrayList<>();
    for (Assignment partition : partitions) {
      Counted counted = kernel.count(partition.range(), meter);
      Tally.Answer answer =
          new Tally.Answer(counted, kernel.count(partition.probe(), meter).matches());
      answers.add(
          Tally.numbers(
              partition, drill == null ? answer : drill.corrupt(answer, partition.first())));
    }
    return Tally.packed(answers, machine, meter.read().sharedAmong(answers.size()));
  }
}
