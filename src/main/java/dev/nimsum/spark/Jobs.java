package dev.nimsum.spark;

import dev.nimsum.executor.Executor;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.util.LongAccumulator;
import org.jspecify.annotations.Nullable;
import scala.reflect.ClassTag;
import scala.runtime.AbstractFunction2;
import scala.runtime.BoxedUnit;

/** Runs Spark jobs side by side, and queues each task's answer as it arrives. */
final class Jobs<A, R> implements AutoCloseable {
  private static final Duration LONGEST_CANCELLING = Duration.ofSeconds(10);

  /** News of a job. */
  sealed interface Event {}

  record Answer(String job, int index, ByteBuffer bytes) implements Event {}

  record End(String job, @Nullable Throwable failure) implements Event {}

  private final JavaSparkContext spark;
  private final Work<A, R> work;
  private final LongAccumulator steps;
  private final String prefix = "nimsum-" + UUID.randomUUID() + "-";
  private final ExecutorService submitters = Executors.newCachedThreadPool(Daemons.named("job"));
  private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
  private final Set<String> running = ConcurrentHashMap.newKeySet();
  private long started;

  Jobs(JavaSparkContext spark, Work<A, R> work) {
    this.spark = spark;
    this.work = work;
    steps = spark.sc().longAccumulator();
  }

  TaskWatch newWatch(Cluster cluster) {
    return new TaskWatch(prefix, steps.id(), cluster);
  }

  /** Starts a job and returns its name. {@code places} has one for each assignment, or none. */
  String start(List<A> assignments, List<Executor> places) {
    String job = prefix + started++;
    running.add(job);
    submitters.execute(
        () -> {
          try {
            run(job, assignments, places);
            events.add(new End(job, null));
          } catch (Throwable e) {
            events.add(new End(job, e));
          } finally {
            running.remove(job);
          }
        });
    return job;
  }

  private void run(String job, List<A> assignments, List<Executor> places) {
    String description = work.describe().apply(assignments);
    spark.setJobGroup(job, description);
    spark.setCallSite(description);
    RDD<byte[]> rdd =
        spark
            .parallelize(
                assignments.stream().map(JavaSerialization::encode).toList(), assignments.size())
            .rdd();
    // The handler runs on the scheduler's own thread, so it only enqueues.
    spark
        .sc()
        .runJob(
            places.isEmpty() ? rdd : new PlacedRdd<>(rdd, places),
            new OnExecutor<>(work.task(), steps),
            (Object index, byte[] answers) -> {
              events.add(new Answer(job, (Integer) index, ByteBuffer.wrap(answers)));
              return BoxedUnit.UNIT;
            },
            ClassTag.<byte[]>apply(byte[].class));
  }

  /** Returns what has happened, after a short wait if nothing has. */
  List<Event> poll() throws InterruptedException {
    List<Event> taken = new ArrayList<>();
    Optional.ofNullable(events.poll(100, TimeUnit.MILLISECONDS)).ifPresent(taken::add);
    events.drainTo(taken);
    return taken;
  }

  void cancel(String job) {
    if (!spark.sc().isStopped()) {
      spark.cancelJobGroup(job);
    }
  }

  @Override
  public void close() {
    submitters.shutdown();
    try {
      // Again and again, since a job may be on its way to the scheduler.
      for (Timer timer = Timer.start(); !running.isEmpty() && !timer.isPast(LONGEST_CANCELLING); ) {
        if (!submitters.awaitTermination(50, TimeUnit.MILLISECONDS)) {
          running.forEach(this::cancel);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Spark wraps any other kind of function in a closure, and parses its bytecode for each job. */
  private static final class OnExecutor<A, R>
      extends AbstractFunction2<TaskContext, scala.collection.Iterator<byte[]>, byte[]>
      implements Serializable {
    private final Task<A, R> task;
    private final LongAccumulator steps;

    OnExecutor(Task<A, R> task, LongAccumulator steps) {
      this.task = task;
      this.steps = steps;
    }

    @Override
    public byte[] apply(TaskContext context, scala.collection.Iterator<byte[]> partition) {
      Runnable checkpoint =
          () -> {
            steps.add(1);
            if (context.isInterrupted()) {
              throw new TaskKilledException("cancelled");
            }
          };
      return JavaSerialization.encode(
          task.call(JavaSerialization.decode(partition.next()), checkpoint));
    }
  }
}
