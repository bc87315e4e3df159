package dev.nimsum.cli;

import dev.nimsum.check.CheckResult;
import dev.nimsum.cli.console.ExitCode;
import dev.nimsum.report.CheckPage;
import dev.nimsum.report.Comparison;
import dev.nimsum.report.SweepPage;
import dev.nimsum.result.Figures;
import dev.nimsum.result.Kind;
import dev.nimsum.scaling.Sweep;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.storage.Json;
import dev.nimsum.storage.Location;
import dev.nimsum.usage.UsageException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "report",
    description = "Redraw a sweep or a check, compare sweeps, or show hosts' history over checks.",
    footer = {
      "%nExamples:",
      "  nimsum report java17 java25 --output compared.html",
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
      required = true,
      description = "Where to store the page.")
  String output;

  record Result(
      int schema, String output, Map<String, Enum<?>> verdicts, List<Comparison> comparisons) {}

  @Override
  public Integer call() throws IOException {
    // Any other name is likely a slip, and could be a sweep's own results.
    if (!output.matches("(?is).*\\.html?")) {
      throw new UsageException("--output must end in .html");
    }
    SparkSettings settings = storageSettings();
    Location page = settings.locate(output);
    Map<String, Enum<?>> verdicts = new LinkedHashMap<>();
    List<Comparison> comparisons = new ArrayList<>();
    String html;
    if (StoredResult.read(settings.locate(folders.get(0)), Kind::of) == Kind.CHECK) {
      Map<String, CheckResult> checks = read(settings, CheckResult::read);
      checks.forEach((label, check) -> verdicts.put(label, check.verdict()));
      html = CheckPage.of(checks);
    } else {
      Map<String, Sweep> sweeps = read(settings, Sweep::read);
      if (sweeps.values().stream().map(Sweep::mode).distinct().count() > 1) {
        throw new UsageException("only sweeps of one --mode can be overlaid");
      }
      sweeps.forEach((label, sweep) -> verdicts.put(label, sweep.verdict()));
      comparisons.addAll(Comparison.among(sweeps));
      html = SweepPage.of(sweeps);
    }
    page.requireWritable();
    page.write(html);
    print(
        new Result(Json.SCHEMA, page.toString(), verdicts, comparisons),
        out -> {
          verdicts.forEach((label, is) -> out.println(label + ": " + Figures.lowerCase(is)));
          comparisons.forEach(comparison -> out.print("\n" + comparison.toText()));
        });
    terminal().tell("the report is " + page);
    return ExitCode.OK;
  }

  private <R> Map<String, R> read(SparkSettings settings, Json.Binder<R> binder)
      throws IOException {
    Map<String, R> results = new LinkedHashMap<>();
    for (String uri : folders) {
      Location place = settings.locate(uri);
      String label = Figures.printable(place.name());
      while (results.containsKey(label)) {
        label += " (" + (results.size() + 1) + ")";
      }
      results.put(label, StoredResult.read(place, binder));
    }
    return results;
  }
}
