package dev.nimsum.check;

import dev.nimsum.executor.Executor;
import dev.nimsum.result.Mismatch;
import org.jspecify.annotations.Nullable;

/**
 * What a link has carried so far.
 *
 * @param bytes those that crossed the network
 * @param seconds its best round's time
 * @param rate that round's bytes a second
 * @param failure why a fetch failed, if one did
 * @param wrong what was wrong with the records, if anything
 */
record Passage(
    Executor from,
    Executor to,
    long bytes,
    double seconds,
    double rate,
    @Nullable String failure,
    @Nullable Mismatch wrong) {
  boolean isSound() {
    return failure == null && wrong == null;
  }

  Passage followedBy(Passage later) {
    Passage best = later.rate > rate ? later : this;
    return new Passage(
        from, to, bytes + later.bytes, best.seconds, best.rate, later.failure, later.wrong);
  }
}
