package dev.nimsum.base;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeoutException;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;

/** Threads that never keep the JVM alive. */
public final class Daemons {
  private Daemons() {}

  public static Thread start(String job, Runnable work) {
    Thread thread = named(job).newThread(work);
    thread.start();
    return thread;
  }

  public static <T> Future<T> ask(String job, Callable<T> question) {
    FutureTask<T> answer = new FutureTask<>(question);
    start(job, answer);
    return answer;
  }

  /** Asks something that may fail or never answer, and returns its answer if one comes in time. */
  public static <T> Optional<T> askWithin(String job, Duration patience, Callable<T> question) {
    try {
      return Optional.of(callWithin(job, patience, question));
    } catch (ExecutionException | TimeoutException unanswered) {
      return Optional.empty();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Optional.empty();
    }
  }

  /** The same for a caller that must say why there was no answer. */
  public static <T> T callWithin(String job, Duration patience, Callable<T> question)
      throws ExecutionException, TimeoutException, InterruptedException {
    return Clock.SYSTEM.callWhile(job, seconds -> seconds < patience.toMillis() / 1e3, question);
  }

  public static ThreadFactory named(String job) {
    return new BasicThreadFactory.Builder()
        .namingPattern("nimsum-" + job + "-%d")
        .daemon(true)
        .build();
  }
}
