package dev.nimsum.submit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.nimsum.base.Daemons;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Drains spark-submit's output, and keeps the driver's id and the last lines that say anything. */
final class SubmissionLog {
  private static final int KEPT_LINES = 10;
  private static final Pattern ID = Pattern.compile("driver-[0-9]+-[0-9]+|application_[0-9_]+");

  private final Deque<String> lastLines = new ArrayDeque<>();
  private final CountDownLatch idOrEnd = new CountDownLatch(1);
  private volatile @Nullable String submissionId;

  SubmissionLog(Process process, Consumer<String> echo) {
    Daemons.start("submission-log", () -> drain(process, echo));
  }

  private void drain(Process process, Consumer<String> echo) {
    try (BufferedReader lines = process.inputReader(UTF_8)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        echo.accept(line);
        keep(line);
      }
    } catch (IOException ignored) {
      // The process was ended.
    }
    idOrEnd.countDown();
  }

  private synchronized void keep(String line) {
    Matcher id = ID.matcher(line);
    if (submissionId == null && id.find()) {
      submissionId = id.group();
      idOrEnd.countDown();
    }
    if (!line.matches("\\s*(at .*|\\.\\.\\. .*)?|.* INFO (?!ClientEndpoint).*")) {
      lastLines.add(line.strip());
    }
    if (lastLines.size() > KEPT_LINES) {
      lastLines.removeFirst();
    }
  }

  /** A submission that is under way may be accepted at any moment. */
  @Nullable String awaitSubmissionId() throws InterruptedException {
    idOrEnd.await(20, TimeUnit.SECONDS);
    return submissionId;
  }

  synchronized List<String> lastLines() {
    return List.copyOf(lastLines);
  }
}
