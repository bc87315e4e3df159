package dev.nimsum.check.verdict;

import org.jspecify.annotations.Nullable;

/**
 * A bar that a rate must clear.
 *
 * @param lostTime what its pauses cost the host, if the bar is about those; no repeat gives it back
 */
record Threshold(TestReport.Bar bar, Consequence consequence, @Nullable String lostTime) {
  /** What falling short means, the mildest first. */
  enum Consequence {
    /** The others may just be better hardware, so the host is neither blamed nor passed. */
    NO_PASS,
    /** The host is slow, but nothing shows that this is its own fault. */
    WITHHOLD,
    /** Others with no advantage did better at the same time. */
    DRAIN;

    static Consequence drainIf(boolean othersDidBetter) {
      return othersDidBetter ? DRAIN : WITHHOLD;
    }
  }

  static Threshold of(String against, double reference, double least, Consequence consequence) {
    return new Threshold(
        new TestReport.Bar(against, Math.rint(reference), Math.rint(least)), consequence, null);
  }

  boolean isMissedBy(Observation.Measurement measured) {
    return measured.rate() < bar.least();
  }

  boolean isOfLostTime() {
    return lostTime != null;
  }
}
