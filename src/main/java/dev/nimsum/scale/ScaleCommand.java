package dev.nimsum.scale;

import static java.util.Objects.requireNonNull;

import dev.nimsum.base.UsageException;
import dev.nimsum.command.DryRun;
import dev.nimsum.command.ForecastOptions;
import dev.nimsum.command.ResultKind;
import dev.nimsum.command.SparkCommand;
import dev.nimsum.command.Submission;
import dev.nimsum.command.parse.Converters;
import dev.nimsum.command.parse.NumberLists;
import dev.nimsum.count.CountText;
import dev.nimsum.count.CountingOptions;
import dev.nimsum.count.ExponentOption;
import dev.nimsum.scale.report.SweepCsv;
import dev.nimsum.scale.report.SweepReport;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.store.Location;
import dev.nimsum.store.ResultStore;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@CommandLine.Command(name = "scale", resourceBundle = "dev.nimsum.scale.help")
public final class ScaleCommand extends SparkCommand {
  @Mixin CountingOptions counting;

  @Option(names = "--mode", paramLabel = "strong|weak|exponent|partitions", required = true)
  Mode mode;

  @Option(names = "--output", paramLabel = "DIR")
  @Nullable String output;

  @Mixin ExponentOption exponent;

  @Option(names = "--budget", paramLabel = "TIME")
  @Nullable Duration budget;

  @Option(names = "--cores", paramLabel = "N,N")
  @Nullable String cores;

  @Option(names = "--exponents", paramLabel = "K..K")
  @Nullable String exponents;

  @Option(names = "--partitions", paramLabel = "P,P")
  @Nullable String partitions;

  @Option(names = "--repeats", paramLabel = "R", converter = Repeats.class)
  int repeats = 6;

  @Mixin ForecastOptions forecast;

  public static ResultKind<Sweep> stores() {
    return new ResultKind<>(Sweep::read, SweepReport::text, ReportOnSweeps::new);
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    SparkSettings settings = sparkSettings();
    if (output == null && !dryRun) {
      throw new UsageException("give --output, a folder for the sweep");
    }
    Location folder = output == null ? null : locateLasting(output, settings);
    ResultStore<Sweep> store =
        new ResultStore<>(
            folder,
            Sweep::read,
            Map.of(
                "samples.csv", SweepCsv::ofTrials, ResultStore.PAGE, sweep -> page(sweep, folder)));

    SweepJob job = new SweepJob(runId(), request(), settings, store, terminal());

    Supplier<DryRun> plan =
        () -> CountText.dryRun(List.of(job.estimate()), List.of(1), forecast.price);
    return launch(settings, job, store, this::show, plan);
  }

  private SweepRequest request() {
    if (budget != null && (mode != Mode.EXPONENT || exponents != null)) {
      throw new UsageException(
          "--budget belongs to --mode exponent, and takes the place of --exponents");
    }
    if (!forecast.exponents().isEmpty() && mode == Mode.PARTITIONS) {
      throw new UsageException("--forecast takes a strong, weak or exponent sweep");
    }
    return new SweepRequest(
        mode,
        NumberLists.ofOption("--cores", cores, 1, Setting.MAX_CORES),
        exponents(),
        partitions(),
        repeats,
        counting.strategy,
        kernel,
        counting.fault,
        budget == null ? null : budget.toSeconds());
  }

  private List<Integer> exponents() {
    if (mode == Mode.EXPONENT ? exponent.k != null : exponents != null) {
      throw new UsageException("--mode exponent takes --exponents; the other modes take -k");
    }
    return exponent.k != null
        ? List.of(exponent.k)
        : NumberLists.ofOption("--exponents", exponents, 0, Setting.MAX_EXPONENT);
  }

  private List<Integer> partitions() {
    if (mode == Mode.PARTITIONS ? cores != null : partitions != null) {
      throw new UsageException(
          "--mode partitions takes --partitions and uses all the cores; the other modes take --cores");
    }
    return NumberLists.ofOption("--partitions", partitions, 1, Setting.MAX_PARTITIONS);
  }

  private Sweep withForecasts(Sweep sweep) {
    return sweep.forecasting(forecast.exponents(), List.of(), forecast.price);
  }

  private String page(Sweep sweep, @Nullable Location folder) {
    return SweepReport.page(Map.of(requireNonNull(folder).name(), withForecasts(sweep)));
  }

  private void show(Sweep sweep) {
    explain(sweep.error());
    Sweep shown = withForecasts(sweep);
    print(shown, out -> out.print(SweepReport.text(shown)));
  }

  @Override
  public Submission submission(List<String> words) {
    return new Submission(words, output, null, List.of());
  }

  static final class Repeats extends Converters.Bounded {
    Repeats() {
      super(1, SweepRequest.MAX_REPEATS);
    }
  }
}
