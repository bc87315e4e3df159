package dev.nimsum.job;

import static java.util.stream.Collectors.joining;

import dev.nimsum.exact.FibonacciCount;
import dev.nimsum.kernel.KernelChoice;
import dev.nimsum.kernel.Strategy;
import dev.nimsum.range.Family;
import dev.nimsum.range.Measure;
import java.io.Serializable;
import java.util.Locale;

/** What executors look for, and how. */
public record Workload(Family family, Strategy strategy, KernelChoice kernel)
    implements Serializable {
  public Workload {
    if (strategy == Strategy.PRUNE && !family.isClassic()) {
      throw new IllegalArgumentException(
          "--strategy prune works only for --heaps 1,2,3; scan " + family + " instead");
    }
  }

  /** A scan's time follows the numbers in a range, a pruned run's the matches. */
  public Measure measure() {
    return strategy == Strategy.SCAN ? Measure.WIDTH : new FibonacciCount();
  }

  /** Names a unit of {@link #measure} in the plural. */
  public static String unit(Strategy strategy) {
    return strategy == Strategy.SCAN ? "candidates" : "matches";
  }

  /** Names the job in its ledger. The kernel is no part of it: either does the same work. */
  String ledgerJob() {
    String heaps = family.multipliers().stream().map(String::valueOf).collect(joining(","));
    return "heaps=" + heaps + " strategy=" + strategy.name().toLowerCase(Locale.ROOT);
  }
}
