package dev.nimsum.spark;

import java.io.Serializable;
import java.util.List;

/**
 * What a piece of work cost. The garbage collector's times are the JVM's running total, which tasks
 * share.
 *
 * @param cpus the processors that the work was seen on
 */
public record Cost(
    double seconds,
    double cpuSeconds,
    long gcMillisBefore,
    long gcMillisAfter,
    long allocatedBytes,
    List<Integer> cpus)
    implements Serializable {
  public double gcSeconds() {
    return (gcMillisAfter - gcMillisBefore) / 1e3;
  }

  /** Returns the part of one of so many pieces that were done together. */
  public Cost sharedAmong(int pieces) {
    long bytes = allocatedBytes / pieces;
    return new Cost(
        seconds / pieces, cpuSeconds / pieces, gcMillisBefore, gcMillisAfter, bytes, cpus);
  }
}
