package dev.nimsum.game;

import org.jspecify.annotations.Nullable;

/** Finds a period in linear time, by the Z-algorithm run from the last value backwards. */
final class Periods {
  private Periods() {}

  /** Returns the least period that the rules can prove from these values, if there is one. */
  static @Nullable Period prove(int[] values, Rules rules) {
    int last = values.length - 1;
    // For each shift: how many values at the end equal those that far before them.
    int[] agreeing = new int[values.length];
    int furthest = 0;
    for (int shift = 1; shift <= last; shift++) {
      int covered = furthest + agreeing[furthest] - shift;
      int run = covered > 0 ? Math.min(covered, agreeing[shift - furthest]) : 0;
      while (shift + run <= last && values[last - run] == values[last - shift - run]) {
        run++;
      }
      agreeing[shift] = run;
      if (run > covered) {
        furthest = shift;
      }
      Period seen = new Period(shift, values.length - shift - run);
      if (rules.proves(seen, values.length)) {
        return seen;
      }
    }
    return null;
  }
}
