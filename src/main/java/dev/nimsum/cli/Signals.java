package dev.nimsum.cli;

import dev.nimsum.base.ExitCode;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import sun.misc.Signal;

/**
 * Turns Ctrl-C, SIGTERM and SIGHUP into a request to stop. A shutdown hook would race with Spark's
 * and Hadoop's own, and could not choose the exit code.
 */
public final class Signals {
  private static final AtomicLong FIRST_MILLIS = new AtomicLong();

  private Signals() {}

  /** From now on a signal asks to stop. If that takes too long, another one ends the JVM. */
  public static void trap() {
    // The JVM leaves a signal alone that is ignored, as SIGHUP is under nohup.
    for (String name : List.of("INT", "TERM", "HUP")) {
      try {
        Signal.handle(
            new Signal(name),
            signal -> {
              // Under the submit script one Ctrl-C arrives twice: directly, and passed on.
              long now = System.currentTimeMillis();
              if (!FIRST_MILLIS.compareAndSet(0, now)
                  && now - FIRST_MILLIS.get() > 2000
                  && !name.equals("HUP")) {
                Runtime.getRuntime().halt(ExitCode.UNFINISHED);
              }
            });
      } catch (IllegalArgumentException ignored) {
        // With -Xrs the JVM hands out no signals.
      }
    }
  }

  /** Asks to stop, as a signal would. */
  public static void raise() {
    FIRST_MILLIS.compareAndSet(0, System.currentTimeMillis());
  }

  public static boolean received() {
    return FIRST_MILLIS.get() != 0;
  }
}
