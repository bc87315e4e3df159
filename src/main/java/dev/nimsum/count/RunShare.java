package dev.nimsum.count;

import dev.nimsum.store.MayBeAbsent;

/**
 * What one run contributed to a count.
 *
 * @param share its part of the count's work, from 0 to 1
 * @param endedAbruptly whether it is an earlier run that never stored its end
 */
public record RunShare(
    String runId,
    String startedAt,
    String spark,
    double share,
    double computeSeconds,
    @MayBeAbsent boolean endedAbruptly) {}
