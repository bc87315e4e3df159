package dev.nimsum.count;

import static java.math.BigInteger.ONE;

import dev.nimsum.base.UsageException;
import dev.nimsum.exact.FibonacciCount;
import dev.nimsum.kernel.KernelChoice;
import dev.nimsum.kernel.LoopKernel;
import dev.nimsum.kernel.Strategy;
import dev.nimsum.range.Measure;
import dev.nimsum.range.Range;
import dev.nimsum.store.Location;
import java.math.BigInteger;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * One count to run.
 *
 * @param partitions how many equal partitions to cut, or null to size them by the measured rate
 * @param minCores how many cores to wait for before the first task
 */
public record CountRequest(
    String runId,
    Range range,
    Search search,
    @Nullable Integer partitions,
    int minCores,
    @Nullable Fault fault,
    @Nullable Location ledger) {
  public static final int MAX_WORK_EXPONENT = 72;

  /** With less work than this, waiting for the JIT takes longer than the count. */
  private static final BigInteger WORTH_WARMING_UP = ONE.shiftLeft(24);

  public CountRequest {
    requireFeasible(range, search, "");
  }

  /** Refuses a count that no cluster could finish. */
  public static void requireFeasible(Range range, Search search, String advice) {
    if (measureOf(search.strategy()).work(range).compareTo(ONE.shiftLeft(MAX_WORK_EXPONENT)) > 0) {
      throw new UsageException(
          "this count would test more than 2^" + MAX_WORK_EXPONENT + " candidates" + advice);
    }
    BigInteger last = LoopKernel.lastFor(search.family());
    if (search.kernel() == KernelChoice.LOOP && range.to().compareTo(last) > 0) {
      throw new UsageException("the loop kernel works in 64 bits, and so only up to n = " + last);
    }
  }

  /** A scan's time follows the numbers in a range, a pruned run's the matches. */
  public static Measure measureOf(Strategy strategy) {
    return strategy == Strategy.SCAN ? Measure.WIDTH : new FibonacciCount();
  }

  /** Returns a count of at most so much work from its start, with a partition for each core. */
  public CountRequest firstPart(BigInteger work, int cores) {
    if (work.compareTo(work()) >= 0) {
      return this;
    }
    Range part = measure().holding(range.from(), work);
    return new CountRequest(runId, part, search, Math.max(1, cores), minCores, fault, ledger);
  }

  Measure measure() {
    return measureOf(search.strategy());
  }

  BigInteger work() {
    return measure().work(range);
  }

  boolean isWorthWarmingUp() {
    return work().compareTo(WORTH_WARMING_UP) > 0;
  }

  CountTask task(List<CountPartition> assigned) {
    return new CountTask(
        search, assigned, isWorthWarmingUp(), fault == null ? null : new Drill(fault, runId));
  }

  /** Writes {@code k = 30}, or any other range. */
  String describe() {
    OptionalInt k = range.exponent();
    return k.isPresent() ? "k = " + k.getAsInt() : StringUtils.abbreviate("n in " + range, 200);
  }

  CountResult.Question question() {
    return new CountResult.Question(
        search.family().multipliers(),
        range.from(),
        range.to(),
        search.strategy(),
        Objects.toString(fault, null),
        ledger == null ? null : ledger.toString().replaceFirst("//[^/]*:[^/]*@", "//"));
  }
}
