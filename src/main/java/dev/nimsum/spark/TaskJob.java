package dev.nimsum.spark;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.util.LongAccumulator;
import org.jspecify.annotations.Nullable;
import scala.reflect.ClassTag;
import scala.runtime.AbstractFunction2;
import scala.runtime.BoxedUnit;

/**
 * Runs tasks as one Spark job. It is a Scala function itself, since Spark wraps any other kind in a
 * closure, and parses that one's bytecode for each job.
 */
final class TaskJob
    extends AbstractFunction2<TaskContext, scala.collection.Iterator<byte[]>, byte[]>
    implements Serializable {
  private record Partition(Task<?> task, @Nullable String onlyOn) implements Serializable {}

  private final LongAccumulator steps;

  private TaskJob(LongAccumulator steps) {
    this.steps = steps;
  }

  /** Returns when the job has ended. {@code steps} counts each task's heartbeats. */
  static void run(
      JavaSparkContext spark,
      List<Spark.Placed> tasks,
      LongAccumulator steps,
      Spark.Listener listener) {
    List<byte[]> partitions =
        tasks.stream()
            .map(
                one ->
                    encode(
                        new Partition(
                            one.task(), one.pinned() ? requireNonNull(one.place()).id() : null)))
            .toList();
    List<Executor> places =
        tasks.stream().map(Spark.Placed::place).filter(Objects::nonNull).toList();
    RDD<byte[]> rdd = spark.parallelize(partitions, partitions.size()).rdd();
    spark
        .sc()
        .runJob(
            places.isEmpty() ? rdd : new PlacedRdd<>(rdd, places),
            new TaskJob(steps),
            (Object index, byte[] answer) -> {
              listener.answered((Integer) index, () -> decode(answer));
              return BoxedUnit.UNIT;
            },
            ClassTag.<byte[]>apply(byte[].class));
  }

  /** Runs on the executor. */
  @Override
  public byte[] apply(TaskContext attempt, scala.collection.Iterator<byte[]> bytes) {
    Partition partition = (Partition) requireNonNull(decode(bytes.next()));
    Runnable heartbeat =
        () -> {
          steps.add(1);
          if (attempt.isInterrupted()) {
            throw new TaskKilledException("cancelled");
          }
        };
    Task.Context here =
        new Task.Context(SparkInternals.thisExecutor(), SparkInternals.thisHost(), heartbeat);
    boolean misplaced = partition.onlyOn != null && !partition.onlyOn.equals(here.executor());
    try {
      return encode(misplaced ? null : partition.task.run(here));
    } catch (Exception e) {
      return ExceptionUtils.rethrow(e);
    }
  }

  /** Spark gets bytes, because Spark 3.5's Kryo cannot serialize records. */
  private static byte[] encode(@Nullable Object value) {
    return SerializationUtils.serialize((Serializable) value);
  }

  /** Must be in this jar: a library's class loader would not find the records. */
  private static @Nullable Object decode(byte[] bytes) {
    try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      return in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException("cannot decode a task or its answer", e);
    }
  }
}
