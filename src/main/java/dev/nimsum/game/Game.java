package dev.nimsum.game;

import static java.math.BigInteger.ZERO;

import dev.nimsum.base.UsageException;
import java.math.BigInteger;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A game in which two players take turns to make one heap smaller. Immutable.
 *
 * <p>Every method refuses bad input, and input past its limits, with an IllegalArgumentException.
 */
public final class Game {
  /** The largest heap for {@link #grundy}. */
  public static final int MAX_HEAP = 10_000_000;

  /** The largest amount in a {@link #subtraction} set. */
  public static final int MAX_AMOUNT = 100_000;

  /** Take any number from one heap. */
  public static final Game NIM = new Game(new NimRules());

  /** The games that have a name. */
  public static final List<String> NAMES =
      List.of("nim", "squares", "kayles", "dawsons-chess", "dawsons-kayles");

  /** Hears how far a long computation has got. */
  @FunctionalInterface
  public interface Listener {
    /** Called now and then. A proved period ends the computation before {@code goal}. */
    void computed(int heaps, int goal);
  }

  private final Rules rules;
  private final Listener listener;

  private Game(Rules rules) {
    this(rules, (heaps, goal) -> {});
  }

  private Game(Rules rules, Listener listener) {
    this.rules = rules;
    this.listener = listener;
  }

  /**
   * Returns {@code nim}, {@code squares}, {@code kayles}, {@code dawsons-chess}, {@code
   * dawsons-kayles}, a set such as {@code subtract:1,3,4}, or the game of an octal code such as
   * {@code 0.77}. Letter case is ignored.
   */
  public static Game named(String name) {
    return named(name, Game::plainAmounts);
  }

  /** Does the same, with your own reader for what follows {@code subtract:}. */
  public static Game named(String name, Function<String, List<Integer>> readAmounts) {
    String plain = name.strip().toLowerCase(Locale.ROOT);
    if (plain.startsWith("subtract:")) {
      return subtraction(readAmounts.apply(plain.substring("subtract:".length())));
    }
    return switch (plain) {
      case "nim" -> NIM;
      case "squares" -> new Game(SubtractionRules.squares());
      case "kayles" -> named("0.77");
      case "dawsons-chess" -> named("0.137");
      case "dawsons-kayles" -> named("0.07");
      case "4", "4." -> named("4.0");
      default -> new Game(new OctalRules(name.strip()));
    };
  }

  private static List<Integer> plainAmounts(String list) {
    if (!list.matches("[0-9]{1,9}+(,[0-9]{1,9}+)*+")) {
      throw new UsageException("a subtraction game is written like subtract:1,3,4");
    }
    return Stream.of(list.split(",")).map(Integer::valueOf).toList();
  }

  /** Returns the game in which a move takes one of up to 1,000 amounts, each 1 to 100,000. */
  public static Game subtraction(Collection<Integer> amounts) {
    return new Game(SubtractionRules.of(amounts));
  }

  /** Returns the same game, with a listener for its progress. */
  public Game reportingTo(Listener newListener) {
    return new Game(rules, newListener);
  }

  /** Computes the Grundy values of the heaps 0 to {@code upTo}. */
  public GrundyValues grundy(int upTo) {
    return GrundyValues.compute(rules, checked(upTo), false, listener);
  }

  /** Does what {@link #grundy} does, and looks further if that is needed to prove a period. */
  public GrundyValues grundyWithPeriod(int upTo) {
    return GrundyValues.compute(rules, checked(upTo), true, listener);
  }

  /** Solves a position in normal play: whoever cannot move loses. */
  public Solution solve(List<BigInteger> heaps) {
    requireNotNegative(heaps);
    BigInteger largest = heaps.stream().reduce(ZERO, BigInteger::max);
    GrundyValues table =
        GrundyValues.compute(rules, rules instanceof NimRules ? ZERO : largest, false, listener);
    List<BigInteger> values = heaps.stream().map(heap -> rules.valueOf(heap, table)).toList();
    BigInteger nimSum = values.stream().reduce(ZERO, BigInteger::xor);
    boolean winning = nimSum.signum() != 0;
    return Solution.of(
        winning,
        values,
        i ->
            winning ? rules.moves(heaps.get(i), values.get(i).xor(nimSum), table) : Stream.empty());
  }

  /** Solves a position in misère play: whoever cannot move wins. For Nim only. */
  public Solution solveMisere(List<BigInteger> heaps) {
    if (!(rules instanceof NimRules)) {
      throw new UsageException(
          "misere play is solved for nim only: Grundy values do not decide it for " + this);
    }
    requireNotNegative(heaps);
    return MisereNim.solve(heaps);
  }

  private static void requireNotNegative(List<BigInteger> heaps) {
    for (BigInteger heap : heaps) {
      if (heap.signum() < 0) {
        throw new UsageException("heap (" + heap + ") is negative");
      }
    }
  }

  private static BigInteger checked(int upTo) {
    if (upTo < 0 || upTo > MAX_HEAP) {
      throw new UsageException("upTo (" + upTo + ") must be 0 to " + MAX_HEAP);
    }
    return BigInteger.valueOf(upTo);
  }

  /** Returns {@code nim}, {@code squares}, an octal code, or a set as {@code subtract:1,3,4}. */
  @Override
  public String toString() {
    return rules.toString();
  }
}
