package dev.nimsum.base;

/** Lets a thread clean up after it has been interrupted. */
public final class Interrupts {
  /** Work that can be started again from the top. */
  public interface CleanUp {
    void run() throws InterruptedException;
  }

  private Interrupts() {}

  /** Runs it to its end, and leaves the thread interrupted if it was. */
  public static void despite(CleanUp work) {
    boolean interrupted = Thread.interrupted();
    try {
      while (true) {
        try {
          work.run();
          return;
        } catch (InterruptedException again) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
