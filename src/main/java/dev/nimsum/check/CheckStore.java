package dev.nimsum.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.nimsum.check.record.CheckResult;
import dev.nimsum.check.record.Health;
import dev.nimsum.check.verdict.Observation;
import dev.nimsum.run.ResultFolder;
import dev.nimsum.spark.Daemons;
import dev.nimsum.spark.Monitor;
import dev.nimsum.spark.Timer;
import dev.nimsum.storage.Json;
import dev.nimsum.usage.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps what a check has found so far, in case its driver is killed. */
final class CheckStore {
  private static final Duration EVERY = Duration.ofSeconds(15);

  private final @Nullable ResultFolder<CheckResult> folder;
  private final @Nullable Path recording;
  private final Monitor monitor;
  private final StringBuilder unwritten = new StringBuilder();
  private Timer sinceStored = Timer.start();
  private boolean wrongAnswerStored;
  private CompletableFuture<?> storing = CompletableFuture.completedFuture(true);

  CheckStore(
      @Nullable ResultFolder<CheckResult> folder, @Nullable Path recording, Monitor monitor) {
    this.folder = folder;
    this.recording = recording;
    this.monitor = monitor;
  }

  /** Returns an earlier attempt's finding: a site's restart policy must not turn it into a pass. */
  Optional<CheckResult> open(String runId) throws IOException {
    if (recording != null
        && (Files.exists(recording)
            || !Files.isWritable(recording.toAbsolutePath().resolveSibling(".")))) {
      throw new UsageException(
          "cannot record in " + recording + "; name a new file in a folder that can be written");
    }
    return (folder == null ? Optional.<CheckResult>empty() : folder.open(CheckResult::read))
        .filter(earlier -> earlier.header().runId().equals(runId))
        .filter(
            earlier ->
                earlier.verdict() == Health.MISMATCH || earlier.verdict() == Health.UNHEALTHY);
  }

  void record(Observation seen) {
    if (recording != null) {
      unwritten.append(Json.line(seen)).append('\n');
    }
  }

  /** On a thread of its own, so that a slow store leaves no core idle. */
  void storeIfDue(boolean wrongAnswer, Supplier<CheckResult> soFar) {
    if ((folder == null && recording == null)
        || !storing.isDone()
        || !(wrongAnswer != wrongAnswerStored || sinceStored.isPast(EVERY))) {
      return;
    }
    sinceStored = Timer.start();
    wrongAnswerStored = wrongAnswer;
    CheckResult result = soFar.get();
    String lines = takeLines();
    storing =
        CompletableFuture.runAsync(
            () -> {
              try {
                write(result, lines);
              } catch (IOException e) {
                monitor.tell(String.valueOf(e.getMessage()));
              }
            },
            work -> Daemons.start("store", work));
  }

  void store(CheckResult result) throws IOException {
    storing.join();
    write(result, takeLines());
  }

  private String takeLines() {
    String lines = unwritten.toString();
    unwritten.setLength(0);
    return lines;
  }

  private void write(CheckResult result, String lines) throws IOException {
    if (folder != null) {
      folder.store(result);
    }
    if (recording != null) {
      Files.write(
          recording,
          lines.toString().getBytes(UTF_8),
          StandardOpenOption.CREATE,
          StandardOpenOption.APPEND);
    }
  }
}
