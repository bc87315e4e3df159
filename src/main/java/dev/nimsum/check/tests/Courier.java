package dev.nimsum.check.tests;

import dev.nimsum.executor.Executor;
import dev.nimsum.spark.Cluster;
import dev.nimsum.spark.Dispatcher;
import dev.nimsum.spark.SparkInternals;
import dev.nimsum.spark.Task;
import dev.nimsum.spark.UnfinishedException;
import dev.nimsum.spark.Work;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Takes errands to their executors, and brings each answer to the code that waits for it. */
final class Courier implements AutoCloseable {
  /** Executors fetch a job's code from one another, so a shared job spreads one's bad link. */
  static final int MOST_OWN_JOBS = 64;

  private static final class Order<R extends Serializable> implements Serializable {
    final String executor;
    final Errand<R> errand;
    final transient double seconds;
    final transient Consumer<R> onAnswer;

    Order(String executor, Errand<R> errand, double seconds, Consumer<R> onAnswer) {
      this.executor = executor;
      this.errand = errand;
      this.seconds = seconds;
      this.onAnswer = onAnswer;
    }

    /** Spark may run a task anywhere, and an errand is worthless but where it was sent. */
    List<Serializable> carryOut(Runnable checkpoint) {
      try {
        return SparkInternals.thisExecutor().equals(executor)
            ? List.of(errand.run(checkpoint))
            : List.of();
      } catch (Exception e) {
        return ExceptionUtils.rethrow(e);
      }
    }

    @SuppressWarnings("unchecked") // Its own errand gave it.
    void deliver(Serializable answer) {
      onAnswer.accept((R) answer);
    }
  }

  private final Dispatcher<Order<?>, Serializable> tasks;
  private final Map<Executor, List<Order<?>>> outbox = new LinkedHashMap<>();
  private long answers;

  Courier(Cluster cluster, Supplier<String> description) {
    Task<Order<?>, Serializable> task = Order::carryOut;
    tasks =
        new Dispatcher<>(
            cluster, new Work<>(task, job -> description.get(), order -> 2 * order.seconds));
  }

  /** {@code seconds} is how long the errand should take, or infinite if there is no telling. */
  <R extends Serializable> void send(
      Executor to, double seconds, Errand<R> errand, Consumer<R> onAnswer) {
    outbox
        .computeIfAbsent(to, unused -> new ArrayList<>())
        .add(new Order<>(to.id(), errand, seconds, onAnswer));
  }

  /** Submits what was sent, and delivers the answers that come within a moment. */
  void turn(int executors) throws UnfinishedException, InterruptedException {
    if (executors <= MOST_OWN_JOBS) {
      outbox.forEach((executor, own) -> tasks.submit(Map.of(executor, own)));
    } else {
      tasks.submit(outbox);
    }
    outbox.clear();
    tasks.poll(
        (order, answer) -> {
          answers++;
          order.deliver(answer);
        });
  }

  long answers() {
    return answers;
  }

  boolean isIdle() {
    return outbox.isEmpty() && tasks.pending() == 0;
  }

  int pendingOn(Executor executor) {
    return tasks.pendingOn(executor) + outbox.getOrDefault(executor, List.of()).size();
  }

  /** Drops every errand, and blames the executors that have been at one for this long. */
  void giveUp(Duration age) {
    tasks.giveUp(age);
  }

  @Override
  public void close() {
    tasks.close();
  }
}
