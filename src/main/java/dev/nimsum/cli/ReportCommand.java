package dev.nimsum.cli;

import static java.util.Comparator.comparing;

import dev.nimsum.base.ExitCode;
import dev.nimsum.base.Figures;
import dev.nimsum.base.UsageException;
import dev.nimsum.check.verdict.CheckResult;
import dev.nimsum.cli.parse.Converters;
import dev.nimsum.report.CheckHistory;
import dev.nimsum.report.Comparison;
import dev.nimsum.report.SweepPage;
import dev.nimsum.report.SweepText;
import dev.nimsum.scale.Gate;
import dev.nimsum.scale.Models;
import dev.nimsum.scale.Setting;
import dev.nimsum.scale.Sweep;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.store.Json;
import dev.nimsum.store.Kind;
import dev.nimsum.store.Location;
import dev.nimsum.store.ResultStore;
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

@CommandLine.Command(name = "report")
final class ReportCommand extends Command {
  @Parameters(paramLabel = "DIR", arity = "1..*", descriptionKey = "DIR")
  List<String> folders;

  @Option(names = "--output", paramLabel = "FILE.html", order = 1)
  @Nullable String output;

  @Option(
      names = "--fail-if-slower",
      paramLabel = "PERCENT",
      order = 2,
      converter = Converters.Share.class)
  @Nullable Double limit;

  @Option(names = "--forecast", paramLabel = "K", order = 3, converter = Converters.Exponent.class)
  @Nullable Integer exponent;

  @Option(names = "--cores", paramLabel = "N", order = 4, converter = Converters.Positive.class)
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
    boolean ofChecks = ResultStore.read(settings.locate(folders.get(0)), Kind::of) == Kind.CHECK;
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
      R result = ResultStore.read(place, binder);
      verdicts.put(label, verdictOf.apply(result));
      taker.accept(label, result);
    }
  }
}
