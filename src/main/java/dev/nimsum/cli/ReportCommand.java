package dev.nimsum.cli;

import static java.util.Comparator.comparing;

import dev.nimsum.check.record.CheckResult;
import dev.nimsum.cli.console.ExitCode;
import dev.nimsum.cli.parse.Converters;
import dev.nimsum.report.CheckHistory;
import dev.nimsum.report.Comparison;
import dev.nimsum.report.SweepPage;
import dev.nimsum.report.SweepText;
import dev.nimsum.result.Figures;
import dev.nimsum.result.Kind;
import dev.nimsum.scaling.Gate;
import dev.nimsum.scaling.Models;
import dev.nimsum.scaling.Setting;
import dev.nimsum.scaling.Sweep;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.storage.Json;
import dev.nimsum.storage.Location;
import dev.nimsum.usage.UsageException;
import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "report",
    description =
        "Redraw a sweep or a check, compare sweeps, forecast a count, or show hosts' history.",
    footer = {
      "%nExamples:",
      "  nimsum report java17 java25 --output compared.html",
      "  nimsum report before after --fail-if-slower 5%%",
      "  nimsum report strong --forecast 50 --cores 96",
      "  nimsum report checks/* --output history.html"
    })
final class ReportCommand extends Command {
  @Parameters(
      paramLabel = "DIR",
      arity = "1..*",
      description = "The folders of checks, or of sweeps of one mode. Their names are the labels.")
  List<String> folders;

  @Option(
      names = "--output",
      paramLabel = "FILE.html",
      order = 1,
      description = "Where to store the page.")
  @Nullable String output;

  @Option(
      names = "--fail-if-slower",
      paramLabel = "PERCENT",
      order = 2,
      converter = Converters.Share.class,
      description =
          "Exit with 4 if a sweep is slower than the first by more than this, and with 1 if the noise leaves it open.")
  @Nullable Double limit;

  @Option(
      names = "--forecast",
      paramLabel = "K",
      order = 3,
      converter = Converters.Exponent.class,
      description = "Forecast a count of 1..2^K from one sweep.")
  @Nullable Integer exponent;

  @Option(
      names = "--cores",
      paramLabel = "N",
      order = 4,
      converter = Converters.Positive.class,
      description = "The forecast's cores. Default: the sweep's most.")
  @Nullable Integer cores;

  private final Map<String, Enum<?>> verdicts = new LinkedHashMap<>();
  private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();
  private final StringBuilder text = new StringBuilder();
  private int exitCode = ExitCode.OK;

  @Override
  public Integer call() throws IOException {
    requireSensibleOptions();
    SparkSettings settings = storageSettings();
    Location page = output == null ? null : settings.locate(output);
    fields.put("schema", Json.SCHEMA);
    fields.put("output", page == null ? null : page.toString());
    fields.put("verdicts", verdicts);
    fields.put("comparisons", List.of());
    boolean ofChecks = StoredResult.read(settings.locate(folders.get(0)), Kind::of) == Kind.CHECK;
    String html = ofChecks ? checks(settings) : sweeps(settings);
    if (page != null) {
      page.requireWritable();
      page.write(html);
    }
    print(
        fields,
        out -> {
          verdicts.forEach((label, is) -> out.println(label + ": " + Figures.lowerCase(is)));
          out.print(text);
        });
    if (page != null) {
      terminal().tell("the report is " + page);
    }
    return exitCode;
  }

  private void requireSensibleOptions() {
    if (output == null && limit == null && exponent == null) {
      throw new UsageException("give --output, --fail-if-slower or --forecast");
    }
    // Any other name is likely a slip, and could be a sweep's own results.
    if (output != null && !output.matches("(?is).*\\.html?")) {
      throw new UsageException("--output must end in .html");
    }
    if (limit != null && folders.size() < 2) {
      throw new UsageException("--fail-if-slower takes two sweeps or more");
    }
    if (exponent == null ? cores != null : folders.size() > 1 || exponent > Setting.MAX_EXPONENT) {
      throw new UsageException(
          "--forecast takes one sweep and a K up to "
              + Setting.MAX_EXPONENT
              + ", and --cores belongs to it");
    }
  }

  private String checks(SparkSettings settings) throws IOException {
    if (limit != null || exponent != null) {
      throw new UsageException(
          "--fail-if-slower and --forecast take sweeps; a check has --baseline");
    }
    CheckHistory history = new CheckHistory();
    read(settings, CheckResult::read, CheckResult::verdict, history::add);
    return history.toHtml();
  }

  private String sweeps(SparkSettings settings) throws IOException {
    Map<String, Sweep> sweeps = new LinkedHashMap<>();
    read(settings, Sweep::read, Sweep::verdict, sweeps::put);
    if (sweeps.values().stream().map(Sweep::mode).distinct().count() > 1) {
      throw new UsageException("only sweeps of one --mode can be overlaid");
    }
    List<Comparison> comparisons = Comparison.among(sweeps);
    fields.put("comparisons", comparisons);
    comparisons.forEach(comparison -> text.append('\n').append(comparison.toText()));
    Sweep first = sweeps.values().iterator().next();
    if (exponent != null) {
      Models.Forecast forecast = first.forecast(exponent, cores);
      fields.put("forecast", forecast);
      text.append(new SweepText(first).describe(forecast));
    }
    if (limit != null) {
      gate(first, sweeps, limit);
    }
    return SweepPage.of(sweeps);
  }

  private void gate(Sweep first, Map<String, Sweep> sweeps, double share) {
    Map<String, Gate> gates = new LinkedHashMap<>();
    sweeps.entrySet().stream()
        .skip(1)
        .forEach(other -> gates.put(other.getKey(), Gate.of(first, other.getValue(), share)));
    fields.put("gates", gates);
    gates.forEach(
        (label, gate) ->
            text.append('\n').append(label).append(": ").append(gate.describe()).append('\n'));
    exitCode =
        switch (Collections.max(gates.values(), comparing(Gate::finding)).finding()) {
          case NOT_SLOWER -> ExitCode.OK;
          case OPEN -> ExitCode.UNFINISHED;
          case SLOWER -> ExitCode.UNFIT;
        };
  }

  /** Reads one result at a time, so that only what {@code taker} keeps stays in memory. */
  private <R> void read(
      SparkSettings settings,
      Json.Binder<R> binder,
      Function<R, Enum<?>> verdictOf,
      BiConsumer<String, R> taker)
      throws IOException {
    for (String uri : folders) {
      Location place = settings.locate(uri);
      String label = Figures.printable(place.name());
      while (verdicts.containsKey(label)) {
        label += " (" + (verdicts.size() + 1) + ")";
      }
      R result = StoredResult.read(place, binder);
      verdicts.put(label, verdictOf.apply(result));
      taker.accept(label, result);
    }
  }
}
