package dev.nimsum.count;

import dev.nimsum.store.MayBeAbsent;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one executor did.
 *
 * @param kernel null if it never finished a task
 * @param rate candidates tested a second by one of its cores
 * @param causes a sentence for each flag; the first release stored none
 */
public record ExecutorReport(
    String id,
    String host,
    @MayBeAbsent @Nullable String kernel,
    long tasks,
    BigInteger candidates,
    double rate,
    double taskSeconds,
    double cpuSeconds,
    double gcSeconds,
    long failedAttempts,
    long mismatches,
    List<Problem> flags,
    @MayBeAbsent @Nullable List<String> causes) {}
