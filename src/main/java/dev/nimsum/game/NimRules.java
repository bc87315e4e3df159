package dev.nimsum.game;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;

/** A Nim heap can move to every smaller one, so by induction its mex is its size. */
final class NimRules implements Rules {
  @Override
  public Recurrence recurrence() {
    return (values, heap) -> heap;
  }

  @Override
  public BigInteger valueOf(BigInteger heap, GrundyValues table) {
    return heap;
  }

  @Override
  public Stream<List<BigInteger>> moves(BigInteger heap, BigInteger target, GrundyValues table) {
    return reduce(heap, target);
  }

  static Stream<List<BigInteger>> reduce(BigInteger heap, BigInteger size) {
    return size.compareTo(heap) < 0 ? Stream.of(List.of(size)) : Stream.empty();
  }

  @Override
  public String toString() {
    return "nim";
  }
}
