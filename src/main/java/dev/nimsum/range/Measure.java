package dev.nimsum.range;

import java.math.BigInteger;

/** How much work a range is. */
public interface Measure {
  /** Every number is one unit of work. */
  Measure WIDTH =
      new Measure() {
        @Override
        public BigInteger work(Range range) {
          return range.size();
        }

        @Override
        public BigInteger end(BigInteger from, BigInteger work) {
          return from.add(work).subtract(BigInteger.ONE);
        }
      };

  BigInteger work(Range range);

  /** Returns the least {@code to} for which from..to holds {@code work}, which must be positive. */
  BigInteger end(BigInteger from, BigInteger work);

  default Range holding(BigInteger from, BigInteger work) {
    return new Range(from, end(from, work));
  }
}
