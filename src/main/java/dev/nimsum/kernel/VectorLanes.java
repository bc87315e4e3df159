package dev.nimsum.kernel;

import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.OR;
import static jdk.incubator.vector.VectorOperators.XOR;

import java.util.Arrays;
import java.util.stream.IntStream;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/**
 * The lanes on the Vector API. {@link Kernels} loads this class by name, if it can run.
 *
 * <p>A vector that comes from a factory or goes round a loop is cast to its exact class. The JIT
 * would otherwise guess the class from profiles that the whole JVM shares, and where those are
 * missing or spoilt it boxes the vector for good, which is fifty times slower.
 *
 * <p>The loops that count zeros end on {@code !=}, which keeps the JIT from unrolling them.
 * Unrolled, they do not fit AVX2's registers.
 */
final class VectorLanes implements Lanes {
  /** The property lets the tests try widths that their CPU lacks. */
  static final int BITS =
      Integer.getInteger(
          "nimsum.vectorBits", Math.min(512, ShortVector.SPECIES_PREFERRED.vectorBitSize()));

  /** AVX-512 does an OR and an AND in one step, so it pays to shift head and low apart. */
  private static final boolean SHIFTS_APART = BITS == 512;

  private static final VectorShape SHAPE = VectorShape.forBitSize(BITS);
  private static final VectorSpecies<Short> SHORTS = SHAPE.withLanes(short.class);
  private static final VectorSpecies<Integer> INTS = SHAPE.withLanes(int.class);

  /** An array is not aligned, and stores of 512 bits then cost a quarter of the memory's speed. */
  private static final VectorSpecies<Long> LONGS =
      VectorShape.forBitSize(Math.min(256, BITS)).withLanes(long.class);

  private static final Class<? extends ShortVector> SHORT = ShortVector.zero(SHORTS).getClass();
  private static final Class<? extends IntVector> INT = IntVector.zero(INTS).getClass();
  private static final Class<? extends LongVector> LONG = LongVector.zero(LONGS).getClass();
  private static final int[] LANE_NUMBERS = IntStream.range(0, INTS.length()).toArray();

  private static final int SHORT_LANES = SHORTS.length();
  private static final short[] SHORT_LANE_NUMBERS = LowBits.ALL.lanes;

  private static final LowBits PRUNED = LowBits.withoutAdjacentOnes(15);

  /** With the most lows that there are, the misses under so many heads fit a lane's 16 bits. */
  private static final int HEADS_IN_A_SUM = 4 * SHORT_LANES;

  private final short[] missesByLane = new short[SHORT_LANES];

  @Override
  public LowBits lowsForPrune() {
    return PRUNED;
  }

  @Override
  public int countWithoutAdjacentOnes(LowBits lows, short[] heads, int headCount) {
    // Prune's few lows make a short loop. An OR has no order, so its heads can fill the lanes.
    return headCount == MAX_HEADS
        ? countMatches(heads, lows.lanes, lows.lanes.length)
        : countMatches(lows.lanes, heads, headCount);
  }

  private int countMatches(short[] lows, short[] heads, int headCount) {
    int misses = 0;
    for (int first = 0; first < headCount; ) {
      Arrays.fill(missesByLane, (short) 0);
      for (int end = Math.min(headCount, first + HEADS_IN_A_SUM);
          first < end;
          first += HEAD_GROUP) {
        addMisses(lows, heads, first, missesByLane);
      }
      for (short ofALane : missesByLane) {
        misses += Short.toUnsignedInt(ofALane);
      }
    }
    return lows.length * headCount - misses;
  }

  /**
   * The filter: tests {@code (n & (n << 1)) == 0} for every n of four blocks, and adds 1 to a
   * lane's sum for each n that fails. One instruction works on all the lanes of a vector, which is
   * 32 candidates with AVX-512. With four bits in place of sixteen, two lanes would go like this:
   *
   * <pre>
   *                              n = 5   n = 6
   *   n       = low | head        0101    0110
   *   shifted = n + n             1010    1100    (n << 1)
   *   clashes = n & shifted       0000    0100    (zero only for a match)
   *   miss    = min(clashes, 1)      0       1
   * </pre>
   *
   * <p>The four blocks stand side by side so that one load feeds four chains that do not wait for
   * each other. It must stay one loop without helpers: Java 17 boxes a vector that lives across two
   * nested loops.
   */
  private static void addMisses(short[] lows, short[] heads, int first, short[] byLane) {
    ShortVector head0 = SHORT.cast(ShortVector.broadcast(SHORTS, heads[first]));
    ShortVector head1 = SHORT.cast(ShortVector.broadcast(SHORTS, heads[first + 1]));
    ShortVector head2 = SHORT.cast(ShortVector.broadcast(SHORTS, heads[first + 2]));
    ShortVector head3 = SHORT.cast(ShortVector.broadcast(SHORTS, heads[first + 3]));
    ShortVector twice0 = head0.add(head0);
    ShortVector twice1 = head1.add(head1);
    ShortVector twice2 = head2.add(head2);
    ShortVector twice3 = head3.add(head3);
    ShortVector one = SHORT.cast(ShortVector.broadcast(SHORTS, (short) 1));
    ShortVector misses0 = ShortVector.zero(SHORTS);
    ShortVector misses1 = misses0;
    ShortVector misses2 = misses0;
    ShortVector misses3 = misses0;
    for (int i = 0; i < lows.length; i += SHORT_LANES) {
      ShortVector low = SHORT.cast(ShortVector.fromArray(SHORTS, lows, i));
      ShortVector twiceLow = low.add(low);
      ShortVector n0 = low.or(head0);
      ShortVector n1 = low.or(head1);
      ShortVector n2 = low.or(head2);
      ShortVector n3 = low.or(head3);
      ShortVector shifted0 = SHIFTS_APART ? twiceLow.or(twice0) : n0.add(n0);
      ShortVector shifted1 = SHIFTS_APART ? twiceLow.or(twice1) : n1.add(n1);
      ShortVector shifted2 = SHIFTS_APART ? twiceLow.or(twice2) : n2.add(n2);
      ShortVector shifted3 = SHIFTS_APART ? twiceLow.or(twice3) : n3.add(n3);
      // n & (n << 1), and min turns any clash into 1.
      misses0 = n0.and(shifted0).min(one).add(SHORT.cast(misses0));
      misses1 = n1.and(shifted1).min(one).add(SHORT.cast(misses1));
      misses2 = n2.and(shifted2).min(one).add(SHORT.cast(misses2));
      misses3 = n3.and(shifted3).min(one).add(SHORT.cast(misses3));
    }
    SHORT
        .cast(ShortVector.fromArray(SHORTS, byLane, 0))
        .add(SHORT.cast(misses0))
        .add(SHORT.cast(misses1))
        .add(SHORT.cast(misses2))
        .add(SHORT.cast(misses3))
        .intoArray(byLane, 0);
  }

  @Override
  public int countShortZeros(int first, int[] multipliers, int length, int high) {
    return multipliers[3] == 0
        ? countZerosOfThree(first, multipliers, length, high)
        : countZerosOfFour(first, multipliers, length, high);
  }

  /**
   * With one product's top bit flipped, a match is the least short. So {@code min(xor, cap)} is one
   * below the cap for a match, and the cap itself for a miss. Where the high bits rule a match out,
   * the cap is the least short, and every lane misses.
   *
   * <p>Each step does two vectors, since one alone would wait for its own additions.
   */
  private static int countZerosOfThree(int first, int[] multipliers, int length, int high) {
    ShortVector n =
        SHORT.cast(ShortVector.fromArray(SHORTS, SHORT_LANE_NUMBERS, 0)).add((short) first);
    ShortVector product0 = n.mul((short) multipliers[0]).add(Short.MIN_VALUE);
    ShortVector product1 = n.mul((short) multipliers[1]);
    ShortVector product2 = n.mul((short) multipliers[2]);
    ShortVector half0 =
        SHORT.cast(ShortVector.broadcast(SHORTS, (short) (multipliers[0] * SHORT_LANES)));
    ShortVector half1 =
        SHORT.cast(ShortVector.broadcast(SHORTS, (short) (multipliers[1] * SHORT_LANES)));
    ShortVector half2 =
        SHORT.cast(ShortVector.broadcast(SHORTS, (short) (multipliers[2] * SHORT_LANES)));
    ShortVector step0 = half0.add(half0);
    ShortVector step1 = half1.add(half1);
    ShortVector step2 = half2.add(half2);
    short capValue = (short) (Short.MIN_VALUE + 1 - high);
    ShortVector cap = SHORT.cast(ShortVector.broadcast(SHORTS, capValue));
    ShortVector sums = ShortVector.zero(SHORTS);
    int whole = length & -(2 * SHORT_LANES);
    for (int i = 0; i != whole; i += 2 * SHORT_LANES) {
      ShortVector xor =
          SHORT
              .cast(product0)
              .lanewise(XOR, SHORT.cast(product1))
              .lanewise(XOR, SHORT.cast(product2));
      ShortVector nextXor =
          half0
              .add(SHORT.cast(product0))
              .lanewise(XOR, half1.add(SHORT.cast(product1)))
              .lanewise(XOR, half2.add(SHORT.cast(product2)));
      sums = xor.min(cap).add(nextXor.min(cap)).add(SHORT.cast(sums));
      product0 = step0.add(SHORT.cast(product0));
      product1 = step1.add(SHORT.cast(product1));
      product2 = step2.add(SHORT.cast(product2));
    }
    // In the last two vectors, a lane past the end gets a bit that makes it a miss.
    ShortVector past =
        SHORT
            .cast(ShortVector.fromArray(SHORTS, SHORT_LANE_NUMBERS, 0))
            .sub((short) (length - whole - 1));
    ShortVector xor =
        SHORT
            .cast(product0)
            .lanewise(XOR, SHORT.cast(product1))
            .lanewise(XOR, SHORT.cast(product2))
            .or(past.max((short) 0));
    ShortVector nextXor =
        half0
            .add(SHORT.cast(product0))
            .lanewise(XOR, half1.add(SHORT.cast(product1)))
            .lanewise(XOR, half2.add(SHORT.cast(product2)))
            .or(past.add((short) SHORT_LANES).max((short) 0));
    sums = xor.min(cap).add(nextXor.min(cap)).add(SHORT.cast(sums));
    return ((whole + 2 * SHORT_LANES) * capValue - sums.reduceLanes(ADD)) & 0xFFFF;
  }

  /**
   * The same with one more product, which fills the time of the additions. A branch or a helper in
   * the loop would box its vectors.
   */
  private static int countZerosOfFour(int first, int[] multipliers, int length, int high) {
    ShortVector n =
        SHORT.cast(ShortVector.fromArray(SHORTS, SHORT_LANE_NUMBERS, 0)).add((short) first);
    ShortVector product0 = n.mul((short) multipliers[0]).add(Short.MIN_VALUE);
    ShortVector product1 = n.mul((short) multipliers[1]);
    ShortVector product2 = n.mul((short) multipliers[2]);
    ShortVector product3 = n.mul((short) multipliers[3]);
    ShortVector step0 =
        SHORT.cast(ShortVector.broadcast(SHORTS, (short) (multipliers[0] * SHORT_LANES)));
    ShortVector step1 =
        SHORT.cast(ShortVector.broadcast(SHORTS, (short) (multipliers[1] * SHORT_LANES)));
    ShortVector step2 =
        SHORT.cast(ShortVector.broadcast(SHORTS, (short) (multipliers[2] * SHORT_LANES)));
    ShortVector step3 =
        SHORT.cast(ShortVector.broadcast(SHORTS, (short) (multipliers[3] * SHORT_LANES)));
    ShortVector highs = SHORT.cast(ShortVector.broadcast(SHORTS, (short) high));
    ShortVector miss = SHORT.cast(ShortVector.broadcast(SHORTS, (short) (Short.MIN_VALUE + 1)));
    ShortVector misses = ShortVector.zero(SHORTS);
    int whole = SHORTS.loopBound(length);
    for (int i = 0; i != whole; i += SHORT_LANES) {
      ShortVector xor =
          SHORT
              .cast(product0)
              .lanewise(XOR, SHORT.cast(product1))
              .lanewise(XOR, SHORT.cast(product2))
              .lanewise(XOR, SHORT.cast(product3));
      misses = xor.or(highs).min(miss).add(SHORT.cast(misses));
      product0 = step0.add(SHORT.cast(product0));
      product1 = step1.add(SHORT.cast(product1));
      product2 = step2.add(SHORT.cast(product2));
      product3 = step3.add(SHORT.cast(product3));
    }
    ShortVector past =
        SHORT
            .cast(ShortVector.fromArray(SHORTS, SHORT_LANE_NUMBERS, 0))
            .sub((short) (length - whole - 1))
            .max((short) 0);
    ShortVector xor =
        SHORT
            .cast(product0)
            .lanewise(XOR, SHORT.cast(product1))
            .lanewise(XOR, SHORT.cast(product2))
            .lanewise(XOR, SHORT.cast(product3));
    misses = xor.or(highs).or(past).min(miss).add(SHORT.cast(misses));
    return whole + SHORT_LANES - (misses.reduceLanes(ADD) & 0xFFFF);
  }

  @Override
  public void xorProducts(int first, int multiplier, int[] xors) {
    IntVector products =
        INT.cast(IntVector.fromArray(INTS, LANE_NUMBERS, 0)).add(first).mul(multiplier);
    IntVector step = INT.cast(IntVector.broadcast(INTS, multiplier * INTS.length()));
    for (int i = 0; i < xors.length; i += INTS.length()) {
      INT.cast(IntVector.fromArray(INTS, xors, i))
          .lanewise(XOR, INT.cast(products))
          .intoArray(xors, i);
      products = step.add(INT.cast(products));
    }
  }

  /** As for three shorts. A branch that left out unused products would box the vectors. */
  @Override
  public int countZeros(int first, int[] multipliers, int base, int[] parts, int length, int high) {
    int whole = length & -(2 * INTS.length());
    // A call after the loop would make the JIT keep its vectors on the stack.
    int atTheEnd =
        PlainLanes.countZerosBetween(whole, length, first, multipliers, base, parts, high);
    IntVector n = INT.cast(IntVector.fromArray(INTS, LANE_NUMBERS, 0)).add(first);
    IntVector product0 = n.mul(multipliers[0]).add(Integer.MIN_VALUE);
    IntVector product1 = n.mul(multipliers[1]);
    IntVector product2 = n.mul(multipliers[2]);
    IntVector product3 = n.mul(multipliers[3]);

    IntVector step0 = INT.cast(IntVector.broadcast(INTS, multipliers[0] * INTS.length()));
    IntVector step1 = INT.cast(IntVector.broadcast(INTS, multipliers[1] * INTS.length()));
    IntVector step2 = INT.cast(IntVector.broadcast(INTS, multipliers[2] * INTS.length()));
    IntVector step3 = INT.cast(IntVector.broadcast(INTS, multipliers[3] * INTS.length()));
    IntVector bases = INT.cast(IntVector.broadcast(INTS, base));
    int capValue = Integer.MIN_VALUE + 1 - high;
    IntVector cap = INT.cast(IntVector.broadcast(INTS, capValue));
    IntVector sums = IntVector.zero(INTS);
    for (int i = 0; i != whole; i += 2 * INTS.length()) {
      IntVector xor =
          INT.cast(IntVector.fromArray(INTS, parts, i))
              .add(bases)
              .lanewise(XOR, INT.cast(product0))
              .lanewise(XOR, INT.cast(product1))
              .lanewise(XOR, INT.cast(product2))
              .lanewise(XOR, INT.cast(product3));
      IntVector next0 = step0.add(INT.cast(product0));
      IntVector next1 = step1.add(INT.cast(product1));
      IntVector next2 = step2.add(INT.cast(product2));
      IntVector next3 = step3.add(INT.cast(product3));
      IntVector nextXor =
          INT.cast(IntVector.fromArray(INTS, parts, i + INTS.length()))
              .add(bases)
              .lanewise(XOR, next0)
              .lanewise(XOR, next1)
              .lanewise(XOR, next2)
              .lanewise(XOR, next3);
      sums = xor.min(cap).add(nextXor.min(cap)).add(INT.cast(sums));
      product0 = step0.add(next0);
      product1 = step1.add(next1);
      product2 = step2.add(next2);
      product3 = step3.add(next3);
    }
    return whole * capValue - INT.cast(sums).reduceLanes(ADD) + atTheEnd;
  }

  @Override
  public long replace(long[] words, Pattern old, Pattern next) {
    LongVector expected = LONG.cast(LongVector.fromArray(LONGS, firstWordsOf(old), 0));
    LongVector written = LONG.cast(LongVector.fromArray(LONGS, firstWordsOf(next), 0));
    LongVector oldStep = LONG.cast(LongVector.broadcast(LONGS, old.step() * LONGS.length()));
    LongVector nextStep = LONG.cast(LongVector.broadcast(LONGS, next.step() * LONGS.length()));
    LongVector wrong = LongVector.zero(LONGS);
    for (int i = 0; i < words.length; i += LONGS.length()) {
      LongVector found = LONG.cast(LongVector.fromArray(LONGS, words, i));
      wrong = found.lanewise(XOR, LONG.cast(expected)).or(LONG.cast(wrong));
      LONG.cast(written).intoArray(words, i);
      expected = oldStep.add(LONG.cast(expected));
      written = nextStep.add(LONG.cast(written));
    }
    return LONG.cast(wrong).reduceLanes(OR);
  }

  private static long[] firstWordsOf(Pattern pattern) {
    long[] words = new long[LONGS.length()];
    Arrays.setAll(words, i -> pattern.first() + i * pattern.step());
    return words;
  }
}
