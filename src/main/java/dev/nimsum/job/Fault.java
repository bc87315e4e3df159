package dev.nimsum.job;

import dev.nimsum.kernel.Counted;
import java.math.BigInteger;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A drill: a wrong answer on the executor's side, for the ordinary checks to find. */
public enum Fault {
  /** The first partition's count is one too high, once. */
  OFF_BY_ONE,
  /** The executor that gets the first partition answers zero to everything. */
  ZERO;

  private static final Set<String> RUNS_THAT_STRUCK_THIS_JVM = ConcurrentHashMap.newKeySet();

  Tally.Answer corrupt(Tally.Answer answer, boolean firstPartition, String runId) {
    Counted counted = answer.counted();
    if (this == OFF_BY_ONE) {
      Counted error = new Counted(BigInteger.ONE, BigInteger.ZERO);
      return firstPartition ? new Tally.Answer(counted.plus(error), answer.probeCount()) : answer;
    }
    if (firstPartition) {
      RUNS_THAT_STRUCK_THIS_JVM.add(runId);
    }
    return RUNS_THAT_STRUCK_THIS_JVM.contains(runId)
        ? new Tally.Answer(new Counted(BigInteger.ZERO, counted.tested()), BigInteger.ZERO)
        : answer;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
