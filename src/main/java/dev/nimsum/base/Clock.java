package dev.nimsum.base;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Tells the time in seconds since some fixed moment, and lets it pass. It is never set. */
public interface Clock {
  Clock SYSTEM = () -> System.nanoTime() / 1e9;

  double seconds();

  /** Returns the time that it has left out so far, because this JVM stood still. */
  default double stalledSeconds() {
    return 0;
  }

  /** Takes the next item from a queue, or returns null if none comes in so many seconds. */
  default <T> @Nullable T await(BlockingQueue<T> queue, double seconds)
      throws InterruptedException {
    return queue.poll((long) (seconds * 1e9), TimeUnit.NANOSECONDS);
  }

  default void sleep(double seconds) throws InterruptedException {
    await(new LinkedBlockingQueue<>(), seconds);
  }

  default Timer start() {
    return new Timer(this, seconds());
  }
}
