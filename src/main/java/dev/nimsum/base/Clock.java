package dev.nimsum.base;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.DoublePredicate;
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

  /**
   * Asks on a thread that can be left behind, since a call may block for ever and hear no
   * interrupt. {@code goesOn} gets the seconds waited, which leave out any pause of this JVM.
   */
  default <T> T callWhile(String job, DoublePredicate goesOn, Callable<T> question)
      throws ExecutionException, TimeoutException, InterruptedException {
    Future<T> asking = Daemons.ask(job, question);
    try {
      for (long polls = 1; ; polls++) {
        try {
          return asking.get(Processes.POLL_MILLIS, TimeUnit.MILLISECONDS);
        } catch (TimeoutException notYet) {
          if (!goesOn.test(polls * Processes.POLL_MILLIS / 1e3)) {
            throw notYet;
          }
        }
      }
    } finally {
      asking.cancel(true);
    }
  }

  default Timer start() {
    return new Timer(this, seconds());
  }
}
