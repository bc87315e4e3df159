package dev.nimsum;

import dev.nimsum.exact.ExactCount;
import dev.nimsum.job.Cluster;
import dev.nimsum.job.CountJob;
import dev.nimsum.job.CountRequest;
import dev.nimsum.job.CountResult;
import dev.nimsum.job.Mismatch;
import dev.nimsum.job.Monitor;
import dev.nimsum.job.Timing;
import dev.nimsum.job.UnfinishedException;
import dev.nimsum.job.Workload;
import dev.nimsum.kernel.KernelChoice;
import dev.nimsum.kernel.Strategy;
import dev.nimsum.range.Family;
import dev.nimsum.range.Range;
import java.io.IOException;
import java.math.BigInteger;
import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;

/** Counts the n for which the Nim position (n, 2n, 3n) is lost, from your own program. */
public final class Nimsum {
  private Nimsum() {}

  /**
   * The outcome of a count.
   *
   * @param count what the executors found
   * @param expected the exact answer
   * @param mismatches a line for each failed check, with its host; at most 200
   */
  public record Result(BigInteger count, BigInteger expected, List<String> mismatches) {
    /** Tells whether every check held: each partition, each probe, the tiling and the total. */
    public boolean verified() {
      return mismatches.isEmpty();
    }
  }

  /**
   * Returns the count for {@code from..to}, both included, by formula. Needs no Spark.
   *
   * @throws IllegalArgumentException unless 0 &lt;= from &lt;= to &lt;= 2^100000
   */
  public static BigInteger exact(BigInteger from, BigInteger to) {
    return ExactCount.of(Family.CLASSIC).count(new Range(from, to));
  }

  /**
   * Tests every n in {@code from..to} on your context, which stays as it was. An interrupt cancels
   * the tasks.
   *
   * @throws IllegalArgumentException as {@link #exact} does, and for more than 2^72 numbers
   * @throws IllegalStateException if Spark cannot finish the job
   */
  public static Result count(JavaSparkContext spark, BigInteger from, BigInteger to)
      throws InterruptedException {
    Workload scan = new Workload(Family.CLASSIC, Strategy.SCAN, KernelChoice.AUTO);
    CountRequest request = new CountRequest("api", new Range(from, to), scan, null, null);
    CountJob job = new CountJob(request, new Monitor() {});
    try {
      job.run(Cluster.borrow(spark));
    } catch (UnfinishedException | IOException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
    CountResult result = job.result(Timing.NONE, null);
    List<String> mismatches = result.mismatches().stream().map(Mismatch::describe).toList();
    return new Result(result.count(), result.expected(), mismatches);
  }
}
