package dev.nimsum.check.workload;

import dev.nimsum.check.verdict.Component;
import dev.nimsum.check.verdict.TestSpec;
import dev.nimsum.count.Mismatch;
import java.util.Optional;

/** Fibonacci by fused multiply-add. Multiplying by phi loses nothing, so any error lasts. */
record FloatWorkload() implements CoreWorkload {
  private static final int ROUNDS_IN_A_STEP = 1024;
  private static final long LANES = GoldenLanes.LANES;

  @Override
  public TestSpec spec() {
    return new TestSpec("float", "multiplications", Component.PROCESSORS, 0, 0.65e9, COUNTERS);
  }

  @Override
  public double workInAStep() {
    return (double) (ROUNDS_IN_A_STEP * LANES);
  }

  @Override
  public Load start(Plan plan, long seed, double seconds) {
    GoldenLanes lanes = new GoldenLanes(GoldenRatio.PRIME, GoldenRatio.PHI, seed + 1);
    return new Load() {
      @Override
      public void step(Runnable heartbeat) {
        lanes.multiply(ROUNDS_IN_A_STEP);
      }

      @Override
      public void spoil(String drill) {
        lanes.flip(0, 51);
      }

      @Override
      public long[] answer() {
        return new long[] {lanes.sum()};
      }
    };
  }

  @Override
  public Optional<Mismatch> compare(long seed, long steps, long[] answer) {
    long n = steps * ROUNDS_IN_A_STEP;
    long exact = GoldenRatio.timesPower(LANES * seed + LANES * (LANES + 1) / 2, n);
    return Mismatch.of("the golden ratio's power " + n + " in floating point", exact, answer[0])
        .ifWrong();
  }
}
