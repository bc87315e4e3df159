package dev.nimsum.kernel;

import java.util.Arrays;
import java.util.stream.IntStream;

/** The lanes in plain Java: flat loops over arrays, which the JIT vectorises where it can. */
final class PlainLanes implements Lanes {
  /** A one in each of a word's four 16-bit lanes. */
  private static final long ONES = 0x0001_0001_0001_0001L;

  private static final int[] OFFSETS = IntStream.range(0, PARTS).toArray();

  /** With the head's bit that makes 15, and the top bit must stay clear. */
  private static final LowBits PRUNED = LowBits.withoutAdjacentOnes(14);

  private long[] misses = new long[0];

  @Override
  public LowBits lowsForPrune() {
    return PRUNED;
  }

  @Override
  public int countWithoutAdjacentOnes(LowBits lowBits, short[] heads, int headCount) {
    long[] lows = lowBits.words();
    if (misses.length < lows.length) {
      misses = new long[lows.length];
    }
    Arrays.fill(misses, 0, lows.length, 0);
    for (int h = 0; h < headCount; h++) {
      addMisses(lows, heads[h] * ONES, misses);
    }
    int missed = 0;
    for (int i = 0; i < lows.length; i++) {
      // The product's top lane is the sum of all four.
      missed += (int) ((misses[i] * ONES) >>> 48);
    }
    return 4 * lows.length * headCount - missed;
  }

  private static void addMisses(long[] lows, long head, long[] misses) {
    for (int i = 0; i < lows.length; i++) {
      long n = lows[i] | head;
      // Bit 15 of each lane is clear, and adding 0x7FFF carries into it unless the lane is zero.
      misses[i] += (((n & (n << 1)) + 0x7FFF * ONES) >>> 15) & ONES;
    }
  }

  @Override
  public int countShortZeros(int first, int[] multipliers, int length, int high) {
    int matches = 0;
    for (int i = 0; i < length; i++) {
      int n = first + i;
      int xor =
          (n * multipliers[0]) ^ (n * multipliers[1]) ^ (n * multipliers[2]) ^ (n * multipliers[3]);
      // Only zero turns negative.
      matches += (((xor & 0xFFFF) | high) - 1) >>> 31;
    }
    return matches;
  }

  @Override
  public void xorProducts(int first, int multiplier, int[] xors) {
    for (int i = 0; i < xors.length; i++) {
      xors[i] ^= (first + OFFSETS[i]) * multiplier;
    }
  }

  @Override
  public int countZeros(int first, int[] factors, int base, int[] parts, int length, int high) {
    return countZerosBetween(0, length, first, factors, base, parts, high);
  }

  static int countZerosBetween(
      int from, int end, int first, int[] factors, int base, int[] parts, int high) {
    int matches = 0;
    for (int i = from; i < end; i++) {
      int n = first + OFFSETS[i];
      int four = (n * factors[0]) ^ (n * factors[1]) ^ (n * factors[2]) ^ (n * factors[3]);
      int xor = ((base + parts[i]) ^ four) | high;
      // Only zero has no sign bit in itself or in its negation.
      matches += ~(xor | -xor) >>> 31;
    }
    return matches;
  }

  @Override
  public long replace(long[] words, Pattern old, Pattern next) {
    long expected = old.first();
    long written = next.first();
    long wrong = 0;
    for (int i = 0; i < words.length; i++) {
      wrong |= words[i] ^ expected;
      words[i] = written;
      expected += old.step();
      written += next.step();
    }
    return wrong;
  }
}
