package dev.nimsum.game;

import dev.nimsum.base.UsageException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A game's Grundy values: those that were computed, and with a proved period all the others. */
public final class GrundyValues {
  private static final int FIRST_CHECK = 256;

  private final int[] values;
  private final @Nullable Period period;

  private GrundyValues(int[] values, @Nullable Period period) {
    this.values = values;
    this.period = period;
  }

  /** Computes up to {@code largest}, or until a period is proved. */
  static GrundyValues compute(
      Rules rules, BigInteger largest, boolean seekPeriod, Game.Listener listener) {
    boolean inReach = largest.compareTo(BigInteger.valueOf(rules.computeLimit())) <= 0;
    int sought = seekPeriod || !inReach ? rules.searchLimit() : 0;
    int goal = Math.max(sought, inReach ? largest.intValue() : 0) + 1;
    Rules.Recurrence recurrence = rules.recurrence();
    int[] values = {};
    Period period = null;
    while (period == null && values.length < goal) {
      int heap = values.length;
      values = Arrays.copyOf(values, Math.min(goal, Math.max(FIRST_CHECK, 2 * heap)));
      for (; heap < values.length; heap++) {
        values[heap] = recurrence.next(values, heap);
        if (heap % FIRST_CHECK == 0) {
          listener.computed(heap, goal);
        }
      }
      period = rules.searchLimit() > 0 ? Periods.prove(values, rules) : null;
    }
    if (period == null && !inReach) {
      throw new UsageException(
          "heaps of %s are limited to %s, since it has no proved period%s"
              .formatted(rules, rules.computeLimit(), sought > 0 ? " up to heap " + sought : ""));
    }
    return new GrundyValues(values, period);
  }

  /** Returns the largest heap whose value was worked out from its moves. */
  public int computedUpTo() {
    return values.length - 1;
  }

  /** Returns the period, if the computed values prove one. */
  public Optional<Period> period() {
    return Optional.ofNullable(period);
  }

  /** Returns the value of a heap: any heap with a period, and otherwise one that was computed. */
  public int valueOf(BigInteger heap) {
    if (heap.bitLength() < Integer.SIZE) {
      return valueOf(heap.intValue());
    }
    Period known = periodFor(heap.signum(), heap);
    BigInteger past = heap.subtract(BigInteger.valueOf(known.preperiod()));
    return values[known.preperiod() + past.mod(BigInteger.valueOf(known.length())).intValue()];
  }

  /** Does the same for a small heap. */
  public int valueOf(int heap) {
    if (heap >= 0 && heap < values.length) {
      return values[heap];
    }
    Period known = periodFor(heap, heap);
    return values[known.preperiod() + (heap - known.preperiod()) % known.length()];
  }

  private Period periodFor(int sign, Number heap) {
    if (sign < 0 || period == null) {
      throw new UsageException("heap (" + heap + ") must be 0 to " + computedUpTo());
    }
    return period;
  }
}
