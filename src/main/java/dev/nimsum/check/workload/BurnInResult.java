package dev.nimsum.check.workload;

import dev.nimsum.base.Timer;
import dev.nimsum.check.verdict.TestReport;
import dev.nimsum.count.Mismatch;
import dev.nimsum.spark.Cost;
import dev.nimsum.spark.Meter;
import dev.nimsum.spark.Task;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** What a task of the burn-in did. {@code cost} is that of its steps alone. */
record BurnInResult(
    long steps, List<Long> answer, Cost cost, double busySeconds, TestReport.@Nullable Part part)
    implements Serializable {

  /** A task. It ends when its time is up or, in a rerun, after so many steps. */
  record Order(
      CoreWorkload test,
      Plan plan,
      long seed,
      double seconds,
      long mostSteps,
      @Nullable String drill)
      implements Task<BurnInResult> {

    @Override
    public BurnInResult run(Context context) {
      return test.lap(this, context.heartbeat());
    }

    BurnInResult takeSteps(Runnable heartbeat) {
      Timer busy = Timer.start();
      CoreWorkload.Load load = test.start(plan, seed, Math.min(1, seconds / 2));
      double working = Plan.SLOW.equals(drill) ? seconds / 3 : seconds;
      if (drill != null && !Plan.SLOW.equals(drill)) {
        load.spoil(drill);
      }
      Meter meter = new Meter(heartbeat);
      long steps = 0;
      do {
        load.step(meter);
        meter.run();
      } while (++steps < mostSteps && busy.seconds() < working);
      while (working < seconds && busy.seconds() < seconds) {
        LockSupport.parkNanos(1_000_000);
      }
      return new BurnInResult(
          steps,
          LongStream.of(load.answer()).boxed().toList(),
          meter.read(),
          busy.seconds(),
          load.part());
    }
  }

  Optional<Mismatch> compare(Order order) {
    return order.test.compare(
        order.seed, steps, answer.stream().mapToLong(Long::longValue).toArray());
  }
}
