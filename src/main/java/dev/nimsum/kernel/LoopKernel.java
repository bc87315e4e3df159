package dev.nimsum.kernel;

import dev.nimsum.range.Family;
import dev.nimsum.range.Range;
import java.math.BigInteger;
import java.util.Collections;

/**
 * The textbook kernel: one n after another, whole, through the filter. It shares no code with the
 * {@link Lanes}, which do the same for up to 32 at a time.
 */
public final class LoopKernel implements Kernel {
  private static final long BETWEEN_HEARTBEATS = 1 << 21;

  private final boolean classic;
  private final long[] multipliers;

  LoopKernel(Family family) {
    classic = family.isClassic();
    multipliers = family.multipliers().stream().mapToLong(Integer::longValue).toArray();
  }

  /** Returns the last n for which all that it works out fits a long. */
  public static BigInteger lastFor(Family family) {
    int largest = family.isClassic() ? 1 : Collections.max(family.multipliers());
    return BigInteger.valueOf(Long.MAX_VALUE / largest);
  }

  private static long countClassic(long first, int length) {
    long matches = 0;
    for (int i = 0; i < length; i++) {
      long n = first + i;
      if ((n & (n << 1)) == 0) {
        matches++;
      }
    }
    return matches;
  }

  private long countOthers(long first, int length) {
    long matches = 0;
    for (int i = 0; i < length; i++) {
      long nimSum = 0;
      for (long multiplier : multipliers) {
        nimSum ^= (first + i) * multiplier;
      }
      if (nimSum == 0) {
        matches++;
      }
    }
    return matches;
  }

  @Override
  public MatchCount count(Range range, Runnable heartbeat) {
    long last = range.to().longValueExact();
    long matches = 0;
    // Past the largest long, first turns negative.
    for (long first = range.from().longValueExact();
        first >= 0 && first <= last;
        first += BETWEEN_HEARTBEATS) {
      heartbeat.run();
      int length = (int) Math.min(BETWEEN_HEARTBEATS - 1, last - first) + 1;
      matches += classic ? countClassic(first, length) : countOthers(first, length);
    }
    return new MatchCount(BigInteger.valueOf(matches), range.size());
  }
}
