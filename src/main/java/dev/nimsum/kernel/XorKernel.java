package dev.nimsum.kernel;

import dev.nimsum.range.Family;
import dev.nimsum.range.Range;
import java.math.BigInteger;
import java.util.Arrays;

/**
 * The kernel for any family: the XOR of the products themselves.
 *
 * <p>It works in <em>runs</em> of n over which no product changes above its low 32 bits. The high
 * parts are XORed once per run, in BigInteger, so nothing overflows; the low parts in lanes.
 */
final class XorKernel implements Kernel {
  private final Lanes lanes;
  private final int[] multipliers;
  private final int[] xors = new int[Lanes.XORS];

  XorKernel(Lanes lanes, Family family) {
    this.lanes = lanes;
    multipliers = family.multipliers().stream().mapToInt(Integer::intValue).toArray();
  }

  @Override
  public Counted count(Range range, Runnable checkpoint) {
    Counted counted = Counted.NOTHING;
    for (BigInteger n = range.from(); n.compareTo(range.to()) <= 0; ) {
      BigInteger length = range.to().subtract(n).add(BigInteger.ONE);
      BigInteger high = BigInteger.ZERO;
      for (int multiplier : multipliers) {
        BigInteger product = n.multiply(BigInteger.valueOf(multiplier));
        high = high.xor(product.shiftRight(Integer.SIZE));
        long room = Integer.toUnsignedLong(~product.intValue());
        length = length.min(BigInteger.valueOf(room / multiplier + 1));
      }
      counted = counted.plus(countRun(n.intValue(), length.longValue(), high.signum(), checkpoint));
      n = n.add(length);
    }
    return counted;
  }

  private Counted countRun(int first, long length, int high, Runnable checkpoint) {
    long matches = 0;
    for (long done = 0; done < length; done += xors.length) {
      checkpoint.run();
      Arrays.fill(xors, 0);
      for (int multiplier : multipliers) {
        lanes.xorProducts((int) (first + done), multiplier, xors);
      }
      matches += lanes.countZeros(xors, (int) Math.min(xors.length, length - done), high);
    }
    return Counted.of(matches, length);
  }
}
