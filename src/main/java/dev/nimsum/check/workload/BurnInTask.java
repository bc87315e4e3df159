package dev.nimsum.check.workload;

import dev.nimsum.base.Timer;
import dev.nimsum.check.verdict.TestReport;
import dev.nimsum.count.Mismatch;
import dev.nimsum.spark.Cost;
import dev.nimsum.spark.Meter;
import dev.nimsum.spark.Task;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A task of the burn-in. It ends when its time is up or, in a rerun, after so many steps. */
record BurnInTask(
    CoreWorkload test, Plan plan, long seed, double seconds, long mostSteps, @Nullable String drill)
    implements Task<BurnInTask.Done> {

  /** What it did. {@code cost} is that of its steps alone. */
  record Done(
      long steps,
      List<Long> answer,
      Cost cost,
      double busySeconds,
      List<Stint> stints,
      TestReport.@Nullable Part part)
      implements Serializable {}

  /** The steps that were taken on one processor. */
  record Stint(int processor, double steps, double cpuSeconds) implements Serializable {
    Stint plus(Stint other) {
      return new Stint(processor, steps + other.steps, cpuSeconds + other.cpuSeconds);
    }

    Stint until(Stint later) {
      return new Stint(processor, later.steps - steps, later.cpuSeconds - cpuSeconds);
    }
  }

  @Override
  public Done run(Context context) {
    Timer busy = Timer.start();
    CoreWorkload.Load load = test.start(plan, seed, Math.min(1, seconds / 2));
    double working = Plan.SLOW.equals(drill) ? seconds / 3 : seconds;
    if (drill != null && !Plan.SLOW.equals(drill)) {
      load.spoil(drill);
    }
    Meter meter = new Meter(context.heartbeat());
    Map<Integer, Stint> stints = new HashMap<>();
    Stint before = new Stint(meter.processor(), 0, 0);
    long steps = 0;
    for (boolean more = true; more; ) {
      load.step(meter);
      meter.run();
      more = ++steps < mostSteps && busy.seconds() < working;
      if (!more || meter.processor() != before.processor) {
        Stint now = new Stint(meter.processor(), (double) steps, meter.cpuSeconds());
        stints.merge(before.processor, before.until(now), Stint::plus);
        before = now;
      }
    }
    while (working < seconds && busy.seconds() < seconds) {
      LockSupport.parkNanos(1_000_000);
    }
    stints.remove(Meter.UNKNOWN_PROCESSOR);
    return new Done(
        steps,
        LongStream.of(load.answer()).boxed().toList(),
        meter.read(),
        busy.seconds(),
        List.copyOf(stints.values()),
        load.part());
  }

  Optional<Mismatch> compare(Done done) {
    return test.compare(
        seed, done.steps, done.answer.stream().mapToLong(Long::longValue).toArray());
  }
}
