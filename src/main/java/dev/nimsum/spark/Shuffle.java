package dev.nimsum.spark;

import dev.nimsum.executor.Executor;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.commons.collections4.IteratorUtils;
import org.apache.spark.HashPartitioner;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.shuffle.ShuffleHandle;
import org.apache.spark.util.CollectionAccumulator;
import scala.Tuple2;

/**
 * One executor's output in Spark's shuffle, with a partition for each of its receivers.
 *
 * <p>An ordinary reduce stage would stop at its first failed fetch, have the output written again
 * elsewhere, and give up after four failures. So each sender has a shuffle of its own, and
 * receivers use Spark's shuffle reader directly: a bad disk or link then spoils only its own part.
 */
public final class Shuffle implements AutoCloseable {
  private static final String JOBS = "nimsum-shuffle-";

  /** Makes the records for each receiver, on the sender. */
  public interface Source extends Serializable {
    Iterator<byte[]> recordsFor(int receiver);
  }

  /** Where a receiver finds its part. */
  public record Part(ShuffleHandle handle, int receiver) implements Serializable {
    /** Reads it within a task, on any thread, and returns the bytes that came over the network. */
    public long read(TaskContext task, Consumer<byte[]> records) {
      return SparkInternals.readShuffle(handle, receiver, task, records);
    }
  }

  private final JavaSparkContext spark;
  private final Executor sender;
  private final ShuffleDependency<?, ?, ?> dependency;
  private final CollectionAccumulator<String> writers;
  private final String job = JOBS + UUID.randomUUID();
  private final FutureTask<?> writing;

  private Shuffle(
      JavaSparkContext spark,
      Executor sender,
      ShuffleDependency<?, ?, ?> dependency,
      CollectionAccumulator<String> writers,
      String description) {
    this.spark = spark;
    this.sender = sender;
    this.dependency = dependency;
    this.writers = writers;
    writing =
        new FutureTask<>(
            () -> {
              spark.setJobGroup(job, description);
              return SparkInternals.writeShuffle(spark.sc(), dependency);
            });
  }

  /** Reports each failed write, even if its retry succeeds. Running the result stops that. */
  public static Runnable watchWrites(Cluster cluster) {
    TaskWatch watch = new TaskWatch(JOBS, -1, cluster);
    cluster.spark().sc().addSparkListener(watch);
    return () -> cluster.spark().sc().removeSparkListener(watch);
  }

  /** Starts to write. */
  public static Shuffle start(
      Cluster cluster, Executor sender, int receivers, Source source, String description) {
    JavaSparkContext spark = cluster.spark();
    CollectionAccumulator<String> writers = spark.sc().collectionAccumulator();
    RDD<?> shuffled =
        new PlacedRdd<>(
                spark.parallelize(IntStream.range(0, receivers).boxed().toList(), 1).rdd(),
                List.of(sender))
            .toJavaRDD()
            .flatMapToPair(
                receiver -> {
                  writers.add(SparkEnv.get().executorId());
                  return IteratorUtils.<byte[], Tuple2<Integer, byte[]>>transformedIterator(
                      source.recordsFor(receiver), record -> new Tuple2<>(receiver, record));
                })
            .partitionBy(new HashPartitioner(receivers))
            .rdd();
    Shuffle shuffle =
        new Shuffle(spark, sender, SparkInternals.shuffleOf(shuffled), writers, description);
    Daemons.start("shuffle-write", shuffle.writing);
    return shuffle;
  }

  public boolean isDone() {
    return writing.isDone();
  }

  /** Returns the system's own words for why the writing failed, if it did. For when it is done. */
  public Optional<String> failure() throws InterruptedException {
    try {
      writing.get();
      return Optional.empty();
    } catch (ExecutionException e) {
      return Optional.of(UnfinishedException.reasonOf(e));
    }
  }

  /** Tells whether it was written where it was meant to be. */
  public boolean isInPlace() {
    return Set.copyOf(writers.value()).equals(Set.of(sender.id()));
  }

  public Part partOf(int receiver) {
    return new Part(dependency.shuffleHandle(), receiver);
  }

  /** Has the files deleted. */
  @Override
  public void close() {
    if (!spark.sc().isStopped()) {
      spark.cancelJobGroup(job);
      SparkInternals.removeShuffle(dependency);
    }
  }
}
