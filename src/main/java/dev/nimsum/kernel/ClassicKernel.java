package dev.nimsum.kernel;

import static java.math.BigInteger.ONE;

import dev.nimsum.range.Range;
import java.math.BigInteger;

/**
 * The kernel for (n, 2n, 3n): the filter {@code (n & (n << 1)) == 0}.
 *
 * <p>A <em>block</em> is the numbers that differ only in their {@link LowBits}. Its high bits are
 * boiled down to a 16-bit <em>head</em>, which is joined into each candidate's lane: a clash if
 * they have one, and otherwise their lowest bit, which may clash with the highest low bit.
 */
public final class ClassicKernel implements Kernel {
  /** Blocks whose numbers differ only in this many bits are walked in a long. */
  private static final int SEGMENT_BITS = 32;

  private final Lanes lanes;
  private final boolean prune;
  private final LowBits lows;
  private final short[] heads;

  ClassicKernel(Lanes lanes, Strategy strategy) {
    this.lanes = lanes;
    prune = strategy == Strategy.PRUNE;
    lows = prune ? LowBits.WITHOUT_ADJACENT_ONES : LowBits.ALL;
    heads = new short[Lanes.MAX_HEADS];
  }

  /** The filter. {@link Lanes} applies it to many candidates at once. */
  public static boolean matches(long n) {
    return (n & (n << 1)) == 0;
  }

  @Override
  public Counted count(Range range, Runnable heartbeat) {
    int largest = (1 << lows.width) - 1;
    BigInteger first = range.from().shiftRight(lows.width);
    BigInteger last = range.to().shiftRight(lows.width);
    int firstLow = range.from().intValue() & largest;
    int lastLow = range.to().intValue() & largest;
    BigInteger end = last.add(ONE);
    if (first.equals(last)) {
      return countBlocks(first, end, lows.between(firstLow, lastLow), heartbeat);
    }
    BigInteger second = first.add(ONE);
    return countBlocks(first, second, lows.between(firstLow, largest), heartbeat)
        .plus(countBlocks(second, last, lows, heartbeat))
        .plus(countBlocks(last, end, lows.between(0, lastLow), heartbeat));
  }

  /** Counts in the blocks from {@code first} up to, but without, {@code end}. */
  private Counted countBlocks(BigInteger first, BigInteger end, LowBits low, Runnable heartbeat) {
    Counted counted = Counted.NOTHING;
    for (BigInteger block = skip(first); block.compareTo(end) < 0; ) {
      BigInteger segment = block.shiftRight(SEGMENT_BITS);
      BigInteger stop = segment.add(ONE).shiftLeft(SEGMENT_BITS).min(end);
      // The segment's own lowest bit comes along, for the seam between the two.
      long start = block.longValue() & ((2L << SEGMENT_BITS) - 1);
      long blocks = stop.subtract(block).longValue();
      boolean clash = clashes(segment).signum() != 0;
      counted = counted.plus(countSegment(start, start + blocks, clash, low, heartbeat));
      block = skip(stop);
    }
    return counted;
  }

  private Counted countSegment(long block, long end, boolean clash, LowBits low, Runnable check) {
    long matches = 0;
    long blocks = 0;
    while (block < end) {
      check.run();
      int used = 0;
      for (; used < heads.length && block < end; block = prune ? nextValid(block) : block + 1) {
        boolean valid = !clash && matches(block);
        heads[used++] = valid ? (short) ((block & 1) << lows.width) : LowBits.CLASH;
      }
      blocks += used;
      while (used % Lanes.HEAD_GROUP != 0) {
        heads[used++] = LowBits.CLASH;
      }
      matches += lanes.countWithoutAdjacentOnes(low, heads, used);
    }
    return Counted.of(matches, blocks * low.size());
  }

  /** Returns the first block from this one on that the strategy visits. */
  private BigInteger skip(BigInteger block) {
    while (prune && clashes(block).signum() != 0) {
      // Nothing can match until a carry clears the highest clash.
      int lowerOne = clashes(block).bitLength() - 2;
      block = block.shiftRight(lowerOne).add(ONE).shiftLeft(lowerOne);
    }
    return block;
  }

  /** Steps from one number without adjacent ones to the next. */
  private static long nextValid(long valid) {
    // With the place below each one filled in, adding 1 carries to the lowest place that is free.
    long blocked = valid >>> 1;
    return ((valid | blocked) + 1) & ~blocked;
  }

  private static BigInteger clashes(BigInteger n) {
    return n.and(n.shiftLeft(1));
  }
}
