package dev.nimsum.check.verdict;

import java.util.List;

/**
 * What a rate belongs to. Parts with the same {@code hardware} and {@code size} are twins, if those
 * identify them.
 *
 * @param part which of the host's, such as a directory; empty for all of its processors
 * @param size what else must match among peers, though not in a host's own baseline
 * @param load how many tasks shared it. The rate is each one's
 */
public record Subject(String part, String hardware, String size, int load, Role role) {
  /** In {@code hardware}, it comes before the other kind of card that a card was timed against. */
  public static final String AGAINST = ", against ";

  /** What may be made of a rate. */
  public enum Role {
    /** It is held against peers, the baseline and the floor. */
    WHOLE,
    /** It is a host's worst few of something, and is held only against its peers' worst few. */
    DETAIL,
    /** Too little stands behind it. */
    SHOWN
  }

  List<Object> kind() {
    return List.of(hardware, size, role);
  }

  /**
   * Returns what a task here must reach, if another subject's tasks reached {@code rate}. With as
   * many tasks or more, that one's rate for each counts, and with fewer its total. So turbo and
   * hyper-threads never favour the control.
   */
  double expected(Subject control, double rate) {
    return rate * Math.min(1, (double) control.load / load);
  }
}
