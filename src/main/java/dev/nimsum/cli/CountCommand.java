package dev.nimsum.cli;

import dev.nimsum.job.CountRequest;
import dev.nimsum.job.CountResult;
import dev.nimsum.job.CountRun;
import dev.nimsum.job.SparkSettings;
import dev.nimsum.job.Workload;
import dev.nimsum.report.CountText;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@CommandLine.Command(
    name = "count",
    description = "Count the losing positions on Spark, and check every partition.",
    footer = {
      "%nExamples:",
      "  nimsum count -k 40",
      "  nimsum count --from 2^100 --to 2^100+1e10 --json",
      "  nimsum count -k 60 --strategy prune --ledger k60 --output k60.json"
    })
final class CountCommand extends SparkCommand {
  @Mixin RangeOptions range;
  @Mixin FamilyOption heaps;

  @Option(
      names = "--partitions",
      paramLabel = "P",
      order = 12,
      converter = Converters.Positive.class,
      description = "Cut P equal partitions. Default: about two seconds of work each.")
  @Nullable Integer partitions;

  @Option(
      names = "--min-cores",
      paramLabel = "N",
      order = 21,
      converter = Converters.Positive.class,
      description = "Wait for N cores before counting. Default: 1.")
  @Nullable Integer minCores;

  @Option(
      names = "--output",
      paramLabel = "URI",
      order = 30,
      description = "Store the result as JSON, at a path or any Hadoop URI.")
  @Nullable String output;

  @Option(
      names = "--ledger",
      paramLabel = "URI",
      order = 31,
      description = "Record verified ranges in this folder, and skip those it has.")
  @Nullable String ledger;

  @Override
  @Nullable String output() {
    return output;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Workload workload = new Workload(heaps.family, strategy, kernel);
    CountRequest request = new CountRequest(runId, range.range(), workload, partitions, fault);
    Terminal terminal = terminal();
    SparkSettings settings = settings();
    if (minCores != null && minCores > settings.slotLimit()) {
      throw new IllegalArgumentException(
          "--min-cores %d is more than the %d that %s has"
              .formatted(minCores, settings.slotLimit(), settings.master()));
    }
    CountRun run = new CountRun(request, settings, output, ledger, terminal);
    if (dryRun) {
      run.requireLedger();
      return endDryRun();
    }
    Signals.trap();
    CountResult outcome =
        run.run(
            minCores,
            patience(),
            result -> {
              terminal.clear();
              if (json && result.error() != null) {
                terminal.tell(result.error());
              }
              print(result, out -> out.print(CountText.of(result)));
            });
    return ExitCode.of(outcome.verdict());
  }
}
