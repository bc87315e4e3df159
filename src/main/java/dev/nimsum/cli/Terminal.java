package dev.nimsum.cli;

import dev.nimsum.game.Game;
import dev.nimsum.job.Monitor;
import dev.nimsum.report.Figures;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;

/** Progress and warnings on standard error: a bar on a terminal, and sparse lines in a log. */
final class Terminal implements Monitor {
  private static final int BAR_WIDTH = 20;
  private static final String ERASE_LINE = "\r\u001b[K";

  private final PrintWriter err;
  private final boolean interactive;
  private double nextSeconds;
  private boolean barShown;

  Terminal(PrintWriter err) {
    this(err, isTerminal());
  }

  Terminal(PrintWriter err, boolean interactive) {
    this.err = err;
    this.interactive = interactive;
    nextSeconds = interactive ? 0.3 : 5;
  }

  private static boolean isTerminal() {
    // System.console() speaks of standard input and output, not of standard error.
    if (Boolean.getBoolean("nimsum.terminal")) {
      return true;
    }
    try {
      return Files.readSymbolicLink(Path.of("/proc/self/fd/2"))
          .toString()
          .matches("/dev/(pts|tty).*");
    } catch (IOException notLinux) {
      return false;
    }
  }

  @Override
  public void progress(Progress progress) {
    double seconds = progress.seconds();
    if (seconds < nextSeconds || progress.total() <= 0) {
      return;
    }
    // In a log the lines thin out, to one in five minutes.
    nextSeconds = seconds + (interactive ? 0.2 : Math.min(300, Math.max(10, seconds / 4)));
    double share = progress.done() / progress.total();
    String status = (int) (100 * share) + "%";
    if (progress.done() > 0) {
      double rate = progress.done() / seconds;
      String eta = Figures.duration((progress.total() - progress.done()) / rate);
      status += "  " + Figures.metric(rate) + " " + progress.unit() + "/s  ETA " + eta;
    }
    if (interactive) {
      int filled = (int) (BAR_WIDTH * Math.min(1, share));
      err.print(ERASE_LINE + "[" + "#".repeat(filled) + ".".repeat(BAR_WIDTH - filled) + "] ");
      err.print(status);
      err.flush();
      barShown = true;
    } else {
      tell(status);
    }
  }

  @Override
  public void tell(String message) {
    clear();
    err.println("nimsum: " + Figures.printable(message));
    err.flush();
  }

  /** Computes something about a game, with progress shown. */
  <T> T watch(Game game, Function<Game, T> computation) {
    long began = System.nanoTime();
    try {
      return computation.apply(
          game.reportingTo(
              (heaps, goal) ->
                  progress(new Progress(heaps, goal, (System.nanoTime() - began) / 1e9, "heaps"))));
    } finally {
      clear();
    }
  }

  /** Removes the bar, before anything else is printed. */
  void clear() {
    if (barShown) {
      err.print(ERASE_LINE);
      err.flush();
      barShown = false;
    }
  }

  @Override
  public boolean stopRequested() {
    return Signals.received();
  }
}
