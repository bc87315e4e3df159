package dev.nimsum.check.verdict;

/**
 * What the rules need to know of a test.
 *
 * @param unit what its rate counts, in the plural
 * @param noise the least tolerance that healthy hosts need
 */
public record TestSpec(String test, String unit, Subject subject, double noise) {

  /** What a rate belongs to, which decides who a host's peers are. */
  public enum Subject {
    /** Each core, in a burn-in. Peers have the same CPU. */
    CORE,
    /** The same, but the cores share what is tested, so peers also have as many at work. */
    SHARED_BY_CORES,
    /** The host's slowest part, in its best measurement. Peers have the same CPU. */
    PART,
    /** The host's links. All hosts are peers. */
    LINKS
  }

  public boolean isBurnIn() {
    return subject == Subject.CORE || subject == Subject.SHARED_BY_CORES;
  }
}
