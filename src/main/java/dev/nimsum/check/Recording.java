package dev.nimsum.check;

import dev.nimsum.base.UsageException;
import dev.nimsum.check.verdict.Observation;
import dev.nimsum.spark.Monitor;
import dev.nimsum.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Every observation as a line of JSON, if a file was named for that. */
final class Recording {
  private final @Nullable Path file;
  private final Monitor monitor;
  private final List<String> unwritten = new ArrayList<>();

  Recording(@Nullable Path file, Monitor monitor) {
    this.file = file;
    this.monitor = monitor;
  }

  void requireNew() {
    if (file != null
        && (Files.exists(file) || !Files.isWritable(file.toAbsolutePath().resolveSibling(".")))) {
      throw new UsageException(
          "cannot record in " + file + "; name a new file in a folder that can be written");
    }
  }

  void add(Observation seen) {
    if (file != null && unwritten.add(Json.line(seen)) && unwritten.size() >= 1000) {
      flush();
    }
  }

  /** A check is worth more than its recording, so a failure is only told. */
  void flush() {
    try {
      if (file != null) {
        Files.write(file, unwritten, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
      }
    } catch (IOException e) {
      monitor.tell("cannot record in " + file + ": " + e.getMessage());
    }
    unwritten.clear();
  }
}
