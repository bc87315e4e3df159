package dev.nimsum.count;

import static java.util.Objects.requireNonNullElse;

import dev.nimsum.base.UsageException;
import dev.nimsum.command.DryRun;
import dev.nimsum.command.SparkCommand;
import dev.nimsum.command.Submission;
import dev.nimsum.command.parse.Converters;
import dev.nimsum.command.parse.NumberLists;
import dev.nimsum.spark.Job;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.store.FileNames;
import dev.nimsum.store.Location;
import dev.nimsum.store.ResultStore;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@CommandLine.Command(name = "count")
public final class CountCommand extends SparkCommand {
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

  @Option(names = "--cores", paramLabel = "N,N", order = 43)
  @Nullable String forecastCores;

  @Option(names = "--price", paramLabel = "P", order = 44, converter = Converters.Price.class)
  @Nullable Double price;

  @Option(names = "--output", paramLabel = "URI", order = 8)
  @Nullable String output;

  @Option(names = "--ledger", paramLabel = "URI", order = 9)
  @Nullable String ledger;

  @Override
  public Integer call() throws IOException, InterruptedException {
    SparkSettings settings = sparkSettings();
    Location file =
        output == null ? null : locateLasting(FileNames.requireFileName(output), settings);
    ResultStore<CountResult> store = new ResultStore<>(file, CountResult::read, Map.of());

    CountRequest request = request(settings);

    CountJob job = new CountJob(request, settings, terminal()).storingIn(store);

    for (CountHook hook : hooks()) {
      Optional<Job<CountResult>> instead = hook.takeOver(request, job);
      if (instead.isPresent()) {
        ResultStore<CountResult> nowhere = new ResultStore<>(null, CountResult::read, Map.of());
        return launch(settings, instead.get(), nowhere, this::show, () -> estimate(job));
      }
    }
    Consumer<CountResult> tellHooks =
        result -> hooks().forEach(hook -> hook.counted(request, result));
    return launch(settings, job, store, tellHooks.andThen(this::show), () -> estimate(job));
  }

  private List<CountHook> hooks() {
    if (program.borrowed() != null || remoteCluster != null || ledger != null) {
      return List.of();
    }
    return program.hooks().stream()
        .filter(CountHook.class::isInstance)
        .map(CountHook.class::cast)
        .toList();
  }

  private CountRequest request(SparkSettings settings) throws IOException {
    if (forecastCores != null && !dryRun) {
      throw new UsageException("--cores belongs to --dry-run; to wait for cores, use --min-cores");
    }
    if (price != null && !dryRun) {
      throw new UsageException("--price belongs to --dry-run");
    }
    Search search = new Search(heaps.family, counting.strategy, kernel);
    String pruning = search.couldPrune() ? "--strategy prune (up to k = 103), " : "";
    CountRequest.requireFeasible(
        range.range(),
        search,
        "; use 'exact' for the formula's answer, " + pruning + "or a narrower --from/--to window");
    int cores = requireNonNullElse(minCores, settings.isElastic() ? 0 : 1);
    requirePossible(cores, settings);
    Location folder = ledger == null ? null : locateLasting(ledger, settings);
    return new CountRequest(
        runId(), range.range(), search, partitions, cores, counting.fault, folder);
  }

  private DryRun estimate(CountJob job) {
    List<Integer> cores = NumberLists.ofCores(forecastCores);
    List<Estimate> estimates = job.estimates();
    DryRun plan =
        CountText.dryRun(estimates, cores.isEmpty() ? List.of(1) : cores, price)
            .put("estimates", estimates);
    if (!cores.isEmpty()) {
      double coreSeconds = estimates.get(0).coreSeconds();
      List<WallTime> times = cores.stream().map(n -> new WallTime(n, coreSeconds / n)).toList();
      plan.put("cores", times.get(0).cores)
          .put("seconds", times.get(0).seconds)
          .put("forecasts", times);
    }
    return plan;
  }

  record WallTime(int cores, double seconds) {}

  private void show(CountResult result) {
    result.status().warnings().forEach(terminal()::tell);
    explain(result.error());
    print(result, out -> out.print(CountText.of(result)));
  }

  @Override
  public Submission submission(List<String> words) {
    return new Submission(words, output, ledger, List.of());
  }
}
