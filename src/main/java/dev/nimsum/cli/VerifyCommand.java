package dev.nimsum.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nimsum.check.verdict.CheckResult;
import dev.nimsum.check.verdict.Health;
import dev.nimsum.count.CountResult;
import dev.nimsum.report.CheckReport;
import dev.nimsum.report.ComparisonReport;
import dev.nimsum.report.CountText;
import dev.nimsum.report.SweepReport;
import dev.nimsum.scale.Comparison;
import dev.nimsum.scale.Sweep;
import dev.nimsum.store.Kind;
import dev.nimsum.store.ResultStore;
import dev.nimsum.store.Verdict;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(name = "verify")
final class VerifyCommand extends Command {
  @Parameters(paramLabel = "URI", descriptionKey = "URI")
  String uri;

  @Option(names = "--run-id", paramLabel = "ID", order = 1)
  @Nullable String runId;

  @Override
  public Integer call() throws IOException {
    return ResultStore.read(storageSettings().locate(uri), this::show);
  }

  private int show(JsonNode stored) throws IOException {
    String storedId = stored.path("runId").asText();
    if (runId != null && !runId.equals(storedId)) {
      throw new IOException("it is the result of another run, " + storedId);
    }
    int code =
        switch (Kind.of(stored)) {
          case COUNT -> showCount(stored).exitCode();
          case SWEEP -> showSweep(stored).exitCode();
          case COMPARISON -> showComparison(stored);
          case CHECK -> showCheck(stored).exitCode();
        };
    terminal().tell("run " + storedId + ", started " + stored.path("startedAt").asText());
    return code;
  }

  private Health showCheck(JsonNode stored) throws IOException {
    CheckResult check = CheckResult.read(stored);
    print(stored, out -> out.print(new CheckReport(check).text()));
    return check.verdict();
  }

  private int showComparison(JsonNode stored) throws IOException {
    Comparison comparison = Comparison.read(stored);
    print(stored, out -> out.print(ComparisonReport.text(comparison)));
    return comparison.exitCode();
  }

  private Verdict showSweep(JsonNode stored) throws IOException {
    Sweep sweep = Sweep.read(stored);
    print(stored, out -> out.print(SweepReport.text(sweep)));
    return sweep.verdict();
  }

  private Verdict showCount(JsonNode stored) throws IOException {
    CountResult result = CountResult.read(stored);
    print(stored, out -> out.print(CountText.of(result)));
    result.status().warnings().forEach(terminal()::tell);
    return result.verdict();
  }
}
