package dev.nimsum.cli;

import dev.nimsum.base.Figures;
import dev.nimsum.base.Timer;
import dev.nimsum.base.UsageException;
import dev.nimsum.command.Command;
import dev.nimsum.command.Report;
import dev.nimsum.command.ReportOptions;
import dev.nimsum.command.ResultKind;
import dev.nimsum.spark.Monitor;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.store.Json;
import dev.nimsum.store.Location;
import dev.nimsum.store.Result;
import dev.nimsum.store.StoredResult;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@CommandLine.Command(name = "report")
final class ReportCommand extends Command {
  @Parameters(paramLabel = "DIR", arity = "1..*", descriptionKey = "DIR")
  List<String> folders;

  @Mixin ReportOptions options;

  private final Map<String, Enum<?>> verdicts = new LinkedHashMap<>();

  @Override
  public Integer call() throws IOException {
    requireSensibleOptions();
    SparkSettings settings = storageSettings();
    Location page = options.output == null ? null : locateLasting(options.output, settings);
    // The first result says of which kind all must be.
    ResultKind<?> kind =
        StoredResult.at(locate(folders.get(0), settings)).read(null, Products::kindOf);
    Report<?> report = reportOn(kind, settings);
    Report.Outcome outcome = report.finish();

    Map<Location, String> files = new LinkedHashMap<>();
    if (page != null) {
      files.put(page, outcome.page().get());
    }
    if (options.export != null) {
      Location folder = locateLasting(options.export, settings);
      report.export().forEach((name, text) -> files.put(folder.resolve(name), text));
    }
    writeAll(files);
    show(outcome, page);
    return outcome.exitCode();
  }

  private void requireSensibleOptions() {
    // Any other name is likely a slip, and could be a stored result.
    if (options.output != null && !options.output.matches("(?is).*\\.html?")) {
      throw new UsageException("--output must end in .html");
    }
    if (!options.cores().isEmpty() && !options.asksForForecast()) {
      throw new UsageException("--cores belongs to --forecast");
    }
  }

  /** A refusal of one leaves the others as they were. */
  private static void writeAll(Map<Location, String> files) throws IOException {
    for (Location file : files.keySet()) {
      file.requireWritable();
    }
    for (Map.Entry<Location, String> file : files.entrySet()) {
      file.getKey().write(file.getValue());
    }
  }

  private <R extends Result> Report<R> reportOn(ResultKind<R> kind, SparkSettings settings)
      throws IOException {
    if (kind.report() == null) {
      throw new IOException("a count has no report; 'verify' shows it");
    }
    Report<R> report = kind.report().apply(options);
    Timer timer = Timer.start();
    for (String uri : folders) {
      terminal()
          .progress(
              Monitor.Progress.steady(verdicts.size(), folders.size(), timer.seconds(), "results"));
      Location place = locate(uri, settings);
      String label = unusedLabel(Figures.printable(place.name()));
      R result = StoredResult.at(place).read(null, kind.reader());
      report.add(label, result);
      verdicts.put(label, result.verdict());
    }
    terminal().clear();
    return report;
  }

  private String unusedLabel(String name) {
    return verdicts.containsKey(name)
        ? unusedLabel(name + " (" + (verdicts.size() + 1) + ")")
        : name;
  }

  private void show(Report.Outcome outcome, @Nullable Location page) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("schema", Json.SCHEMA);
    fields.put("output", page == null ? null : page.toString());
    fields.put("verdicts", verdicts);
    fields.put("comparisons", List.of());
    fields.putAll(outcome.fields());
    print(
        fields,
        out -> {
          outcome.headlines().forEach(line -> out.println(Figures.printable(line)));
          verdicts.forEach((label, is) -> out.println(label + ": " + Figures.lowerCase(is)));
          out.print(outcome.text());
        });
    if (page != null) {
      terminal().tell("the report is " + page);
    }
    if (options.export != null) {
      terminal().tell("the tables and the charts are in " + options.export);
    }
  }
}
