package dev.nimsum.count;

import dev.nimsum.range.Range;
import dev.nimsum.store.MayBeAbsent;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.math.BigInteger;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A check that failed. Host and executor are null where no task can be blamed. */
@RecordBuilder
public record Mismatch(
    Kind kind,
    BigInteger from,
    BigInteger to,
    BigInteger expected,
    BigInteger actual,
    @MayBeAbsent @Nullable String host,
    @MayBeAbsent @Nullable String executor,
    @MayBeAbsent @Nullable List<Integer> cpus,
    @MayBeAbsent @Nullable Rerun rerun,
    @MayBeAbsent @Nullable String what)
    implements MismatchBuilder.With {
  /** Which check it was. */
  public enum Kind {
    PARTITION,
    PROBE,
    /** Reported twice, or never asked for. Expected and actual are how often it was reported. */
    SURPLUS,
    /** Never reported. Expected and actual are how often it was reported. */
    MISSING,
    TOTAL,
    /** The number of records that came through the shuffle. */
    RECORDS,
    /** Their sum, modulo 2^64. */
    CHECKSUM,
    /** Any other exact answer, which {@code what} names. */
    ANSWER
  }

  /** How the same task fared when it was run again, and where. */
  public record Rerun(boolean repeated, String host, String executor) {}

  /** Makes one that no task can be blamed for yet. */
  public static Mismatch of(Kind kind, Range range, BigInteger expected, BigInteger actual) {
    return new Mismatch(
        kind, range.from(), range.to(), expected, actual, null, null, null, null, null);
  }

  /** Makes one for an answer that belongs to no range. */
  public static Mismatch of(String what, long expected, long actual) {
    return of(Kind.ANSWER, Range.of(0, 0), BigInteger.valueOf(expected), BigInteger.valueOf(actual))
        .withWhat(what);
  }

  /** Returns it, unless the answer was the expected one after all. */
  public Optional<Mismatch> ifWrong() {
    return expected.equals(actual) ? Optional.empty() : Optional.of(this);
  }

  /** Returns it with the place where it happened. */
  public Mismatch on(String host, String executor, List<Integer> processors) {
    return withHost(host).withExecutor(executor).withCpus(processors);
  }

  /** Writes {@code processor 3} or {@code processors 3, 7}. */
  public static String nameProcessors(Collection<Integer> cpus) {
    return (cpus.size() == 1 ? "processor " : "processors ") + StringUtils.join(cpus, ", ");
  }

  /** Says in one line what went wrong, where, and what the rerun showed. */
  public String describe() {
    String range = Range.brief(from) + ".." + Range.brief(to);
    String counts = ": expected " + expected + ", got " + actual;
    String wrong =
        switch (kind) {
          case PARTITION -> "partition " + range + counts;
          case PROBE -> "probe " + range + counts;
          case TOTAL -> "total of " + range + counts;
          case RECORDS -> "number of shuffled records in " + range + counts;
          case CHECKSUM -> "checksum of shuffled records in " + range + counts;
          case ANSWER -> what + counts;
          case SURPLUS -> "range " + range + " was reported once too often";
          case MISSING -> "range " + range + " was never reported";
        };
    String where = host == null ? "" : " on host " + host + ", executor " + executor;
    String processors = cpus == null || cpus.isEmpty() ? "" : ", " + nameProcessors(cpus);
    return wrong + where + processors + outcome();
  }

  private String outcome() {
    if (rerun == null) {
      return "";
    }
    if (rerun.executor.equals(executor)) {
      return rerun.repeated ? "; wrong again there (repeatable)" : "; right when rerun (one-off)";
    }
    String elsewhere = " on host " + rerun.host + ", executor " + rerun.executor;
    return (rerun.repeated ? "; wrong again (repeatable)" : "; right when rerun") + elsewhere;
  }
}
