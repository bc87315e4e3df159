package dev.nimsum.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nimsum.job.CountResult;
import dev.nimsum.job.SparkSettings;
import dev.nimsum.report.CountText;
import dev.nimsum.storage.Json;
import dev.nimsum.storage.Location;
import java.io.FileNotFoundException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "verify",
    description = "Show a stored result, and exit with its code.",
    footer = {
      "%nExamples:",
      "  nimsum verify result.json",
      "  nimsum verify hdfs:///nimsum/nightly.json --run-id 2026-12-25"
    })
final class VerifyCommand extends Command {
  @Parameters(paramLabel = "URI", description = "The --output of a count or a sweep.")
  String uri;

  @Option(
      names = "--run-id",
      paramLabel = "ID",
      order = 1,
      description = "Fail unless the result is that of this run.")
  @Nullable String runId;

  @Override
  public Integer call() throws IOException {
    Logging.configure(verbose);
    Location place = new SparkSettings(null).locate(uri);
    try {
      return show(Json.parse(place.read()));
    } catch (IOException | IllegalArgumentException e) {
      String cause = e instanceof FileNotFoundException ? "it does not exist" : e.getMessage();
      throw new IOException("no readable result at " + place + ": " + cause, e);
    }
  }

  private int show(JsonNode stored) throws IOException {
    String storedId = stored.path("runId").asText();
    if (runId != null && !runId.equals(storedId)) {
      throw new IOException("it is the result of another run, " + storedId);
    }
    CountResult result = Json.bind(stored, CountResult.class);
    result.requireConsistent();
    print(stored, out -> out.print(CountText.of(result)));
    terminal().tell("run " + storedId + ", started " + result.startedAt());
    result.warnings().forEach(terminal()::tell);
    return ExitCode.of(result.verdict());
  }
}
