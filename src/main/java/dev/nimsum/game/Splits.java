package dev.nimsum.game;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Finds the ways to split a heap in two, however large it is. */
final class Splits {
  private Splits() {}

  /** Returns the pairs that add up to {@code size} and are worth {@code target}, smaller first. */
  static Stream<List<BigInteger>> worth(int target, BigInteger size, GrundyValues table) {
    return smallerParts(target, size, table).map(part -> List.of(part, size.subtract(part)));
  }

  private static Stream<BigInteger> smallerParts(int target, BigInteger size, GrundyValues table) {
    BigInteger half = size.shiftRight(1);
    Period period = table.period().orElse(null);
    // Parts from here on repeat what those one period before them did.
    int end = period == null ? 0 : Math.max(1, period.preperiod()) + period.length();
    if (period == null || half.compareTo(BigInteger.valueOf(end)) < 0) {
      return among(half.intValue(), size.intValue(), target, table).mapToObj(BigInteger::valueOf);
    }
    BigInteger length = BigInteger.valueOf(period.length());
    int likeSize = 2 * end + size.subtract(BigInteger.valueOf(2L * end)).mod(length).intValue();
    int[] first = among(end - 1, likeSize, target, table).toArray();
    int[] repeating = Arrays.stream(first).filter(part -> part >= end - period.length()).toArray();
    int count = repeating.length;
    Stream<BigInteger> later =
        LongStream.iterate(0, i -> count > 0, i -> i + 1)
            .map(i -> repeating[(int) (i % count)] + (i / count + 1) * period.length())
            .mapToObj(BigInteger::valueOf)
            .takeWhile(part -> part.compareTo(half) <= 0);
    return Stream.concat(Arrays.stream(first).mapToObj(BigInteger::valueOf), later);
  }

  private static IntStream among(int largestPart, int size, int target, GrundyValues table) {
    return IntStream.rangeClosed(1, largestPart)
        .filter(part -> (table.valueOf(part) ^ table.valueOf(size - part)) == target);
  }
}
