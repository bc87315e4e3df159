package dev.nimsum.game;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;

/** The moves of one game. */
interface Rules {
  /** Gives the value of heap 0, 1, 2 and so on in turn, from the values before it. */
  interface Recurrence {
    int next(int[] values, int heap);
  }

  Recurrence recurrence();

  /** Returns the largest heap whose value may be computed, and not read off a period. */
  default int computeLimit() {
    return Game.MAX_HEAP;
  }

  /** Returns the heap up to which a period is sought, or 0 if no theorem could prove one. */
  default int searchLimit() {
    return 0;
  }

  /** Tells whether a repetition that is seen in the first {@code known} values goes on for ever. */
  default boolean proves(Period seen, int known) {
    return false;
  }

  default BigInteger valueOf(BigInteger heap, GrundyValues table) {
    return BigInteger.valueOf(table.valueOf(heap));
  }

  /** Returns each way to turn {@code heap} into heaps worth {@code target}. There may be 10^18. */
  Stream<List<BigInteger>> moves(BigInteger heap, BigInteger target, GrundyValues table);
}
