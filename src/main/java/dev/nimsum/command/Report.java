package dev.nimsum.command;

import dev.nimsum.base.UsageException;
import dev.nimsum.store.Result;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What {@code report} makes of results of one kind. They may be many, and come one at a time. */
public interface Report<R extends Result> {
  /**
   * What was found.
   *
   * @param headlines the answers, which come first in the terminal
   * @param text what follows the results' verdicts there
   * @param fields the same for {@code --json}
   */
  record Outcome(
      List<String> headlines,
      String text,
      Map<String, ?> fields,
      Supplier<String> page,
      int exitCode) {}

  void add(String label, R result);

  Outcome finish() throws IOException;

  /** Returns the files for {@code --export}, by their names. */
  default Map<String, String> export() {
    throw new UsageException("--export takes sweeps");
  }
}
