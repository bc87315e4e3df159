package dev.nimsum.cli;

import static java.util.Objects.requireNonNull;

import dev.nimsum.base.UsageException;
import dev.nimsum.cli.parse.Converters;
import dev.nimsum.cli.parse.NumberLists;
import dev.nimsum.count.Estimate;
import dev.nimsum.report.CountText;
import dev.nimsum.report.SamplesCsv;
import dev.nimsum.report.SweepReport;
import dev.nimsum.scale.Mode;
import dev.nimsum.scale.Setting;
import dev.nimsum.scale.Sweep;
import dev.nimsum.scale.SweepJob;
import dev.nimsum.scale.SweepRequest;
import dev.nimsum.spark.Monitor;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.store.Location;
import dev.nimsum.store.ResultStore;
import dev.nimsum.store.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@CommandLine.Command(name = "scale")
final class ScaleCommand extends SparkCommand<Sweep, SweepJob> {
  @Mixin CountingOptions counting;
  @Mixin ForecastOptions forecast;

  @Option(
      names = "--mode",
      paramLabel = "strong|weak|exponent|partitions",
      order = 1,
      required = true)
  Mode mode;

  @Option(
      names = {"-k", "--exponent"},
      paramLabel = "K",
      order = 2,
      converter = Converters.Exponent.class)
  @Nullable Integer exponent;

  @Option(names = "--budget", paramLabel = "TIME", order = 2)
  @Nullable Duration budget;

  @Option(names = "--cores", paramLabel = "N,N", order = 3)
  @Nullable String cores;

  @Option(names = "--exponents", paramLabel = "K..K", order = 4)
  @Nullable String exponents;

  @Option(names = "--partitions", paramLabel = "P,P", order = 5)
  @Nullable String partitions;

  @Option(names = "--repeats", paramLabel = "R", order = 6, converter = Converters.Repeats.class)
  int repeats = 6;

  @Option(names = "--output", paramLabel = "DIR", order = 1)
  @Nullable String output;

  @Override
  @Nullable String output() {
    return output;
  }

  @Override
  ResultStore<Sweep> store(SparkSettings settings) {
    if (output == null && !dryRun) {
      throw new UsageException("give --output, a folder for the sweep");
    }
    Location place = output == null ? null : settings.locate(output);
    return new ResultStore<>(
        place,
        Sweep::read,
        Map.of(
            "samples.csv",
            SamplesCsv::of,
            "report.html",
            sweep ->
                SweepReport.page(
                    Map.of(
                        requireNonNull(place).name(),
                        sweep.forecasting(forecast.exponents(), null, forecast.price)))));
  }

  @Override
  SweepJob plan(SparkSettings settings, ResultStore<Sweep> store, Monitor monitor) {
    if (budget != null && (mode != Mode.EXPONENT || exponents != null)) {
      throw new UsageException(
          "--budget belongs to --mode exponent, and takes the place of --exponents");
    }
    if (!forecast.exponents().isEmpty() && mode == Mode.PARTITIONS) {
      throw new UsageException("--forecast takes a strong, weak or exponent sweep");
    }
    SweepRequest request =
        new SweepRequest(
            mode,
            list("--cores", cores, 1, Setting.MAX_CORES),
            exponents(),
            partitions(),
            repeats,
            counting.strategy,
            kernel,
            counting.fault,
            budget == null ? null : budget.toSeconds());

    return new SweepJob(runId, request, settings, store, monitor);
  }

  @Override
  String describe(SweepJob job, Map<String, Object> fields) {
    Estimate estimate = job.estimate();
    fields.put("work", estimate.work());
    fields.put("coreSeconds", estimate.coreSeconds());
    return CountText.of(List.of(estimate), 1)
        + CountCommand.priced(estimate, forecast.price, fields);
  }

  @Override
  boolean show(Sweep measured, Terminal terminal) {
    Sweep sweep = measured.forecasting(forecast.exponents(), null, forecast.price);
    explain(sweep.error(), terminal);
    boolean shown = print(sweep, out -> out.print(SweepReport.text(sweep)));
    terminal.tell(
        "the report is " + storageSettings().locate(requireNonNull(output)).resolve("report.html"));
    return shown;
  }

  @Override
  int exitCode(Sweep sweep) {
    if (sweep.verdict() == Verdict.VERIFIED
        && wasGiven("--run-id")
        && !sweep.runId().equals(runId)) {
      throw new UsageException(
          "that is run "
              + sweep.runId()
              + ", not "
              + runId
              + "; to measure again, choose another --output");
    }
    return sweep.exitCode();
  }

  private List<Integer> exponents() {
    if (mode == Mode.EXPONENT ? exponent != null : exponents != null) {
      throw new UsageException("--mode exponent takes --exponents; the other modes take -k");
    }
    return exponent != null
        ? List.of(exponent)
        : list("--exponents", exponents, 0, Setting.MAX_EXPONENT);
  }

  private List<Integer> partitions() {
    if (mode == Mode.PARTITIONS ? cores != null : partitions != null) {
      throw new UsageException(
          "--mode partitions takes --partitions and uses all the cores; the other modes take --cores");
    }
    return list("--partitions", partitions, 1, Setting.MAX_PARTITIONS);
  }

  static List<Integer> list(String option, @Nullable String text, int least, int most) {
    try {
      return text == null ? List.of() : NumberLists.parseInts(text, least, most);
    } catch (UsageException e) {
      throw new UsageException("Invalid value for option '" + option + "': " + e.getMessage(), e);
    }
  }
}
