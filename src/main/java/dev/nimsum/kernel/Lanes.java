package dev.nimsum.kernel;

/** The inner loops, in which every candidate has a lane of its own. */
public interface Lanes {
  /** The heads come in groups of this size. */
  int HEAD_GROUP = 4;

  /** The lows come in groups of this size, which fill the widest vector. */
  int LOW_GROUP = 32;

  /** The most heads for one call. They fill as much of the cache as a scan's lows. */
  int MAX_HEADS = 8192;

  /** The most parts for one call. They fit the first-level cache. */
  int PARTS = 8192;

  /** So many products and their steps stay in registers, of which AVX2 has 16. */
  int IN_REGISTERS = 4;

  /** Returns the low bits that prune tests in each block: as many as these lanes can hold. */
  LowBits lowsForPrune();

  /**
   * Counts the pairs for which {@code n = head | low} passes the filter.
   *
   * @param heads of which the first {@code headCount} are used. No pair may clash in its top bit
   */
  int countWithoutAdjacentOnes(LowBits lows, short[] heads, int headCount);

  /**
   * Counts the i below {@code length}, at most 2^15, for which the low 16 bits of the four {@code
   * (first + i) * multipliers[j]} XOR to zero, provided {@code high} is zero too.
   *
   * @param high 0 or 1
   */
  int countShortZeros(int first, int[] multipliers, int length, int high);

  /** XORs the low 32 bits of {@code (first + i) * multiplier} into each {@code xors[i]}. */
  void xorProducts(int first, int multiplier, int[] xors);

  /**
   * Counts as {@link #countShortZeros} does, for 32 bits. The XOR is of {@code base + parts[i]} and
   * the products of the first {@link #IN_REGISTERS} multipliers.
   */
  int countZeros(int first, int[] multipliers, int base, int[] parts, int length, int high);

  /** Memory's pattern, in which word i holds {@code first + i * step}. */
  record Pattern(long first, long step) {}

  /**
   * Writes a new pattern over a multiple of eight words, and returns the bits that were not as in
   * the old one.
   */
  long replace(long[] words, Pattern old, Pattern next);
}
