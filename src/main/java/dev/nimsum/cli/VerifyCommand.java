package dev.nimsum.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nimsum.check.record.CheckResult;
import dev.nimsum.check.record.Health;
import dev.nimsum.cli.console.ExitCode;
import dev.nimsum.report.CheckText;
import dev.nimsum.report.CountText;
import dev.nimsum.report.SweepText;
import dev.nimsum.result.CountResult;
import dev.nimsum.result.Kind;
import dev.nimsum.result.Verdict;
import dev.nimsum.scaling.Sweep;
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
  @Parameters(paramLabel = "URI", description = "The --output of a count, a check or a sweep.")
  String uri;

  @Option(
      names = "--run-id",
      paramLabel = "ID",
      order = 1,
      description = "Fail unless the result is that of this run.")
  @Nullable String runId;

  @Override
  public Integer call() throws IOException {
    return StoredResult.read(storageSettings().locate(uri), this::show);
  }

  private int show(JsonNode stored) throws IOException {
    String storedId = stored.path("runId").asText();
    if (runId != null && !runId.equals(storedId)) {
      throw new IOException("it is the result of another run, " + storedId);
    }
    int code =
        switch (Kind.of(stored)) {
          case COUNT -> ExitCode.of(showCount(stored));
          case SWEEP -> ExitCode.of(showSweep(stored));
          case CHECK -> ExitCode.of(showCheck(stored));
        };
    terminal().tell("run " + storedId + ", started " + stored.path("startedAt").asText());
    return code;
  }

  private Health showCheck(JsonNode stored) throws IOException {
    CheckResult check = CheckResult.read(stored);
    print(stored, out -> out.print(new CheckText(check)));
    return check.verdict();
  }

  private Verdict showSweep(JsonNode stored) throws IOException {
    Sweep sweep = Sweep.read(stored);
    print(stored, out -> out.print(new SweepText(sweep)));
    return sweep.verdict();
  }

  private Verdict showCount(JsonNode stored) throws IOException {
    CountResult result = CountResult.read(stored);
    print(stored, out -> out.print(CountText.of(result)));
    result.status().warnings().forEach(terminal()::tell);
    return result.verdict();
  }
}
