package dev.nimsum.cli;

import static java.util.Objects.requireNonNullElse;

import dev.nimsum.base.Figures;
import dev.nimsum.base.UsageException;
import dev.nimsum.cli.parse.Converters;
import dev.nimsum.count.CountJob;
import dev.nimsum.count.CountRequest;
import dev.nimsum.count.CountResult;
import dev.nimsum.count.Estimate;
import dev.nimsum.count.Search;
import dev.nimsum.report.CountText;
import dev.nimsum.spark.Monitor;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.store.Location;
import dev.nimsum.store.ResultStore;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@CommandLine.Command(name = "count")
final class CountCommand extends SparkCommand<CountResult, CountJob> {
  @Mixin RangeOptions range;
  @Mixin FamilyOption heaps;
  @Mixin CountingOptions counting;

  @Option(
      names = "--partitions",
      paramLabel = "P",
      order = 12,
      converter = Converters.Positive.class)
  @Nullable Integer partitions;

  @Option(
      names = "--min-cores",
      paramLabel = "N",
      order = 21,
      converter = Converters.Positive.class)
  @Nullable Integer minCores;

  @Option(names = "--cores", paramLabel = "N", order = 43, converter = Converters.Positive.class)
  @Nullable Integer forecastCores;

  @Option(names = "--price", paramLabel = "P", order = 44, converter = Converters.Price.class)
  @Nullable Double price;

  @Option(names = "--output", paramLabel = "URI", order = 8)
  @Nullable String output;

  @Option(names = "--ledger", paramLabel = "URI", order = 9)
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
    return search().couldPrune() ? new PruneAdvice(spec.commandLine().getErr()) : super.terminal();
  }

  private Search search() {
    return new Search(heaps.family, counting.strategy, kernel);
  }

  @Override
  ResultStore<CountResult> store(SparkSettings settings) {
    return new ResultStore<>(
        output == null ? null : settings.locate(Location.requireFileName(output)),
        CountResult::read,
        Map.of());
  }

  @Override
  CountJob plan(SparkSettings settings, ResultStore<CountResult> store, Monitor monitor) {
    if (forecastCores != null && !dryRun) {
      throw new UsageException("--cores belongs to --dry-run; to wait for cores, use --min-cores");
    }
    if (price != null && !dryRun) {
      throw new UsageException("--price belongs to --dry-run");
    }
    CountRequest.requireFeasible(
        range.range(),
        search(),
        "; use 'exact' for the formula's answer, "
            + (search().couldPrune() ? "--strategy prune (up to k = 103), " : "")
            + "or a narrower --from/--to window");
    int cores = requireNonNullElse(minCores, settings.isElastic() ? 0 : 1);
    requirePossible(cores, settings);
    CountRequest request =
        new CountRequest(
            runId,
            range.range(),
            search(),
            partitions,
            cores,
            counting.fault,
            ledger == null ? null : settings.locate(ledger));
    return new CountJob(request, settings, monitor)
        .onMismatch(soFar -> store.startSaving(soFar, monitor::tell));
  }

  @Override
  String describe(CountJob job, Map<String, Object> fields) {
    List<Estimate> estimates = job.estimates();
    fields.put("work", estimates.get(0).work());
    fields.put("coreSeconds", estimates.get(0).coreSeconds());
    fields.put("estimates", estimates);
    if (forecastCores != null) {
      fields.put("cores", forecastCores);
      fields.put("seconds", estimates.get(0).coreSeconds() / forecastCores);
    }
    return CountText.of(estimates, requireNonNullElse(forecastCores, 1))
        + priced(estimates.get(0), price, fields);
  }

  /** Adds a dry run's cost to its fields, and returns it in words. */
  static String priced(Estimate estimate, @Nullable Double price, Map<String, Object> fields) {
    if (price == null) {
      return "";
    }
    double cost = estimate.coreSeconds() / 3600 * price;
    fields.put("cost", cost);
    return Figures.labelled("cost", Figures.amount(cost) + ", at " + price + " for a core-hour");
  }

  @Override
  boolean show(CountResult result, Terminal terminal) {
    result.status().warnings().forEach(terminal::tell);
    explain(result.status().error(), terminal);
    return print(result, out -> out.print(CountText.of(result)));
  }

  @Override
  void delivered(CountJob job) {
    job.forgetNotes();
  }
}
