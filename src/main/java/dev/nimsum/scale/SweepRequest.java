package dev.nimsum.scale;

import static java.math.BigInteger.ONE;

import dev.nimsum.base.UsageException;
import dev.nimsum.count.CountRequest;
import dev.nimsum.count.Fault;
import dev.nimsum.count.Search;
import dev.nimsum.kernel.KernelChoice;
import dev.nimsum.kernel.Strategy;
import dev.nimsum.range.Family;
import dev.nimsum.range.Range;
import dev.nimsum.store.MayBeAbsent;
import java.math.BigInteger;
import java.util.List;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/**
 * A sweep as the user asked for it. Only an equal request continues a stored sweep.
 *
 * @param cores empty to let the cluster's size decide
 * @param exponents empty to let the cluster's speed decide
 * @param partitions empty to let the cluster's size decide, and in the other modes
 * @param budgetSeconds makes an exponent sweep a ladder, which climbs for this long
 */
public record SweepRequest(
    Mode mode,
    List<Integer> cores,
    List<Integer> exponents,
    List<Integer> partitions,
    int repeats,
    Strategy strategy,
    KernelChoice kernel,
    @MayBeAbsent @Nullable Fault drill,
    @MayBeAbsent @Nullable Long budgetSeconds) {
  public static final int MAX_REPEATS = 100;
  private static final int MAX_POINTS = 64;

  public SweepRequest {
    cores = cores.stream().distinct().sorted().toList();
    exponents = exponents.stream().distinct().sorted().toList();
    partitions = partitions.stream().distinct().sorted().toList();
    if (mode == Mode.EXPONENT && cores.size() > 1) {
      throw new UsageException("an exponent sweep takes one number of cores");
    }
    if (NumberUtils.max(cores.size(), exponents.size(), partitions.size()) > MAX_POINTS) {
      throw new UsageException("a sweep has at most " + MAX_POINTS + " points");
    }
    if (repeats < 1 || repeats > MAX_REPEATS) {
      throw new UsageException("repeats (" + repeats + ") must be 1 to " + MAX_REPEATS);
    }
  }

  int mostCores() {
    return cores.stream().reduce(1, Math::max);
  }

  Search search() {
    return new Search(Family.CLASSIC, strategy, kernel);
  }

  /** Returns the work in 1..2^exponent. */
  BigInteger workOf(int exponent) {
    return CountRequest.measureOf(strategy).work(Range.ofExponent(exponent));
  }

  BigInteger workOf(Setting setting) {
    int shares = mode == Mode.WEAK ? setting.cores() : 1;
    return workOf(setting.exponent()).multiply(BigInteger.valueOf(shares));
  }

  Range rangeOf(Setting setting) {
    return rangeHolding(workOf(setting));
  }

  Range rangeHolding(BigInteger work) {
    return CountRequest.measureOf(strategy).holding(ONE, work);
  }
}
