package dev.nimsum.kernel;

import dev.nimsum.range.Family;
import dev.nimsum.range.Range;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The kernel for any family: the XOR of the products themselves.
 *
 * <p>It works in <em>runs</em> of n over which no product changes above its low 32 bits. The high
 * parts are XORed once per run, in BigInteger, so nothing overflows; the low parts in lanes. Few
 * and small multipliers get shorter runs, over which only 16 bits change, and so twice the lanes.
 */
final class XorKernel implements Kernel {
  private static final int SHORT_MULTIPLIERS = 4;

  /** Multipliers that add up to more would end a short run every few vectors. */
  private static final int SHORT_SUM = 128;

  private final boolean small;
  private final Lanes lanes;
  private final int[] multipliers;
  private final int[] padded;

  /** What the products beyond those in registers add to each lane. */
  private final int[] parts;

  XorKernel(Lanes lanes, Family family) {
    this.lanes = lanes;
    multipliers = family.multipliers().stream().mapToInt(Integer::intValue).toArray();
    // A multiplier of zero changes no XOR.
    padded = Arrays.copyOf(multipliers, Lanes.IN_REGISTERS + 1);
    // Parts that are written again and again must leave room in the cache.
    parts = new int[multipliers.length > padded.length ? Lanes.PARTS / 2 : Lanes.PARTS];
    lanes.xorProducts(0, padded[Lanes.IN_REGISTERS], parts);
    small = multipliers.length <= SHORT_MULTIPLIERS && IntStream.of(multipliers).sum() <= SHORT_SUM;
  }

  @Override
  public MatchCount count(Range range, Runnable heartbeat) {
    MatchCount counted = MatchCount.NOTHING;
    for (BigInteger n = range.from(); n.compareTo(range.to()) <= 0; ) {
      BigInteger length = range.to().subtract(n).add(BigInteger.ONE);
      BigInteger high = BigInteger.ZERO;
      for (int multiplier : multipliers) {
        BigInteger product = n.multiply(BigInteger.valueOf(multiplier));
        high = high.xor(product.shiftRight(Integer.SIZE));
        long room = Integer.toUnsignedLong(~product.intValue());
        length = length.min(BigInteger.valueOf(room / multiplier + 1));
      }
      counted =
          counted.plus(
              small
                  ? countShortRuns(n.intValue(), length.longValue(), high.signum(), heartbeat)
                  : countRun(n.intValue(), length.longValue(), high.signum(), heartbeat));
      n = n.add(length);
    }
    return counted;
  }

  private MatchCount countShortRuns(int first, long length, int high, Runnable heartbeat) {
    long matches = 0;
    for (long done = 0, runs = 0; done < length; runs++) {
      if (runs % 128 == 0) {
        heartbeat.run();
      }
      int n = (int) (first + done);
      int run = (int) Math.min(1 << 15, length - done);
      int middle = 0;
      for (int multiplier : multipliers) {
        middle ^= (n * multiplier) >>> Short.SIZE;
        run = Math.min(run, (~(n * multiplier) & 0xFFFF) / multiplier + 1);
      }
      matches += lanes.countShortZeros(n, padded, run, Math.min(1, high | middle));
      done += run;
    }
    return MatchCount.of(matches, length);
  }

  private MatchCount countRun(int first, long length, int high, Runnable heartbeat) {
    long matches = 0;
    for (long done = 0; done < length; done += parts.length) {
      if (done % (128 * Lanes.PARTS) == 0) {
        heartbeat.run();
      }
      int n = (int) (first + done);
      int size = (int) Math.min(parts.length, length - done);
      matches += lanes.countZeros(n, padded, prepareParts(n), parts, size, high);
    }
    return MatchCount.of(matches, length);
  }

  /** Returns the parts' base. A single further product needs only that, since its steps stay. */
  private int prepareParts(int n) {
    if (multipliers.length <= padded.length) {
      return n * padded[Lanes.IN_REGISTERS];
    }
    Arrays.fill(parts, 0);
    for (int i = Lanes.IN_REGISTERS; i < multipliers.length; i++) {
      lanes.xorProducts(n, multipliers[i], parts);
    }
    return 0;
  }
}
