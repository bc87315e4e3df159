package dev.nimsum.job;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The mismatches of a run. All are counted, but only so many are kept, and only so many for each
 * executor: one that is always wrong must not crowd out one that was wrong once.
 */
final class Findings {
  private static final int MAX_KEPT = 200;
  private static final int MAX_KEPT_FOR_EXECUTOR = 10;

  /** A kept mismatch, and the tally behind it if running that again could tell anything. */
  static final class Finding {
    Mismatch mismatch;
    final @Nullable Tally tally;

    private Finding(Mismatch mismatch, @Nullable Tally tally) {
      this.mismatch = mismatch;
      this.tally = tally;
    }
  }

  private final List<Finding> kept = new ArrayList<>();
  private final Map<String, Long> countByExecutor = new HashMap<>();
  private long count;

  /** Counts a mismatch, and tells whether it was kept. */
  boolean add(Mismatch mismatch, @Nullable Tally tally) {
    count++;
    // Without a tally it is the driver's own finding, or an earlier run's executor of that name.
    String executor = tally == null ? "" : Objects.requireNonNull(mismatch.executor());
    return countByExecutor.merge(executor, 1L, Long::sum) <= MAX_KEPT_FOR_EXECUTOR
        && kept.size() < MAX_KEPT
        && kept.add(new Finding(mismatch, mismatch.kind() == Mismatch.Kind.SURPLUS ? null : tally));
  }

  long count() {
    return count;
  }

  long countOf(String executor) {
    return countByExecutor.getOrDefault(executor, 0L);
  }

  List<Finding> kept() {
    return kept;
  }

  List<Mismatch> mismatches() {
    return kept.stream().map(finding -> finding.mismatch).toList();
  }
}
