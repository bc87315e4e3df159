package dev.nimsum.check.tests;

import dev.nimsum.check.hosts.ThisHost;
import dev.nimsum.check.record.Facts;
import dev.nimsum.kernel.Kernels;
import dev.nimsum.result.Machine;
import dev.nimsum.task.CountTask;
import java.io.Serializable;

/** An executor's first answer: who and what it is. The times are by its own calendar clock. */
record Greeting(
    Machine machine, ThisHost.Identity identity, Facts facts, long beganMillis, long endedMillis)
    implements Serializable {

  /** Runs on the executor, and warms its JVM up for every test. */
  static Greeting give(Plan plan, Runnable checkpoint) throws Exception {
    long began = System.currentTimeMillis();
    for (HostTest test : plan.tests()) {
      test.warmUp(plan, checkpoint);
    }
    return new Greeting(
        CountTask.machine(Kernels.select(plan.kernel())),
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
