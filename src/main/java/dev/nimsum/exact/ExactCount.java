package dev.nimsum.exact;

import static java.math.BigInteger.ONE;

import dev.nimsum.range.Family;
import dev.nimsum.range.Range;
import java.math.BigInteger;

/** Counts the matches in a range without visiting them. The cost follows the range's width. */
public abstract class ExactCount {
  ExactCount() {}

  public static ExactCount of(Family family) {
    return family.isClassic() ? new FibonacciCount() : new CarryCount(new Carries(family));
  }

  /** Returns the number of matches in {@code range}. */
  public BigInteger count(Range range) {
    // The range lies in one aligned block of this width, or in two neighbouring ones.
    int width = range.to().subtract(range.from()).bitLength();
    BigInteger lowBits = ONE.shiftLeft(width).subtract(ONE);
    BigInteger firstBlock = range.from().shiftRight(width);
    BigInteger lastBlock = range.to().shiftRight(width);
    BigInteger skipped = range.from().and(lowBits);

    BigInteger count = countInBlock(lastBlock, width, range.to().and(lowBits));
    if (!firstBlock.equals(lastBlock)) {
      count = count.add(countInBlock(firstBlock, width, lowBits));
    }
    return skipped.signum() == 0
        ? count
        : count.subtract(countInBlock(firstBlock, width, skipped.subtract(ONE)));
  }

  /** Counts the matches {@code prefix * 2^width + low} with {@code 0 <= low <= last < 2^width}. */
  abstract BigInteger countInBlock(BigInteger prefix, int width, BigInteger last);
}
