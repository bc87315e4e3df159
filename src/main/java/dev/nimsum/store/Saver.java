package dev.nimsum.store;

import dev.nimsum.base.Clock;
import dev.nimsum.base.Daemons;
import dev.nimsum.base.Timer;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.function.FailableRunnable;
import org.jspecify.annotations.Nullable;

/**
 * Writes that take turns on a thread of their own, so that a slow store leaves no core idle. {@link
 * StoreWait} tries each for as long as the user will wait, so after one that fails no other starts.
 */
public final class Saver {
  /** Each save of a count of days would add a version to a bucket that keeps them. */
  private static final double PAUSE_AS_A_SHARE_OF_THE_RUN = 0.01;

  private static final double LONGEST_PAUSE_SECONDS = 60;

  private CompletableFuture<?> last = CompletableFuture.completedFuture(true);
  private @Nullable Timer run;
  private double dueAt;

  public void start(FailableRunnable<IOException> write) {
    last = last.thenRunAsync(() -> runUnchecked(write), work -> Daemons.start("save", work));
  }

  private static void runUnchecked(FailableRunnable<IOException> write) {
    try {
      write.run();
    } catch (IOException e) {
      throw new CompletionException(e);
    }
  }

  /** Tells whether the last write is over and its pause too. Fails if a write has. */
  public boolean isDue(Clock clock, double leastPauseSeconds) throws IOException {
    if (run == null) {
      run = clock.start();
      dueAt = leastPauseSeconds;
    }
    if (!last.isDone()) {
      return false;
    }
    await();
    double now = run.seconds();
    if (now < dueAt) {
      return false;
    }
    double pause = Math.min(LONGEST_PAUSE_SECONDS, now * PAUSE_AS_A_SHARE_OF_THE_RUN);
    dueAt = now + Math.max(leastPauseSeconds, pause);
    return true;
  }

  /** Waits for the last write, and fails as any has. */
  public void await() throws IOException {
    try {
      last.join();
    } catch (CompletionException e) {
      ExceptionUtils.rethrow(e.getCause());
    }
  }
}
