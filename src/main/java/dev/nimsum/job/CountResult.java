package dev.nimsum.job;

import dev.nimsum.exact.ExactCount;
import dev.nimsum.kernel.Strategy;
import dev.nimsum.range.Family;
import dev.nimsum.range.Range;
import dev.nimsum.storage.MayBeAbsent;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The outcome of a count, as printed and stored. docs/formats.md explains each field. */
public record CountResult(
    int schema,
    String runId,
    String startedAt,
    Verdict verdict,
    @MayBeAbsent @Nullable String error,
    @MayBeAbsent @Nullable String drill,
    List<Integer> heaps,
    BigInteger from,
    BigInteger to,
    BigInteger count,
    BigInteger expected,
    Strategy strategy,
    long partitions,
    BigInteger tested,
    BigInteger resumed,
    double startupSeconds,
    double waitSeconds,
    double computeSeconds,
    double candidatesPerSecond,
    double matchesPerSecond,
    List<ExecutorReport> executors,
    long mismatchCount,
    List<Mismatch> mismatches,
    List<String> warnings) {

  /** Refuses a stored result that does not bear out its own verdict. */
  public void requireConsistent() {
    BigInteger exact = ExactCount.of(new Family(heaps)).count(new Range(from, to));
    boolean clean = mismatchCount == 0 && mismatches.isEmpty() && error == null;
    if (verdict == Verdict.VERIFIED && !(clean && count.equals(exact) && expected.equals(exact))) {
      throw new IllegalArgumentException("it says 'verified', but its own figures disagree");
    }
  }
}
