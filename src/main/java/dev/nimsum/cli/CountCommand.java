package dev.nimsum.cli;

import static java.util.Objects.requireNonNullElse;

import dev.nimsum.cli.console.ExitCode;
import dev.nimsum.cli.console.Terminal;
import dev.nimsum.cli.parse.Converters;
import dev.nimsum.count.CountRequest;
import dev.nimsum.count.CountRun;
import dev.nimsum.count.Estimate;
import dev.nimsum.report.CountText;
import dev.nimsum.result.CountResult;
import dev.nimsum.run.Run;
import dev.nimsum.spark.Monitor;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.storage.Location;
import dev.nimsum.task.Workload;
import dev.nimsum.usage.UsageException;
import java.util.List;
import java.util.Map;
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
final class CountCommand extends SparkCommand<CountResult> {
  @Mixin RangeOptions range;
  @Mixin FamilyOption heaps;
  @Mixin CountingOptions counting;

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
      names = "--cores",
      paramLabel = "N",
      order = 43,
      converter = Converters.Positive.class,
      description = "With --dry-run: give the estimate as wall time on N cores.")
  @Nullable Integer forecastCores;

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
  @Nullable String otherStore() {
    return ledger;
  }

  @Override
  Terminal terminal() {
    return workload().couldPrune()
        ? new PruneAdvice(spec.commandLine().getErr())
        : super.terminal();
  }

  private Workload workload() {
    return new Workload(heaps.family, counting.strategy, kernel);
  }

  @Override
  Run<CountResult> plan(SparkSettings settings, Monitor monitor) {
    if (forecastCores != null && !dryRun) {
      throw new UsageException("--cores belongs to --dry-run; to wait for cores, use --min-cores");
    }
    CountRequest.requireFeasible(
        range.range(),
        workload(),
        "; use 'exact' for the formula's answer, "
            + (workload().couldPrune() ? "--strategy prune (up to k = 103), " : "")
            + "or a narrower --from/--to window");
    int cores = requireNonNullElse(minCores, settings.isElastic() ? 0 : 1);
    requirePossible(cores, settings);
    return new CountRun(
        new CountRequest(runId, range.range(), workload(), partitions, cores, counting.fault),
        settings,
        output == null ? null : settings.locate(Location.requireFileName(output)),
        ledger == null ? null : settings.locate(ledger),
        monitor);
  }

  @Override
  String describe(Run<?> run, Map<String, Object> fields) {
    List<Estimate> estimates = ((CountRun) run).estimates();
    fields.put("work", estimates.get(0).work());
    fields.put("coreSeconds", estimates.get(0).coreSeconds());
    fields.put("estimates", estimates);
    if (forecastCores != null) {
      fields.put("cores", forecastCores);
      fields.put("seconds", estimates.get(0).coreSeconds() / forecastCores);
    }
    return CountText.of(estimates, requireNonNullElse(forecastCores, 1));
  }

  @Override
  boolean show(CountResult result, Terminal terminal) {
    result.status().warnings().forEach(terminal::tell);
    explain(result.status().error(), terminal);
    return print(result, out -> out.print(CountText.of(result)));
  }

  @Override
  int exitCode(CountResult result) {
    return ExitCode.of(result.verdict());
  }
}
