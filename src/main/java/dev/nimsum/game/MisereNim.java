package dev.nimsum.game;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import java.math.BigInteger;
import java.util.List;

/** Bouton's rule: play as in Nim until no heap is above 1, and then leave an odd number of ones. */
final class MisereNim {
  private MisereNim() {}

  static Solution solve(List<BigInteger> heaps) {
    BigInteger nimSum = heaps.stream().reduce(ZERO, BigInteger::xor);
    long large = heaps.stream().filter(MisereNim::isLarge).count();
    return Solution.of(
        !nimSum.equals(large > 0 ? ZERO : ONE),
        heaps,
        i -> {
          BigInteger heap = heaps.get(i);
          BigInteger others = nimSum.xor(heap);
          boolean largeOneStays = large > (isLarge(heap) ? 1 : 0);
          return NimRules.reduce(heap, largeOneStays ? others : others.xor(ONE));
        });
  }

  private static boolean isLarge(BigInteger heap) {
    return heap.bitLength() > 1;
  }
}
