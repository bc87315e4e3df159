package dev.nimsum.range;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Cuts ranges into partitions, one at a time, so that no list of all partitions ever exists. */
public final class Partitioner {
  private final Deque<Range> uncut;
  private final Measure measure;
  private BigInteger remainingWork;
  private long made;

  public Partitioner(List<Range> ranges, Measure measure) {
    this.uncut = new ArrayDeque<>(ranges);
    this.measure = measure;
    this.remainingWork = ranges.stream().map(measure::work).reduce(ZERO, BigInteger::add);
  }

  public boolean hasNext() {
    return !uncut.isEmpty();
  }

  public BigInteger remainingWork() {
    return remainingWork;
  }

  /** Returns the number of partitions cut so far. */
  public long made() {
    return made;
  }

  /** Cuts the next of {@code total} partitions, whose work differs by at most one unit. */
  public Range nextOf(long total) {
    BigInteger left = BigInteger.valueOf(Math.max(1, total - made));
    return next(remainingWork.add(left).subtract(ONE).divide(left));
  }

  /** Cuts a partition that holds {@code work}, or less where one of the ranges ends. */
  public Range next(BigInteger work) {
    Range partition = uncut.removeFirst();
    BigInteger available = measure.work(partition);
    if (work.compareTo(available) < 0) {
      BigInteger end = measure.end(partition.from(), work);
      uncut.addFirst(new Range(end.add(ONE), partition.to()));
      partition = new Range(partition.from(), end);
    }
    remainingWork = remainingWork.subtract(work.min(available));
    made++;
    return partition;
  }
}
