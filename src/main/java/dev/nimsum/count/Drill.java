package dev.nimsum.count;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import dev.nimsum.kernel.Counted;
import java.io.Serializable;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Plays a fault on an executor. */
public record Drill(Fault fault, String runId) implements Serializable {
  private static final Set<String> DRILLED_RUNS = ConcurrentHashMap.newKeySet();

  Tally.Answer corrupt(Tally.Answer answer, boolean firstPartition) {
    Counted counted = answer.counted();
    if (fault == Fault.OFF_BY_ONE && firstPartition) {
      return new Tally.Answer(counted.plus(new Counted(ONE, ZERO)), answer.probeCount());
    }
    return fault == Fault.ZERO && affectsThisExecutor(firstPartition)
        ? new Tally.Answer(new Counted(ZERO, counted.tested()), ZERO)
        : answer;
  }

  private boolean affectsThisExecutor(boolean firstPartition) {
    if (firstPartition) {
      DRILLED_RUNS.add(runId);
    }
    return DRILLED_RUNS.contains(runId);
  }
}
