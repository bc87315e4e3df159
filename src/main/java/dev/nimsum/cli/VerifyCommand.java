package dev.nimsum.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nimsum.base.Figures;
import dev.nimsum.command.Command;
import dev.nimsum.command.ResultKind;
import dev.nimsum.count.CountResult;
import dev.nimsum.store.Result;
import dev.nimsum.store.StoredResult;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(name = "verify")
final class VerifyCommand extends Command {
  @Parameters(paramLabel = "URI", descriptionKey = "URI")
  String uri;

  @Option(names = "--run-id", paramLabel = "ID")
  @Nullable String runId;

  @Override
  public Integer call() throws IOException {
    return StoredResult.at(locate(uri, storageSettings()))
        .read(runId, stored -> show(stored, Products.kindOf(stored)));
  }

  private <R extends Result> int show(JsonNode stored, ResultKind<R> kind) throws IOException {
    R result = kind.reader().bind(stored);
    String saved = "\n" + describeSave(stored);
    print(
        stored, out -> out.print(StringUtils.replaceOnce(kind.text().apply(result), "\n", saved)));
    if (result instanceof CountResult count) {
      count.status().warnings().forEach(terminal()::tell);
    }
    terminal().tell("run " + result.runId() + ", started " + result.header().startedAt());
    return result.exitCode();
  }

  /** The age of its last save tells a live run from a dead one. */
  private static String describeSave(JsonNode stored) throws IOException {
    if (!stored.has(StoredResult.SAVED_AT)) {
      return "";
    }
    try {
      Instant saved = Instant.parse(stored.path(StoredResult.SAVED_AT).asText());
      long age = Math.max(0, Duration.between(saved, Instant.now()).toSeconds());
      return Figures.labelled("saved", Figures.duration((double) age) + " ago, at " + saved);
    } catch (DateTimeException e) {
      throw new IOException("the time of its save is damaged", e);
    }
  }
}
