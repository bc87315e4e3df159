package dev.nimsum.check.workload;

import dev.nimsum.base.Timer;
import dev.nimsum.spark.Meter;
import dev.nimsum.spark.Task;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Runs every test's work until the JIT is done with it. */
record WarmUp(Plan plan) implements Task<Boolean> {
  private static final double WINDOW_SECONDS = 0.1;
  private static final double LONGEST_SECONDS = 4;
  private static final Set<String> WARM = ConcurrentHashMap.newKeySet();

  @Override
  public Boolean run(Context context) throws Exception {
    for (Workload test : plan.tests()) {
      test.warmUp(plan, context.heartbeat());
    }
    return true;
  }

  /**
   * Ends once the rate has stopped rising and no other thread of the JVM is busy. The rate alone
   * also stands still while the compiler is at work.
   */
  static void untilSteady(String name, Runnable step) {
    double lastRate = 0;
    for (Timer timer = Timer.start(); !WARM.contains(name) && timer.seconds() < LONGEST_SECONDS; ) {
      double allBefore = processSeconds();
      Meter meter = new Meter(() -> {});
      long steps = 0;
      for (; meter.seconds() < WINDOW_SECONDS; steps++) {
        step.run();
      }
      double own = meter.read().cpuSeconds();
      if (steps / own < 1.1 * lastRate && processSeconds() - allBefore < 1.3 * own) {
        break;
      }
      lastRate = steps / own;
    }
    WARM.add(name);
  }

  private static double processSeconds() {
    return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO).toMillis() / 1e3;
  }
}
