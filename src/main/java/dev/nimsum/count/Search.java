package dev.nimsum.count;

import dev.nimsum.base.UsageException;
import dev.nimsum.kernel.KernelChoice;
import dev.nimsum.kernel.Strategy;
import dev.nimsum.range.Family;
import java.io.Serializable;

/** What executors look for, and how. */
public record Search(Family family, Strategy strategy, KernelChoice kernel)
    implements Serializable {
  public Search {
    if (strategy == Strategy.PRUNE && !family.isClassic()) {
      throw new UsageException("prune works only for the heaps 1,2,3; scan " + family + " instead");
    }
    if (strategy == Strategy.PRUNE && kernel == KernelChoice.LOOP) {
      throw new UsageException("the loop kernel tests every n, and cannot prune");
    }
  }

  /** Tells whether it is the search that the lanes are fastest at, and that alone can be pruned. */
  boolean isTuned() {
    return family.isClassic() && kernel != KernelChoice.LOOP;
  }

  public boolean couldPrune() {
    return strategy == Strategy.SCAN && isTuned();
  }

  /** Names a unit of work in the plural. */
  public static String unit(Strategy strategy) {
    return strategy == Strategy.SCAN ? "candidates" : "matches";
  }
}
