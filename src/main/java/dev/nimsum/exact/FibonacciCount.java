package dev.nimsum.exact;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import dev.nimsum.range.Measure;
import dev.nimsum.range.Range;
import java.math.BigInteger;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * The exact count for (n, 2n, 3n). The matches are the numbers with no two adjacent ones, and a
 * match's bits, read with the weights F(2), F(3), F(4)..., give its rank among them (Zeckendorf).
 *
 * <p>As a {@link Measure}, it takes each match as one unit of work.
 */
public final class FibonacciCount extends ExactCount implements Measure {
  /** Those of the bits of a long. A driver audits thousands of ranges a second. */
  private static final long[] WEIGHTS =
      IntStream.range(0, Long.SIZE)
          .mapToLong(bit -> Fibonacci.of(bit + 2).value().longValueExact())
          .toArray();

  @Override
  public BigInteger count(Range range) {
    OptionalInt k = range.exponent();
    return k.isPresent() ? Fibonacci.of(k.getAsInt() + 2).value() : super.count(range);
  }

  @Override
  BigInteger countInBlock(BigInteger prefix, int width, BigInteger last) {
    if (prefix.and(prefix.shiftRight(1)).signum() != 0) {
      return ZERO;
    }
    // Every match that agrees with last down to its first clash is below it, and no other is.
    BigInteger bits = prefix.testBit(0) ? last.setBit(width) : last;
    int clash = bits.and(bits.shiftRight(1)).bitLength() - 1;
    return clash < 0 ? rankOf(last).add(ONE) : rankOf(last.shiftRight(clash).shiftLeft(clash));
  }

  /** Reads bits with the weights F(2), F(3), F(4)... */
  private static BigInteger rankOf(BigInteger bits) {
    if (bits.bitLength() < Long.SIZE) {
      long rank = 0;
      for (long rest = bits.longValue(); rest != 0; rest &= rest - 1) {
        rank += WEIGHTS[Long.numberOfTrailingZeros(rest)];
      }
      return BigInteger.valueOf(rank);
    }
    // Horner's rule: the bits so far, weighted with F(i + 2) and with F(i + 1).
    BigInteger rank = ZERO;
    BigInteger shiftedRank = ZERO;
    for (int i = bits.bitLength() - 1; i >= 0; i--) {
      BigInteger withBit = bits.testBit(i) ? rank.add(ONE) : rank;
      rank = withBit.add(shiftedRank);
      shiftedRank = withBit;
    }
    return rank;
  }

  @Override
  public BigInteger work(Range range) {
    return count(range);
  }

  @Override
  public BigInteger end(BigInteger from, BigInteger work) {
    // A block this wide holds the work, so the bits above it are only carried along.
    int width = 2 * work.bitLength() + 2;
    BigInteger first = matchFrom(from);
    BigInteger block = first.shiftRight(width);
    BigInteger lowBits = ONE.shiftLeft(width).subtract(ONE);
    BigInteger rank =
        countInBlock(block, width, first.and(lowBits)).add(work).subtract(BigInteger.TWO);
    BigInteger inBlock = countInBlock(block, width, lowBits);
    return rank.compareTo(inBlock) < 0
        ? block.shiftLeft(width).or(matchOfRank(rank))
        : matchFrom(block.add(ONE)).shiftLeft(width).or(matchOfRank(rank.subtract(inBlock)));
  }

  /** Returns the least match that is not below n. */
  private static BigInteger matchFrom(BigInteger n) {
    int free = n.and(n.shiftRight(1)).bitLength();
    if (free == 0) {
      return n;
    }
    // The highest pair of ones carries up, through every "01" above it.
    while (n.testBit(free + 2)) {
      free += 2;
    }
    return n.shiftRight(free + 1).setBit(0).shiftLeft(free + 1);
  }

  /** Takes the largest weight that fits, again and again. */
  private static BigInteger matchOfRank(BigInteger rank) {
    BigInteger high = ZERO;
    // F(n + 2) doubles at least every second step, so this many bits are enough.
    int bit = 2 * rank.bitLength() - 1;
    if (rank.compareTo(BigInteger.valueOf(WEIGHTS[WEIGHTS.length - 1])) >= 0) {
      for (Fibonacci weight = Fibonacci.of(bit + 2);
          bit >= WEIGHTS.length - 1;
          bit--, weight = weight.previous()) {
        if (weight.value().compareTo(rank) <= 0) {
          high = high.setBit(bit);
          rank = rank.subtract(weight.value());
        }
      }
    }
    long low = 0;
    long rest = rank.longValueExact();
    for (int i = WEIGHTS.length - 2; i >= 0; i--) {
      if (WEIGHTS[i] <= rest) {
        low |= 1L << i;
        rest -= WEIGHTS[i];
      }
    }
    return high.or(BigInteger.valueOf(low));
  }
}
