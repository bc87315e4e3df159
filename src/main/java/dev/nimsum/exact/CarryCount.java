package dev.nimsum.exact;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import dev.nimsum.base.UsageException;
import java.math.BigInteger;
import java.util.Arrays;

/** The exact count for any family: a recurrence over the bits of n and their {@link Carries}. */
final class CarryCount extends ExactCount {
  private static final int MAX_WIDTH = 2048;

  private final Carries carries;

  CarryCount(Carries carries) {
    this.carries = carries;
  }

  @Override
  BigInteger countInBlock(BigInteger prefix, int width, BigInteger last) {
    if (width > MAX_WIDTH) {
      throw new UsageException(
          "with heaps other than 1,2,3 a range may hold at most 2^" + MAX_WIDTH + " numbers");
    }
    // By state: how many strings of low bits lead there, and how many of those are not above
    // last's.
    BigInteger[] all = zeros();
    BigInteger[] notAbove = zeros();
    all[0] = ONE;
    notAbove[0] = ONE;
    for (int i = 0; i < width; i++) {
      BigInteger[] nextAll = zeros();
      BigInteger[] nextNotAbove = zeros();
      advance(all, 0, nextAll);
      advance(all, 1, nextAll);
      if (last.testBit(i)) {
        advance(all, 0, nextNotAbove);
        advance(notAbove, 1, nextNotAbove);
      } else {
        advance(notAbove, 0, nextNotAbove);
      }
      all = nextAll;
      notAbove = nextNotAbove;
    }
    return carries.acceptedBy(prefix).stream()
        .mapToObj(Arrays.asList(notAbove)::get)
        .reduce(ZERO, BigInteger::add);
  }

  private void advance(BigInteger[] ways, int bit, BigInteger[] into) {
    for (int state = 0; state < ways.length; state++) {
      int next = carries.next(state, bit);
      if (next != Carries.DEAD) {
        into[next] = into[next].add(ways[state]);
      }
    }
  }

  private BigInteger[] zeros() {
    BigInteger[] zeros = new BigInteger[carries.states()];
    Arrays.fill(zeros, ZERO);
    return zeros;
  }
}
