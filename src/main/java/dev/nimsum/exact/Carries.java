package dev.nimsum.exact;

import static java.util.Objects.requireNonNull;

import dev.nimsum.range.Family;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Long multiplication of n by every multiplier at once, from the lowest bit up, as an automaton. A
 * state is the list of carries; state 0 is the start. A bit of n leads on only if the product bits
 * that it fixes XOR to zero. There are at most as many states as the multipliers add up to.
 */
final class Carries {
  static final int DEAD = -1;

  /** Wider than any carry. */
  private static final int LOW_BITS = 0xFFFF;

  private final List<Integer> multipliers;
  private final List<List<Integer>> carries = new ArrayList<>();
  private final List<int[]> successors = new ArrayList<>();
  private final List<Integer> depths = new ArrayList<>();
  private final Map<List<Integer>, Integer> stateOfCarries = new HashMap<>();

  Carries(Family family) {
    multipliers = family.multipliers();
    state(Collections.nCopies(multipliers.size(), 0), 0);
    for (int state = 0; state < carries.size(); state++) {
      successors.add(new int[] {explore(state, 0), explore(state, 1)});
    }
  }

  int states() {
    return carries.size();
  }

  /** Returns the state after one more bit, or {@link #DEAD}. */
  int next(int state, int bit) {
    return successors.get(state)[bit];
  }

  /** Returns the fewest bits that reach a state. More do too, since zeros can come first. */
  int depth(int state) {
    return depths.get(state);
  }

  /** Returns the states from which n matches if the rest of its bits are {@code prefix}. */
  BitSet acceptedBy(BigInteger prefix) {
    List<BigInteger> products =
        multipliers.stream().map(one -> prefix.multiply(BigInteger.valueOf(one))).toList();
    int[] lows = products.stream().mapToInt(product -> product.intValue() & LOW_BITS).toArray();
    // Above its low bits a product can only gain a one, so the long XOR is seldom needed twice.
    Map<Integer, Boolean> highsCancel = new HashMap<>();
    BitSet accepted = new BitSet();
    for (int state = 0; state < states(); state++) {
      int xor = 0;
      int overflows = 0;
      for (int i = 0; i < lows.length; i++) {
        int sum = lows[i] + carries.get(state).get(i);
        xor ^= sum & LOW_BITS;
        overflows |= (sum >>> Short.SIZE) << i;
      }
      if (xor == 0
          && highsCancel.computeIfAbsent(overflows, ones -> highBitsCancel(products, ones))) {
        accepted.set(state);
      }
    }
    return accepted;
  }

  /** Returns the states from which some bits lead to one of these. */
  BitSet leadingTo(BitSet targets) {
    BitSet leading = (BitSet) targets.clone();
    int known;
    do {
      known = leading.cardinality();
      for (int state = states() - 1; state >= 0; state--) {
        for (int next : successors.get(state)) {
          if (next != DEAD && leading.get(next)) {
            leading.set(state);
          }
        }
      }
    } while (leading.cardinality() > known);
    return leading;
  }

  private static boolean highBitsCancel(List<BigInteger> products, int overflows) {
    BigInteger xor = BigInteger.ZERO;
    for (int i = 0; i < products.size(); i++) {
      BigInteger overflow = BigInteger.valueOf((overflows >> i) & 1);
      xor = xor.xor(products.get(i).shiftRight(Short.SIZE).add(overflow));
    }
    return xor.signum() == 0;
  }

  private int explore(int state, int bit) {
    List<Integer> next = new ArrayList<>();
    int xor = 0;
    for (int i = 0; i < multipliers.size(); i++) {
      int sum = carries.get(state).get(i) + bit * multipliers.get(i);
      xor ^= sum & 1;
      next.add(sum >> 1);
    }
    return xor == 0 ? state(next, depth(state) + 1) : DEAD;
  }

  private int state(List<Integer> found, int depth) {
    if (stateOfCarries.putIfAbsent(found, carries.size()) == null) {
      carries.add(found);
      depths.add(depth);
    }
    return requireNonNull(stateOfCarries.get(found));
  }
}
