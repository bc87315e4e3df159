package dev.nimsum.count;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static java.math.BigInteger.ZERO;

import dev.nimsum.exact.ExactCount;
import dev.nimsum.range.Range;
import dev.nimsum.range.RangeSet;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;

/**
 * Reduces the partitions' counts to a total, and compares them with the exact formula. For 1..2^k
 * that is the Fibonacci number F(k + 2), which {@code FibonacciCount} works out.
 *
 * <p>The total alone proves little: most partitions hold no match, and both 0 and 2^k do match. So
 * each partition and each probe is held against its own exact count, and the reported ranges must
 * tile the request exactly once.
 */
public final class Audit {
  private final Range request;
  private final ExactCount exact;
  private final RangeSet reported = new RangeSet();
  private BigInteger count = ZERO;
  private BigInteger resumed = ZERO;

  public Audit(Range request, ExactCount exact) {
    this.request = request;
    this.exact = exact;
  }

  /** Takes over a range on which an earlier run's kernels and the formula agreed. */
  public void resume(Range verified) {
    reported.add(verified);
    resumed = resumed.add(verified.size());
    count = count.add(exact.count(verified));
  }

  /** The reduce step: adds a result to the total, and returns what is wrong with the result. */
  public Optional<Mismatch> add(PartitionResult result) {
    Range range = result.range();
    count = count.add(result.count());
    boolean doubled = reported.overlaps(range);
    reported.add(range);
    if (!request.contains(range)) {
      return Optional.of(blame(Mismatch.of(Mismatch.Kind.SURPLUS, range, ZERO, ONE), result));
    }
    return doubled
        ? Optional.of(blame(Mismatch.of(Mismatch.Kind.SURPLUS, range, ONE, TWO), result))
        : checkAnswer(result);
  }

  public Optional<Mismatch> checkAnswer(PartitionResult result) {
    return compare(Mismatch.Kind.PARTITION, result.range(), result.count())
        .or(() -> compare(Mismatch.Kind.PROBE, result.probe(), result.answer().probeCount()))
        .map(mismatch -> blame(mismatch, result));
  }

  private static Mismatch blame(Mismatch mismatch, PartitionResult result) {
    return mismatch.on(result.machine().host(), result.machine().executor(), result.cost().cpus());
  }

  /** Returns the ranges that no result covered. For when all tasks have reported. */
  public List<Mismatch> checkTiling() {
    return gaps().stream().map(gap -> Mismatch.of(Mismatch.Kind.MISSING, gap, ONE, ZERO)).toList();
  }

  /** The compare step: holds the total against the formula's answer for the whole range. */
  public Optional<Mismatch> checkTotal() {
    return compare(Mismatch.Kind.TOTAL, request, count);
  }

  private Optional<Mismatch> compare(Mismatch.Kind kind, Range range, BigInteger actual) {
    return Mismatch.of(kind, range, exact.count(range), actual).ifWrong();
  }

  public List<Range> gaps() {
    return reported.gaps(request);
  }

  public BigInteger count() {
    return count;
  }

  public BigInteger expected() {
    return exact.count(request);
  }

  public BigInteger resumed() {
    return resumed;
  }
}
