package dev.nimsum.exact;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import dev.nimsum.base.UsageException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.BitSet;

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
    BitSet accepted = carries.acceptedBy(prefix);
    BitSet useful = carries.leadingTo(accepted);
    // By state: how many strings of low bits lead there, and how many of those are not above
    // last's.
    BigInteger[] all = zeros();
    all[0] = ONE;
    BigInteger[] notAbove = all;
    for (int i = 0; i < width; i++) {
      if (last.testBit(i) && notAbove == all) {
        // For as long as last's bits are ones, no string is above it.
        all = step(all, all, useful);
        notAbove = all;
      } else {
        notAbove = last.testBit(i) ? step(all, notAbove, useful) : step(notAbove, zeros(), useful);
        // Only a one further up needs them all.
        all = i + 1 < last.bitLength() ? step(all, all, useful) : zeros();
      }
    }
    return accepted.stream().mapToObj(Arrays.asList(notAbove)::get).reduce(ZERO, BigInteger::add);
  }

  /** Appends a zero to some strings and a one to others, and drops those that cannot match. */
  private BigInteger[] step(BigInteger[] beforeZero, BigInteger[] beforeOne, BitSet useful) {
    BigInteger[] after = zeros();
    for (int state = useful.nextSetBit(0); state >= 0; state = useful.nextSetBit(state + 1)) {
      for (int bit = 0; bit < 2; bit++) {
        int next = carries.next(state, bit);
        if (next != Carries.DEAD && useful.get(next)) {
          after[next] = after[next].add(bit == 0 ? beforeZero[state] : beforeOne[state]);
        }
      }
    }
    return after;
  }

  private BigInteger[] zeros() {
    BigInteger[] zeros = new BigInteger[carries.states()];
    Arrays.fill(zeros, ZERO);
    return zeros;
  }
}
