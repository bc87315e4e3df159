package dev.nimsum.job;

import dev.nimsum.kernel.Strategy;
import dev.nimsum.range.Range;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * One count to run.
 *
 * @param partitions how many equal partitions to cut, or null to size them by the measured rate
 */
public record CountRequest(
    String runId,
    Range range,
    Workload workload,
    @Nullable Integer partitions,
    @Nullable Fault fault) {
  private static final int MAX_WORK_EXPONENT = 72;

  public CountRequest {
    requireFeasible(range, workload);
  }

  /** Refuses a count that no cluster could finish. */
  public static void requireFeasible(Range range, Workload workload) {
    if (workload.measure().work(range).compareTo(BigInteger.ONE.shiftLeft(MAX_WORK_EXPONENT)) > 0) {
      boolean couldPrune = workload.strategy() == Strategy.SCAN && workload.family().isClassic();
      throw new IllegalArgumentException(
          "this count would test more than 2^"
              + MAX_WORK_EXPONENT
              + " candidates; use 'exact' for the formula's answer, "
              + (couldPrune ? "--strategy prune (up to k = 103), " : "")
              + "or a narrower --from/--to window");
    }
  }

  BigInteger work() {
    return workload.measure().work(range);
  }
}
