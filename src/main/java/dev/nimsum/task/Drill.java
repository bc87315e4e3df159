package dev.nimsum.task;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import dev.nimsum.kernel.Counted;
import dev.nimsum.result.Fault;
import java.io.Serializable;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Plays a fault on an executor. */
public record Drill(Fault fault, String runId) implements Serializable {
  private static final Set<String> RUNS_THAT_STRUCK_THIS_JVM = ConcurrentHashMap.newKeySet();

  Tally.Answer corrupt(Tally.Answer answer, boolean firstPartition) {
    Counted counted = answer.counted();
    if (fault == Fault.OFF_BY_ONE && firstPartition) {
      return new Tally.Answer(counted.plus(new Counted(ONE, ZERO)), answer.probeCount());
    }
    return fault == Fault.ZERO && strikesHere(firstPartition)
        ? new Tally.Answer(new Counted(ZERO, counted.tested()), ZERO)
        : answer;
  }

  private boolean strikesHere(boolean firstPartition) {
    if (firstPartition) {
      RUNS_THAT_STRUCK_THIS_JVM.add(runId);
    }
    return RUNS_THAT_STRUCK_THIS_JVM.contains(runId);
  }
}
