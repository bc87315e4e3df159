package dev.nimsum.kernel;

import static java.math.BigInteger.ONE;

import dev.nimsum.range.Range;
import java.math.BigInteger;
import java.util.Arrays;

/**
 * The kernel for (n, 2n, 3n). It walks a range block by block, and has its {@link Lanes} put every
 * n through the filter: see {@code VectorLanes.addMisses}.
 *
 * <p>A <em>block</em> is the numbers that differ only in their {@link LowBits}. Its high bits are
 * boiled down to a 16-bit <em>head</em>, which is joined into each candidate's lane: a clash if
 * they have one, and otherwise their lowest bit, which may clash with the highest low bit.
 */
public final class ClassicKernel implements Kernel {
  /** Blocks whose numbers differ only in this many bits are walked in a long. */
  private static final int SEGMENT_BITS = 32;

  private static final int SCAN_HEADS = 40;

  /**
   * The low bits of its first block and of the one past its end, and whether its high bits clash.
   */
  private record Segment(long first, long end, boolean clash) {}

  private final Lanes lanes;
  private final boolean prune;
  private final LowBits lows;
  private final short[] heads;

  ClassicKernel(Lanes lanes, Strategy strategy) {
    this.lanes = lanes;
    prune = strategy == Strategy.PRUNE;
    lows = prune ? lanes.lowsForPrune() : LowBits.ALL;
    heads = new short[prune ? Lanes.MAX_HEADS : SCAN_HEADS];
  }

  /** The filter for a single number. It sorts out the heads; the lanes test the candidates. */
  public static boolean matches(long bits) {
    return (bits & (bits << 1)) == 0;
  }

  @Override
  public MatchCount count(Range range, Runnable heartbeat) {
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
  private MatchCount countBlocks(
      BigInteger first, BigInteger end, LowBits low, Runnable heartbeat) {
    MatchCount counted = MatchCount.NOTHING;
    for (BigInteger block = skip(first); block.compareTo(end) < 0; ) {
      BigInteger segment = block.shiftRight(SEGMENT_BITS);
      BigInteger stop = segment.add(ONE).shiftLeft(SEGMENT_BITS).min(end);
      // The segment's own lowest bit comes along, for the seam between the two.
      long start = block.longValue() & ((2L << SEGMENT_BITS) - 1);
      long past = start + stop.subtract(block).longValue();
      Segment part = new Segment(start, past, clashes(segment).signum() != 0);
      // Under an odd block, prune skips the low bits that begin with a one.
      LowBits underOdd = prune ? low.between(0, (1 << (lows.width - 1)) - 1) : low;
      counted = counted.plus(countParity(part, 0, low, heartbeat));
      counted = counted.plus(countParity(part, 1, underOdd, heartbeat));
      block = skip(stop);
    }
    return counted;
  }

  /** Counts in a segment's even or odd blocks. Apart, their heads need no branch. */
  private MatchCount countParity(Segment segment, int parity, LowBits low, Runnable heartbeat) {
    long block = segment.first;
    while ((block & 1) != parity) {
      block = next(block);
    }
    // Prune's odd blocks all end in 01. Only the bits above such an ending take steps.
    int ending = prune ? 1 + parity : 1;
    long above = block >>> ending;
    short head = segment.clash ? LowBits.CLASH : (short) (parity << lows.width);
    long matches = 0;
    long tested = 0;
    while (block < segment.end) {
      heartbeat.run();
      int count = 0;
      for (; count < heads.length && block < segment.end; count++) {
        heads[count] = matches(block) ? head : LowBits.CLASH;
        above = next(above);
        block = above << ending | parity;
      }
      matches += countUnderHeads(count, low);
      tested += (long) count * low.size();
    }
    return MatchCount.of(matches, tested);
  }

  private int countUnderHeads(int count, LowBits low) {
    int padded = (count + Lanes.HEAD_GROUP - 1) / Lanes.HEAD_GROUP * Lanes.HEAD_GROUP;
    Arrays.fill(heads, count, padded, LowBits.CLASH);
    return lanes.countWithoutAdjacentOnes(low, heads, padded);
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

  /** Steps to the next number, which for prune is the next one without adjacent ones. */
  private long next(long bits) {
    // With the place below each one filled in, adding 1 carries to the lowest place that is free.
    long blocked = prune ? bits >>> 1 : 0;
    return (bits + 1 + blocked) & ~blocked;
  }

  private static BigInteger clashes(BigInteger n) {
    return n.and(n.shiftLeft(1));
  }
}
