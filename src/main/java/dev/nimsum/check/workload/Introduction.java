package dev.nimsum.check.workload;

import dev.nimsum.check.verdict.Facts;
import dev.nimsum.kernel.Kernels;
import dev.nimsum.spark.Machine;
import dev.nimsum.spark.Task;
import java.io.Serializable;

/** An executor's first answer: who and what it is. The times are by its own calendar clock. */
record Introduction(
    Machine machine, ThisHost.Identity identity, Facts facts, long beganMillis, long endedMillis)
    implements Serializable {

  /** Runs on the executor, and warms its JVM up for every test. */
  static Introduction give(Plan plan, Task.Context context) throws Exception {
    long began = System.currentTimeMillis();
    for (Workload test : plan.tests()) {
      test.warmUp(plan, context.heartbeat());
    }
    return new Introduction(
        Machine.of(context, Kernels.select(plan.kernel())),
        ThisHost.identity(),
        ThisHost.facts(),
        began,
        System.currentTimeMillis());
  }

  /** It cannot have begun before it was asked for, or ended after it was received. */
  Facts factsAsSeenBetween(long askedMillis, long receivedMillis) {
    return facts.withClockOffset(
        (Math.max(0, endedMillis - receivedMillis) + Math.min(0, beganMillis - askedMillis)) / 1e3);
  }
}
