package dev.nimsum.base;

import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import javax.annotation.concurrent.GuardedBy;

/** A clock that stands still while this JVM does, so that its pause makes no host late. */
public final class AwakeClock implements Clock, AutoCloseable {
  private static final long TICK_MILLIS = 100;

  /** A longer gap between two readings is a stall. */
  private static final double LONGEST_GAP = 1;

  private final Clock real;
  private final ScheduledExecutorService ticker =
      Executors.newSingleThreadScheduledExecutor(Daemons.named("clock"));

  @GuardedBy("this")
  private double lastReading;

  @GuardedBy("this")
  private double stalled;

  public AwakeClock(Clock real) {
    this.real = real;
    lastReading = real.seconds();
  }

  public static AwakeClock running() {
    return new AwakeClock(Clock.SYSTEM).ticking();
  }

  /** Starts to read itself, so that a gap can only mean that the JVM stood still. */
  @SuppressWarnings("FutureReturnValueIgnored") // A reading cannot fail.
  public synchronized AwakeClock ticking() {
    lastReading = real.seconds();
    ticker.scheduleWithFixedDelay(this::seconds, 0, TICK_MILLIS, TimeUnit.MILLISECONDS);
    return this;
  }

  @Override
  public synchronized double seconds() {
    double now = real.seconds();
    if (now - lastReading > LONGEST_GAP) {
      stalled += now - lastReading;
    }
    lastReading = now;
    return now - stalled;
  }

  @Override
  public synchronized double stalledSeconds() {
    seconds();
    return stalled;
  }

  @Override
  public void close() {
    ticker.shutdownNow();
  }
}
