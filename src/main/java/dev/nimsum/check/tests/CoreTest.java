package dev.nimsum.check.tests;

import dev.nimsum.check.record.TestReport;
import dev.nimsum.result.Mismatch;
import dev.nimsum.spark.UnfinishedException;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A test of the burn-in: every core takes steps until its task's time is up, and the driver knows
 * the exact answer for any seed and number of steps.
 */
public interface CoreTest extends HostTest {

  /** One task's work, on the executor. */
  interface Load {
    /** Does a few milliseconds of work. */
    void step(Runnable checkpoint);

    /** Makes the answer wrong, as a fault in the hardware would. */
    void spoil(String drill);

    long[] answer();

    /** Names what was tested, where that is more than the processor. */
    default TestReport.@Nullable Part part() {
      return null;
    }
  }

  /** Runs on the executor, before the clock starts, and may take {@code seconds} to prepare. */
  Load start(Plan plan, long seed, double seconds);

  /** Runs on the driver, and returns what is wrong with an answer. */
  Optional<Mismatch> compare(long seed, long steps, long[] answer);

  /** Returns the work in a step, in the unit of the test's rate. */
  double workInAStep();

  /** Returns its part of the burn-in's duration, beside the other tests' weights. */
  default int weight() {
    return 1;
  }

  /** Runs a task, on the executor. */
  default Lap lap(Lap.Order order, Runnable checkpoint) {
    return order.takeSteps(checkpoint);
  }

  @Override
  default void warmUp(Plan plan, Runnable checkpoint) {
    Load load = start(plan, 0, 0);
    WarmUp.untilSteady(name() + plan.kernel(), () -> load.step(checkpoint));
  }

  @Override
  default void run(Session session) throws UnfinishedException, InterruptedException {
    new BurnIn(this, session).run();
  }

  @Override
  default void repeat(Session session, Set<String> hosts)
      throws UnfinishedException, InterruptedException {
    new BurnIn(this, session).prolong(hosts);
  }
}
