package dev.nimsum.check.cluster;

import dev.nimsum.base.Daemons;
import dev.nimsum.base.Interrupts;
import dev.nimsum.base.Timer;
import dev.nimsum.spark.Executor;
import dev.nimsum.spark.LiveSpark;
import dev.nimsum.spark.PlacedRdd;
import dev.nimsum.spark.UnfinishedException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.apache.commons.collections4.IteratorUtils;
import org.apache.spark.HashPartitioner;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.shuffle.ShuffleHandle;
import org.apache.spark.util.CollectionAccumulator;
import scala.Tuple2;

/**
 * A real shuffle.
 *
 * <p>An ordinary reduce stage would stop at its first failed fetch, have the output written again
 * elsewhere, and give up after four failures. So each sender has a shuffle of its own, and
 * receivers use Spark's shuffle reader directly: a bad disk or link then spoils only its own part.
 */
final class LiveShuffle implements Shuffle {

  private static final Duration LONGEST_CANCELLING = Duration.ofSeconds(1);

  private record LivePart(ShuffleHandle handle, int receiver) implements Part {
    @Override
    public ToLongFunction<Consumer<byte[]>> reader() {
      TaskContext task = TaskContext.get();
      return records -> ShuffleInternals.read(handle, receiver, task, records);
    }
  }

  private final LiveSpark spark;
  private final Executor sender;
  private final ShuffleDependency<?, ?, ?> dependency;
  private final CollectionAccumulator<String> writers;
  private final String job = "shuffle-" + UUID.randomUUID();
  private final Future<?> writing;

  /** Starts to write. */
  LiveShuffle(LiveSpark spark, Executor sender, int receivers, Source source, String description) {
    this.spark = spark;
    this.sender = sender;
    writers = spark.context().sc().collectionAccumulator();
    JavaRDD<Integer> parts =
        new PlacedRdd<>(spark.context(), List.of(receivers), List.of(sender))
            .toJavaRDD()
            .flatMap(count -> IntStream.range(0, count).iterator());
    dependency =
        ShuffleInternals.dependencyOf(
            recordsOf(parts, source, writers).partitionBy(new HashPartitioner(receivers)).rdd());
    Callable<?> write = () -> ShuffleInternals.write(spark.context().sc(), dependency);
    writing = Daemons.ask("shuffle-write", () -> spark.runAs(job, description, write));
  }

  /** It is static, so that Spark ships nothing else with it. */
  private static JavaPairRDD<Integer, byte[]> recordsOf(
      JavaRDD<Integer> receivers, Source source, CollectionAccumulator<String> writers) {
    return receivers.flatMapToPair(
        receiver -> {
          writers.add(SparkEnv.get().executorId());
          return IteratorUtils.<byte[], Tuple2<Integer, byte[]>>transformedIterator(
              source.recordsFor(receiver), record -> new Tuple2<>(receiver, record));
        });
  }

  /** A cancel is no failure of the sender, and ends the whole check. */
  @Override
  public boolean isDone() {
    return writing.isDone() && spark.cancellation().isEmpty();
  }

  @Override
  public Optional<String> failure() throws InterruptedException {
    try {
      writing.get();
      return Optional.empty();
    } catch (ExecutionException e) {
      return Optional.of(UnfinishedException.reasonOf(e));
    }
  }

  @Override
  public boolean isInPlace() {
    return Set.copyOf(writers.value()).equals(Set.of(sender.id()));
  }

  @Override
  public Part partOf(int receiver) {
    return new LivePart(dependency.shuffleHandle(), receiver);
  }

  @Override
  public void close() {
    if (spark.isRunning()) {
      Interrupts.despite(this::cancelAndRemove);
    }
  }

  private void cancelAndRemove() throws InterruptedException {
    // Again and again, since the job may be on its way to the scheduler.
    for (Timer timer = Timer.start(); !writing.isDone() && !timer.isPast(LONGEST_CANCELLING); ) {
      spark.cancel(job);
      Thread.sleep(5);
    }
    ShuffleInternals.remove(dependency);
  }
}
