package dev.nimsum.check.workload;

import static java.util.Objects.requireNonNullElse;

import dev.nimsum.base.AwakeClock;
import dev.nimsum.base.Daemons;
import dev.nimsum.base.Timer;
import dev.nimsum.spark.UnfinishedException;
import java.net.UnknownHostException;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Runs jobs at once within a task, so that any number of dead disks or links cost one wait. */
final class SideBySide {
  interface Job<T, R> {
    R run(T subject) throws Exception;
  }

  private SideBySide() {}

  /** Returns each subject's result, or what {@code failed} makes of the reason that it has none. */
  static <T, R> List<R> run(
      List<T> subjects,
      Duration patience,
      Runnable heartbeat,
      Job<T, R> job,
      BiFunction<T, String, R> failed) {
    List<Future<R>> jobs =
        subjects.stream().map(subject -> Daemons.ask("probe", () -> job.run(subject))).toList();
    // If this JVM is paused, its peers and disks are not late.
    try (AwakeClock clock = AwakeClock.running()) {
      Timer timer = clock.start();
      while (!timer.isPast(patience) && !jobs.stream().allMatch(Future::isDone)) {
        heartbeat.run();
        LockSupport.parkNanos(2_000_000);
      }
      List<R> results = new ArrayList<>();
      for (int i = 0; i < jobs.size(); i++) {
        try {
          results.add(jobs.get(i).get(0, TimeUnit.SECONDS));
        } catch (TimeoutException e) {
          results.add(
              failed.apply(subjects.get(i), "no answer after " + patience.toSeconds() + " s"));
        } catch (ExecutionException | InterruptedException e) {
          results.add(failed.apply(subjects.get(i), reasonOf(e)));
        }
      }
      return results;
    } finally {
      jobs.forEach(one -> one.cancel(true));
    }
  }

  /** The outer message tells what was tried, and the innermost why it failed. */
  static String reasonOf(Exception failure) {
    String message = requireNonNullElse(failure.getCause(), failure).getMessage();
    String outer = StringUtils.substringBefore(StringUtils.defaultString(message), "\n");
    Throwable root = ExceptionUtils.getRootCause(failure);
    String inner =
        root instanceof UnknownHostException || root instanceof UnresolvedAddressException
            ? "the name does not resolve"
            : UnfinishedException.reasonOf(root);
    return StringUtils.abbreviate(
        outer.contains(inner) ? outer : StringUtils.stripStart(outer + ": " + inner, ": "), 300);
  }
}
