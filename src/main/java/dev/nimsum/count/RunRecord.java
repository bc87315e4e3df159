package dev.nimsum.count;

import dev.nimsum.range.Measure;
import dev.nimsum.range.Range;
import dev.nimsum.store.MayBeAbsent;
import java.math.BigInteger;
import java.util.Optional;

/**
 * What a ledger keeps of one run, so that a later one can give the total time.
 *
 * @param from the least number that it verified, and {@code to} the greatest
 * @param work how much it verified between those
 * @param unended whether the run was still under way when it last wrote this
 */
record RunRecord(
    int schema,
    String runId,
    String startedAt,
    String spark,
    BigInteger from,
    BigInteger to,
    double work,
    double computeSeconds,
    @MayBeAbsent boolean unended) {
  /** Returns its part in a count, in proportion if it also worked outside that range. */
  Optional<RunShare> shareOf(CountRequest request) {
    BigInteger first = from.max(request.range().from());
    BigInteger last = to.min(request.range().to());
    if (first.compareTo(last) > 0 || work == 0) {
      return Optional.empty();
    }
    Measure measure = request.measure();
    double inside =
        measure.work(new Range(first, last)).doubleValue()
            / measure.work(new Range(from, to)).doubleValue();
    double share = inside * work / request.work().doubleValue();
    return Optional.of(
        new RunShare(runId, startedAt, spark, share, inside * computeSeconds, unended));
  }
}
