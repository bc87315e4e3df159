package dev.nimsum.game;

import static java.util.stream.Collectors.joining;

import dev.nimsum.base.UsageException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A move takes one of a set of amounts from a heap. */
final class SubtractionRules implements Rules {
  private static final int MAX_AMOUNTS = 1000;

  private final int[] amounts;

  /** Whether the amounts are all there are, and not just those that heaps in the limit can use. */
  private final boolean finite;

  private SubtractionRules(IntStream amounts, boolean finite) {
    this.amounts = amounts.sorted().distinct().toArray();
    this.finite = finite;
  }

  static SubtractionRules of(Collection<Integer> amounts) {
    if (amounts.isEmpty() || amounts.size() > MAX_AMOUNTS) {
      throw new UsageException(
          "a subtraction set takes 1 to " + MAX_AMOUNTS + " amounts, not " + amounts.size());
    }
    for (int amount : amounts) {
      if (amount < 1 || amount > Game.MAX_AMOUNT) {
        throw new UsageException("amount (" + amount + ") must be 1 to " + Game.MAX_AMOUNT);
      }
    }
    return new SubtractionRules(amounts.stream().mapToInt(Integer::intValue), true);
  }

  static SubtractionRules squares() {
    int largestRoot = (int) Math.sqrt(Game.MAX_HEAP);
    return new SubtractionRules(IntStream.rangeClosed(1, largestRoot).map(n -> n * n), false);
  }

  @Override
  public Recurrence recurrence() {
    // Marked with the heap's number plus one, so that it need never be cleared.
    int[] reached = new int[amounts.length + 2];
    return (values, heap) -> {
      for (int i = 0; i < amounts.length && amounts[i] <= heap; i++) {
        reached[values[heap - amounts[i]]] = heap + 1;
      }
      int mex = 0;
      while (reached[mex] == heap + 1) {
        mex++;
      }
      return mex;
    };
  }

  @Override
  public int searchLimit() {
    return finite ? 1_000_000 : 0;
  }

  /** A value depends only on the window of the largest amount before it, so one repeat will do. */
  @Override
  public boolean proves(Period seen, int known) {
    return finite && known >= seen.preperiod() + seen.length() + amounts[amounts.length - 1];
  }

  @Override
  public Stream<List<BigInteger>> moves(BigInteger heap, BigInteger target, GrundyValues table) {
    return Arrays.stream(amounts)
        .mapToObj(amount -> heap.subtract(BigInteger.valueOf(amount)))
        .filter(rest -> rest.signum() >= 0 && table.valueOf(rest) == target.intValue())
        .map(List::of);
  }

  @Override
  public String toString() {
    return finite
        ? Arrays.stream(amounts).mapToObj(String::valueOf).collect(joining(",", "subtract:", ""))
        : "squares";
  }
}
