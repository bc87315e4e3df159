package dev.nimsum;

import dev.nimsum.exact.FibonacciCount;
import dev.nimsum.exact.Matches;
import dev.nimsum.range.Partitioner;
import dev.nimsum.range.Range;
import dev.nimsum.spark.PlacedRdd;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.InterruptibleIterator;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.RDD;
import scala.collection.Iterator;
import scala.reflect.ClassTag;

/** The matches themselves, found in order by formula and not by the filter. */
final class MatchesRdd extends RDD<Long> {
  /** That is about a second of work. */
  private static final long MATCHES_IN_A_PARTITION = 100_000_000;

  private static final int MOST_PARTITIONS = 100_000;

  private final RDD<Long> untyped;

  /** An RDD of Java's API has the class tag of Object, so Scala could not collect it. */
  private MatchesRdd(RDD<Long> untyped) {
    super(untyped, ClassTag.apply(Long.class));
    this.untyped = untyped;
  }

  static JavaRDD<Long> of(JavaSparkContext spark, Range range) {
    Partitioner partitioner = new Partitioner(List.of(range), new FibonacciCount());
    long wanted = partitioner.remainingWork().longValueExact() / MATCHES_IN_A_PARTITION;
    long partitions = Math.max(spark.defaultParallelism(), Math.min(MOST_PARTITIONS, wanted));
    List<Range> parts = new ArrayList<>();
    while (partitioner.hasNext()) {
      parts.add(partitioner.nextOf(partitions));
    }
    JavaRDD<Long> matches =
        new PlacedRdd<>(spark, parts, List.of())
            .toJavaRDD()
            .flatMap(part -> Matches.ofClassic(part).iterator());
    return new MatchesRdd(matches.rdd()).toJavaRDD();
  }

  @Override
  public Partition[] getPartitions() {
    return untyped.partitions();
  }

  @Override
  public Iterator<Long> compute(Partition partition, TaskContext task) {
    return new InterruptibleIterator<>(task, untyped.iterator(partition, task));
  }
}
