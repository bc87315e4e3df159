package dev.nimsum.check.tests;

import dev.nimsum.check.record.TestReport;
import dev.nimsum.result.Cost;
import dev.nimsum.result.Mismatch;
import dev.nimsum.spark.Timer;
import dev.nimsum.task.Meter;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** What a task of the burn-in did. {@code cost} is that of its steps alone. */
record Lap(
    long steps, List<Long> answer, Cost cost, double busySeconds, TestReport.@Nullable Part part)
    implements Serializable {

  /** A task. It ends when its time is up or, in a rerun, after so many steps. */
  record Order(
      CoreTest test, Plan plan, long seed, double seconds, long mostSteps, @Nullable String drill)
      implements Errand<Lap> {

    @Override
    public Lap run(Runnable checkpoint) {
      return test.lap(this, checkpoint);
    }

    Lap takeSteps(Runnable checkpoint) {
      Timer busy = Timer.start();
      CoreTest.Load load = test.start(plan, seed, Math.min(1, seconds / 2));
      double working = Plan.SLOW.equals(drill) ? seconds / 3 : seconds;
      if (drill != null && !Plan.SLOW.equals(drill)) {
        load.spoil(drill);
      }
      Meter meter = new Meter(checkpoint);
      long steps = 0;
      do {
        load.step(meter);
        meter.run();
      } while (++steps < mostSteps && busy.seconds() < working);
      while (working < seconds && busy.seconds() < seconds) {
        LockSupport.parkNanos(1_000_000);
      }
      return new Lap(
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
