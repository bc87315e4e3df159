package dev.nimsum.compare;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.nimsum.base.Daemons;
import dev.nimsum.base.Processes;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.ArrayUtils;

/** A side's shell command. Whatever it started ends with it, even if this JVM is killed. */
final class SideProcess implements AutoCloseable {
  /**
   * Gives the command a process group of its own, which a watcher ends once standard input closes.
   * The group is asked first and forced only after 90 seconds, so that a submit can withdraw its
   * application.
   */
  private static final String SUPERVISOR =
      """
      set -m
      sh -c "$1" </dev/null &
      side=$!
      (
        read -r _
        kill -TERM -- "-$side" && kill -CONT -- "-$side"
        for _ in {1..900}; do kill -0 -- "-$side" && sleep 0.1 || exit; done
        kill -KILL -- "-$side"
      ) >/dev/null 2>&1 &
      set +m
      wait "$side"
      """;

  private static final int KEPT_OUTPUT_BYTES = 32 << 20;
  private static final int KEPT_ERROR_BYTES = 4 << 10;
  private static final Duration LONGEST_ENDING = Duration.ofSeconds(20);

  private final Process shell;
  private final Future<String> output;
  private final Future<String> errors;

  SideProcess(String command, Turns turns) throws IOException {
    ProcessBuilder builder = new ProcessBuilder("bash", "-c", SUPERVISOR, "nimsum", command);
    builder.environment().put(Turns.VARIABLE, turns.folder().toString());
    shell = builder.start();
    output = Daemons.ask("side-output", () -> tailOf(shell.getInputStream(), KEPT_OUTPUT_BYTES));
    errors = Daemons.ask("side-errors", () -> tailOf(shell.getErrorStream(), KEPT_ERROR_BYTES));
  }

  /** Reads a stream to its end, and keeps at least so many of its last bytes. */
  private static String tailOf(InputStream stream, int keptBytes) throws IOException {
    byte[] earlier = new byte[0];
    byte[] latest = stream.readNBytes(keptBytes);
    while (latest.length == keptBytes) {
      earlier = latest;
      latest = stream.readNBytes(keptBytes);
    }
    return new String(ArrayUtils.addAll(earlier, latest), UTF_8);
  }

  boolean isAlive() {
    return shell.isAlive();
  }

  /** Returns its exit code, or nothing if {@code stop} came true first. */
  OptionalInt await(BooleanSupplier stop) throws InterruptedException {
    return Processes.awaitExit(shell, stop)
        ? OptionalInt.of(shell.exitValue())
        : OptionalInt.empty();
  }

  String output() {
    return textOf(output);
  }

  String lastWords() {
    List<String> lines = textOf(errors).lines().filter(line -> !line.isBlank()).toList();
    return String.join(" | ", lines.subList(Math.max(0, lines.size() - 3), lines.size()));
  }

  /** A stream ends only when all who share it have ended. */
  private String textOf(Future<String> tail) {
    IOUtils.closeQuietly(shell.getOutputStream());
    return Daemons.askWithin("side-end", LONGEST_ENDING, tail::get).orElse("");
  }

  @Override
  public void close() {
    textOf(output);
  }
}
