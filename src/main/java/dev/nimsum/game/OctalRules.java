package dev.nimsum.game;

import dev.nimsum.base.UsageException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An octal game: the bits of digit k say what may be left of a heap after taking k from it. */
final class OctalRules implements Rules {
  private static final int MAX_DIGITS = 32;
  private static final int LEAVE_NOTHING = 1;
  private static final int LEAVE_ONE_HEAP = 2;
  private static final int LEAVE_TWO_HEAPS = 4;

  private final String code;
  private final int[] digits;
  private final boolean splits;

  OctalRules(String typed) {
    String quoted = "'" + (typed.length() > 60 ? typed.substring(0, 57) + "..." : typed) + "'";
    if (!typed.matches("[0-9]*+\\.[0-9]++")) {
      throw new UsageException(
          quoted
              + " is not a game; use "
              + String.join(", ", Game.NAMES)
              + ", subtract:1,3,4 or an octal code such as 0.77");
    }
    if (!typed.matches("[04]?\\.[0-7]{1," + MAX_DIGITS + "}")) {
      throw new UsageException(
          quoted + " is not an octal code: 0. or 4., then up to " + MAX_DIGITS + " digits 0 to 7");
    }
    code = typed.startsWith(".") ? "0" + typed : typed;
    digits = code.replace(".", "").chars().map(digit -> digit - '0').toArray();
    splits = Arrays.stream(digits).anyMatch(digit -> digit >= LEAVE_TWO_HEAPS);
  }

  private boolean allows(int taken, int leaving) {
    return (digits[taken] & leaving) != 0;
  }

  @Override
  public Recurrence recurrence() {
    return new Recurrence() {
      /** The values that the last few sizes can be split into: each serves every digit. */
      private final BitSet[] splitValues = new BitSet[digits.length];

      private final BitSet reached = new BitSet();

      /** A power of two above every value so far, and so above the XOR of any two. */
      private int bound = 1;

      @Override
      public int next(int[] values, int heap) {
        if (splits) {
          splitValues[heap % digits.length] = splitValues(values, heap, bound);
        }
        reached.clear();
        for (int taken = 0; taken < digits.length && taken <= heap; taken++) {
          int rest = heap - taken;
          if (allows(taken, rest == 0 ? LEAVE_NOTHING : LEAVE_ONE_HEAP)) {
            reached.set(values[rest]);
          }
          if (allows(taken, LEAVE_TWO_HEAPS)) {
            reached.or(splitValues[rest % digits.length]);
          }
        }
        int mex = reached.nextClearBit(0);
        bound = Math.max(bound, 2 * Integer.highestOneBit(mex));
        return mex;
      }
    };
  }

  private static BitSet splitValues(int[] values, int size, int bound) {
    // Nearly all the time goes here, and a plain store is several times quicker than BitSet.set.
    boolean[] seen = new boolean[bound];
    for (int part = 1; part <= size / 2; part++) {
      seen[values[part] ^ values[size - part]] = true;
    }
    BitSet found = new BitSet(bound);
    for (int value = 0; value < bound; value++) {
      found.set(value, seen[value]);
    }
    return found;
  }

  @Override
  public int computeLimit() {
    return splits ? 1 << 18 : Game.MAX_HEAP;
  }

  @Override
  public int searchLimit() {
    return splits ? 100_000 : 1_000_000;
  }

  /** The Guy-Smith periodicity theorem. It starts at heap 1, since no move leaves a heap of 0. */
  @Override
  public boolean proves(Period seen, int known) {
    int mostTaken = digits.length - 1;
    return known >= 2 * Math.max(1, seen.preperiod()) + 2 * seen.length() + mostTaken;
  }

  @Override
  public Stream<List<BigInteger>> moves(BigInteger heap, BigInteger target, GrundyValues table) {
    return IntStream.range(0, digits.length)
        .filter(taken -> heap.compareTo(BigInteger.valueOf(taken)) >= 0)
        .boxed()
        .flatMap(taken -> movesTaking(taken, heap, target.intValue(), table));
  }

  private Stream<List<BigInteger>> movesTaking(
      int taken, BigInteger heap, int target, GrundyValues table) {
    BigInteger rest = heap.subtract(BigInteger.valueOf(taken));
    boolean inOnePiece = allows(taken, rest.signum() == 0 ? LEAVE_NOTHING : LEAVE_ONE_HEAP);
    return Stream.concat(
        inOnePiece && table.valueOf(rest) == target ? Stream.of(List.of(rest)) : Stream.empty(),
        allows(taken, LEAVE_TWO_HEAPS) ? Splits.worth(target, rest, table) : Stream.empty());
  }

  @Override
  public String toString() {
    return code;
  }
}
