package dev.nimsum.count;

import dev.nimsum.range.Range;
import dev.nimsum.spark.Machine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The mismatches of a run. All are counted, but only so many are kept, and only so many for each
 * executor: one that is always wrong must not crowd out one that was wrong once. A host's first is
 * always kept, so that every host is named.
 */
public final class Findings {
  private static final int MAX_KEPT = 200;
  private static final int MAX_KEPT_FOR_EXECUTOR = 10;

  /** A kept mismatch, and the result behind it if running that again could tell anything. */
  private record Finding(Mismatch mismatch, @Nullable PartitionResult result) {
    boolean isOf(Range range) {
      return result != null && result.range().equals(range);
    }
  }

  private final List<Finding> kept = new ArrayList<>();

  private final Map<String, Long> countByExecutor = new HashMap<>();
  private final Set<String> hosts = new HashSet<>();
  private long count;

  /** Counts the driver's own finding, or an earlier run's. */
  public void add(Mismatch mismatch) {
    keep(new Finding(mismatch, null), "earlier " + mismatch.host() + " " + mismatch.executor());
  }

  /** Counts what is wrong with a result, and tells whether it was kept. */
  public boolean add(Mismatch mismatch, PartitionResult result) {
    boolean repeatable = mismatch.kind() != Mismatch.Kind.SURPLUS;
    return keep(new Finding(mismatch, repeatable ? result : null), result.machine().executor());
  }

  private boolean keep(Finding finding, String executor) {
    count++;
    long onExecutor = countByExecutor.merge(executor, 1L, Long::sum);
    boolean firstOnHost = hosts.add(String.valueOf(finding.mismatch.host()));
    boolean keeps = firstOnHost || (onExecutor <= MAX_KEPT_FOR_EXECUTOR && kept.size() < MAX_KEPT);
    if (keeps) {
      kept.add(finding);
    }
    return keeps;
  }

  public List<PartitionResult> worthRerunning() {
    return kept.stream().map(Finding::result).filter(Objects::nonNull).toList();
  }

  public void addRerun(PartitionResult again, boolean wrongAgain) {
    Machine where = again.machine();
    Mismatch.Rerun rerun = new Mismatch.Rerun(wrongAgain, where.host(), where.executor());
    kept.replaceAll(
        one -> one.isOf(again.range()) ? new Finding(one.mismatch.withRerun(rerun), null) : one);
  }

  /** Puts a mismatch that has been run again in the place of its first report. */
  public void addRerun(Mismatch withRerun) {
    Mismatch firstReport = withRerun.withRerun(null);
    kept.replaceAll(
        finding -> finding.mismatch.equals(firstReport) ? new Finding(withRerun, null) : finding);
  }

  public long count() {
    return count;
  }

  public List<Mismatch> mismatches() {
    return kept.stream().map(Finding::mismatch).toList();
  }
}
