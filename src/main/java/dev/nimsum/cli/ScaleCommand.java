package dev.nimsum.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.nimsum.cli.console.ExitCode;
import dev.nimsum.cli.console.Terminal;
import dev.nimsum.cli.parse.Converters;
import dev.nimsum.cli.parse.NumberLists;
import dev.nimsum.count.Estimate;
import dev.nimsum.report.CountText;
import dev.nimsum.report.SamplesCsv;
import dev.nimsum.report.SweepPage;
import dev.nimsum.report.SweepText;
import dev.nimsum.result.Verdict;
import dev.nimsum.run.ResultFolder;
import dev.nimsum.run.Run;
import dev.nimsum.scaling.Mode;
import dev.nimsum.scaling.Setting;
import dev.nimsum.scaling.Sweep;
import dev.nimsum.scaling.SweepRequest;
import dev.nimsum.scaling.SweepRun;
import dev.nimsum.spark.Monitor;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.storage.Location;
import dev.nimsum.usage.UsageException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@CommandLine.Command(
    name = "scale",
    description = "Measure how the time changes with the cores, the exponent or the partitions.",
    footer = {
      "%nExamples:",
      "  nimsum scale --mode strong --output strong",
      "  nimsum scale --mode weak -k 36 --cores 1,2 --output weak",
      "  nimsum scale --mode exponent --exponents 36..40 --output growth",
      "  nimsum scale --mode partitions --partitions 2,16,128,1024 --output tasks"
    })
final class ScaleCommand extends SparkCommand<Sweep> {
  @Mixin CountingOptions counting;

  @Option(
      names = "--mode",
      paramLabel = "strong|weak|exponent|partitions",
      order = 1,
      required = true,
      description =
          "More cores on one range, more cores with more work, larger exponents, or smaller tasks.")
  Mode mode;

  @Option(
      names = {"-k", "--exponent"},
      paramLabel = "K",
      order = 2,
      converter = Converters.Exponent.class,
      description = "The range 1..2^K; with weak, each core's work. Default: about a second's.")
  @Nullable Integer exponent;

  @Option(
      names = "--cores",
      paramLabel = "N,N",
      order = 3,
      description = "The core counts. Default: powers of two, and all the cores.")
  @Nullable String cores;

  @Option(
      names = "--exponents",
      paramLabel = "K..K",
      order = 4,
      description = "The exponents of an exponent sweep. Default: four that take seconds.")
  @Nullable String exponents;

  @Option(
      names = "--partitions",
      paramLabel = "P,P",
      order = 5,
      description =
          "The numbers of a partitions sweep. Default: 1, 8, 64, 512 and 4096 for each core.")
  @Nullable String partitions;

  @Option(
      names = "--repeats",
      paramLabel = "R",
      order = 6,
      converter = Converters.Repeats.class,
      description = "Trials for each point. Default: 6, the fewest for a 95%% interval.")
  int repeats = 6;

  @Option(
      names = "--output",
      paramLabel = "DIR",
      order = 30,
      description =
          "A folder, local or at any Hadoop URI. An unfinished sweep there is continued. Required unless --dry-run.")
  @Nullable String output;

  @Override
  @Nullable String output() {
    return output;
  }

  @Override
  Run<Sweep> plan(SparkSettings settings, Monitor monitor) {
    if (output == null && !dryRun) {
      throw new UsageException("give --output, a folder for the sweep");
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
            counting.fault);

    // A dry run stores nothing, so any unused name will do.
    Location place =
        settings.locate(
            requireNonNullElse(
                output, FileUtils.getTempDirectory().toURI() + "nimsum-" + UUID.randomUUID()));
    ResultFolder<Sweep> folder =
        new ResultFolder<>(
            place,
            Map.of(
                "samples.csv",
                SamplesCsv::of,
                "report.html",
                sweep -> SweepPage.of(Map.of(place.name(), sweep))));
    return new SweepRun(runId, request, settings, folder, monitor);
  }

  @Override
  String describe(Run<?> run, Map<String, Object> fields) {
    Estimate estimate = ((SweepRun) run).estimate();
    fields.put("work", estimate.work());
    fields.put("coreSeconds", estimate.coreSeconds());
    return CountText.of(List.of(estimate), 1);
  }

  @Override
  boolean show(Sweep sweep, Terminal terminal) {
    explain(sweep.error(), terminal);
    boolean shown = print(sweep, out -> out.print(new SweepText(sweep)));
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
    return ExitCode.of(sweep.verdict());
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

  private static List<Integer> list(String option, @Nullable String text, int least, int most) {
    try {
      return text == null ? List.of() : NumberLists.parseInts(text, least, most);
    } catch (UsageException e) {
      throw new UsageException("Invalid value for option '" + option + "': " + e.getMessage(), e);
    }
  }
}
