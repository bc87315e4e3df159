package dev.nimsum.testing;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import dev.nimsum.range.Family;
import dev.nimsum.range.Range;
import java.math.BigInteger;
import java.util.stream.Stream;

/** The oracle: XORs the heaps of every position, in BigInteger. */
public final class Definition {
  private Definition() {}

  public static boolean isLost(Family family, BigInteger n) {
    return family.multipliers().stream()
        .map(multiplier -> n.multiply(BigInteger.valueOf(multiplier)))
        .reduce(ZERO, BigInteger::xor)
        .equals(ZERO);
  }

  public static Stream<BigInteger> matches(Family family, Range range) {
    return Stream.iterate(range.from(), n -> n.compareTo(range.to()) <= 0, n -> n.add(ONE))
        .filter(n -> isLost(family, n));
  }

  public static BigInteger count(Family family, Range range) {
    return BigInteger.valueOf(matches(family, range).count());
  }
}
