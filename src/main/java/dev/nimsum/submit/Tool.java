package dev.nimsum.submit;

import static java.lang.ProcessBuilder.Redirect.INHERIT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.nimsum.base.Daemons;
import dev.nimsum.base.Processes;
import dev.nimsum.base.Timer;
import java.io.IOException;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import org.apache.commons.io.IOUtils;

/** A short-lived child of spark-submit on this machine. It is never waited for without a limit. */
public final class Tool {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /** A site's spark-submit may print anything, so an answer is marked. */
  private static final String MARK = "nimsum-answer:";

  /** How a child ended, and all that it printed. */
  record Said(boolean succeeded, String text) {
    Optional<String> answer() {
      return text.lines()
          .filter(line -> succeeded && line.startsWith(MARK))
          .map(line -> Base64.getDecoder().decode(line.substring(MARK.length()).strip()))
          .map(bytes -> new String(bytes, UTF_8))
          .findFirst();
    }
  }

  private Tool() {}

  /** Gives the parent an answer, from the child. */
  public static void answer(String text) {
    System.out.println("\n" + MARK + Base64.getEncoder().encodeToString(text.getBytes(UTF_8)));
  }

  static Said run(ProcessBuilder tool, BooleanSupplier stopRequested)
      throws IOException, InterruptedException {
    Process process = tool.redirectInput(INHERIT).redirectErrorStream(true).start();
    Future<String> output =
        Daemons.ask("tool-output", () -> IOUtils.toString(process.getInputStream(), UTF_8));
    try {
      Timer timer = Timer.start();
      if (!Processes.awaitExit(
          process, () -> timer.isPast(PATIENCE) || stopRequested.getAsBoolean())) {
        return new Said(false, "no answer after " + (long) timer.seconds() + " s");
      }
      String text = Daemons.askWithin("tool-end", Duration.ofSeconds(10), output::get).orElse("");
      return new Said(process.exitValue() == 0, text);
    } finally {
      process.toHandle().destroyForcibly();
    }
  }
}
