package dev.nimsum.store;

import dev.nimsum.base.Clock;
import dev.nimsum.base.UsageException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.FSError;
import org.jspecify.annotations.Nullable;

/**
 * Makes every call to a store, and waits out its errors as it does its silence. Only before a run
 * has begun is an error final: a permanent one always, and any other for someone at a terminal.
 */
public final class StoreWait {
  public static final Duration DEFAULT_LIMIT = Duration.ofMinutes(2);

  private static final double WORTH_TELLING_SECONDS = 10;
  private static final double SECONDS_BETWEEN_TRIES = 1;

  /** A run that is asked to stop still saves, but does not wait long for that. */
  private static final double SECONDS_AFTER_A_STOP = 10;

  private final long limitSeconds;
  private final Clock clock;
  private final BooleanSupplier stopRequested;
  final Consumer<String> say;
  final boolean unattended;
  private final Set<String> troubledPlaces = ConcurrentHashMap.newKeySet();
  private volatile boolean hasBegun;

  /** {@code unattended} is for a driver that a cluster manager started. */
  public StoreWait(
      Duration limit,
      boolean unattended,
      Clock clock,
      BooleanSupplier stopRequested,
      Consumer<String> say) {
    limitSeconds = limit.toSeconds();
    this.unattended = unattended;
    this.clock = clock;
    this.stopRequested = stopRequested;
    this.say = say;
  }

  public static StoreWait byDefault() {
    return new StoreWait(DEFAULT_LIMIT, false, Clock.SYSTEM, () -> false, message -> {});
  }

  /** From now on there is work to lose, so every error is waited out. */
  public void runHasBegun() {
    hasBegun = true;
  }

  /** Returns the answer of a call that can be repeated. {@code what} follows "cannot". */
  <T> T call(String what, String place, Callable<T> call) throws StoreFailure {
    Tries<T> tries = new Tries<>(what, place, call);
    try {
      return clock.callWhile("store", tries::areWorthWaitingFor, tries::untilOneWorks);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new StoreFailure("interrupted while waiting for " + place, e);
    } catch (TimeoutException silence) {
      throw tries.failure == null
          ? new StoreFailure(place + " gave no answer in " + tries.waited + " s", silence)
          : tries.failure;
    } catch (ExecutionException e) {
      return ExceptionUtils.rethrow(e.getCause());
    }
  }

  private final class Tries<T> {
    private final String what;
    private final String place;
    private final Callable<T> call;
    private volatile @Nullable StoreFailure failure;
    private long waited;

    Tries(String what, String place, Callable<T> call) {
      this.what = what;
      this.place = place;
      this.call = call;
    }

    boolean areWorthWaitingFor(double seconds) {
      waited = (long) seconds;
      if (seconds >= WORTH_TELLING_SECONDS) {
        sayOnce(place + " gives no answer");
      }
      return seconds < (stopRequested.getAsBoolean() ? SECONDS_AFTER_A_STOP : Long.MAX_VALUE)
          && waited < limitSeconds;
    }

    T untilOneWorks() throws StoreFailure, InterruptedException {
      for (int tried = 0; ; tried++) {
        try {
          T answer = call.call();
          if (tried > 0 && troubledPlaces.remove(place)) {
            say.accept(place + " works again");
          }
          return answer;
        } catch (UsageException refusal) {
          throw refusal;
        } catch (Exception | FSError e) {
          StoreFailure latest =
              new StoreFailure("cannot " + what + ": " + StoreFailure.reasonOf(e), e);
          if (!hasBegun && StoreFailure.isPermanent(e)) {
            throw new UsageException(String.valueOf(latest.getMessage()), e);
          }
          if (!(hasBegun || unattended) || tried * SECONDS_BETWEEN_TRIES >= limitSeconds) {
            throw latest;
          }
          failure = latest;
          sayOnce(String.valueOf(latest.getMessage()));
          clock.sleep(SECONDS_BETWEEN_TRIES);
        }
      }
    }

    private void sayOnce(String trouble) {
      if (troubledPlaces.add(place)) {
        say.accept(trouble + "; waiting up to " + limitSeconds + " s for it");
      }
    }
  }
}
