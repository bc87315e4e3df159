package dev.nimsum.count;

import dev.nimsum.exact.Matches;
import dev.nimsum.range.Family;
import dev.nimsum.range.Range;
import java.math.BigInteger;
import java.util.Collections;
import java.util.Iterator;

/**
 * Deals out probe windows. Each starts at 0, which matches in every family, and reaches one match
 * further than the one before, so its count is never zero and differs from its neighbours'.
 */
public final class Probes {
  /** For a task's further partitions, which its first one's probe speaks for. */
  public static final Range LEAST = Range.of(0, 0);

  private static final BigInteger SHORTEST = BigInteger.ONE.shiftLeft(16);
  private static final BigInteger LONGEST = BigInteger.ONE.shiftLeft(18);

  private final Matches matches;
  private Iterator<BigInteger> ends = Collections.emptyIterator();

  public Probes(Family family) {
    matches = new Matches(family);
  }

  public Range next() {
    if (!ends.hasNext()) {
      ends = matches.from(SHORTEST).takeWhile(n -> n.compareTo(LONGEST) <= 0).iterator();
    }
    return new Range(BigInteger.ZERO, ends.hasNext() ? ends.next() : SHORTEST);
  }
}
