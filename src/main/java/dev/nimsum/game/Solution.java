package dev.nimsum.game;

import static java.math.BigInteger.ZERO;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * Who wins a position, and how.
 *
 * @param winning whether the player to move wins
 * @param values each heap's Grundy value; in Nim that is its size
 * @param moves the winning moves, heap by heap
 * @param truncated whether there are more winning moves than these. At most 1,000 more are listed
 *     than there are heaps, which only happens outside Nim.
 */
public record Solution(
    boolean winning, List<BigInteger> values, List<Move> moves, boolean truncated) {
  private static final int EXTRA_MOVES = 1000;

  /** Returns the XOR of the values. */
  public BigInteger nimSum() {
    return values.stream().reduce(ZERO, BigInteger::xor);
  }

  static Solution of(
      boolean winning, List<BigInteger> values, IntFunction<Stream<List<BigInteger>>> movesOfHeap) {
    int most = values.size() + EXTRA_MOVES;
    List<Move> moves = new ArrayList<>();
    for (int i = 0; i < values.size() && moves.size() <= most; i++) {
      for (List<BigInteger> to : movesOfHeap.apply(i).limit(most + 1L - moves.size()).toList()) {
        moves.add(new Move(i + 1, to));
      }
    }
    List<Move> listed = moves.stream().limit(most).toList();
    return new Solution(winning, List.copyOf(values), listed, moves.size() > most);
  }
}
