package dev.nimsum.task;

import dev.nimsum.spark.Daemons;
import dev.nimsum.spark.Shuffle;
import dev.nimsum.spark.Task;
import dev.nimsum.spark.Timer;
import dev.nimsum.spark.UnfinishedException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/** Fetches one receiver's parts of the shuffle, side by side, so that dead links cost one wait. */
public record FetchTask() implements Task<List<FetchTask.Order>, FetchTask.Receipt> {
  public static final Duration PATIENCE = Duration.ofSeconds(20);

  /** A part to fetch, and the number by which the driver knows its link. */
  public record Order(int link, Shuffle.Part part) implements Serializable {}

  /**
   * What came over a link.
   *
   * @param checksum the sum of the records, modulo 2^64
   * @param bytes those that came over the network
   */
  public record Receipt(
      int link,
      String executor,
      long records,
      long checksum,
      long bytes,
      double seconds,
      @Nullable String failure)
      implements Serializable {}

  /** Counts and sums records. */
  static final class Sum implements Consumer<byte[]> {
    long records;
    long checksum;

    @Override
    public void accept(byte[] block) {
      for (ByteBuffer rest = ByteBuffer.wrap(block); rest.remaining() >= Long.BYTES; records++) {
        checksum += rest.getLong() * Records.UNSCRAMBLE;
      }
    }
  }

  @Override
  public List<Receipt> call(List<Order> orders, Runnable checkpoint) {
    TaskContext task = TaskContext.get();
    List<FutureTask<Receipt>> fetches =
        orders.stream().map(order -> new FutureTask<>(() -> fetch(order, task))).toList();
    fetches.forEach(fetch -> Daemons.start("fetch", fetch));
    try {
      for (Timer timer = Timer.start();
          !timer.isPast(PATIENCE) && !fetches.stream().allMatch(Future::isDone); ) {
        checkpoint.run();
        LockSupport.parkNanos(10_000_000);
      }
      return IntStream.range(0, orders.size())
          .mapToObj(i -> receiptOf(orders.get(i), fetches.get(i)))
          .toList();
    } finally {
      fetches.forEach(fetch -> fetch.cancel(true));
    }
  }

  private static Receipt fetch(Order order, TaskContext task) {
    Timer timer = Timer.start();
    Sum sum = new Sum();
    long bytes = order.part.read(task, sum);
    return new Receipt(
        order.link,
        SparkEnv.get().executorId(),
        sum.records,
        sum.checksum,
        bytes,
        timer.seconds(),
        null);
  }

  private static Receipt receiptOf(Order order, Future<Receipt> fetch) {
    String failure;
    try {
      return fetch.get(0, TimeUnit.SECONDS);
    } catch (TimeoutException e) {
      failure = "the data had not arrived after " + PATIENCE.toSeconds() + " s";
    } catch (ExecutionException | InterruptedException e) {
      failure = UnfinishedException.reasonOf(e);
    }
    return new Receipt(
        order.link, SparkEnv.get().executorId(), 0, 0, 0, 0, StringUtils.abbreviate(failure, 300));
  }
}
