package dev.nimsum.cli;

import static dev.nimsum.result.Figures.printable;
import static java.util.stream.Collectors.joining;

import dev.nimsum.check.CheckRequest;
import dev.nimsum.check.CheckRun;
import dev.nimsum.check.record.CheckResult;
import dev.nimsum.check.record.HostReport;
import dev.nimsum.check.tests.HostTest;
import dev.nimsum.check.tests.Plan;
import dev.nimsum.check.verdict.Criteria;
import dev.nimsum.check.verdict.DrainPolicy;
import dev.nimsum.check.verdict.Judge;
import dev.nimsum.cli.console.ExitCode;
import dev.nimsum.cli.console.Terminal;
import dev.nimsum.cli.parse.CheckOptions;
import dev.nimsum.cli.parse.Converters;
import dev.nimsum.cli.parse.HostNames;
import dev.nimsum.kernel.KernelChoice;
import dev.nimsum.report.CheckHistory;
import dev.nimsum.report.CheckText;
import dev.nimsum.report.JUnitXml;
import dev.nimsum.report.Metrics;
import dev.nimsum.result.Figures;
import dev.nimsum.run.ResultFolder;
import dev.nimsum.run.Run;
import dev.nimsum.spark.Monitor;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.storage.Location;
import dev.nimsum.usage.UsageException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

@CommandLine.Command(
    name = "check",
    description = "Test each host's cores, memory, disks and links, and give it a verdict.",
    footer = {
      "%nExamples:",
      "  nimsum check",
      "  nimsum check --duration 10m --baseline first --output tonight",
      "  submit --master spark://HOST:7077 -- check --hosts-file conf/workers"
    })
final class CheckCommand extends SparkCommand<CheckResult> {
  @Option(
      names = "--duration",
      paramLabel = "TIME",
      order = 1,
      description =
          "How long to test cores and memory, such as 90, 10m, 1h30m or 2d; at most 30 days. Default: 1m.")
  Duration duration = Duration.ofMinutes(1);

  @Option(
      names = "--hosts",
      paramLabel = "NAME,NAME",
      order = 2,
      description = "Hosts that must come.")
  List<HostNames> hosts = new ArrayList<>();

  @Option(
      names = "--hosts-file",
      paramLabel = "FILE",
      order = 3,
      converter = Converters.HostsFile.class,
      description = "The same from a file, a name on each line.")
  @Nullable HostNames hostsFile;

  @Option(
      names = "--min-hosts",
      paramLabel = "N",
      order = 4,
      converter = Converters.Positive.class,
      description = "Wait for N hosts, and do not pass with fewer. Default: 1.")
  int minHosts = 1;

  @Option(
      names = "--min-cores",
      paramLabel = "N",
      order = 5,
      converter = Converters.Positive.class,
      description = "Wait for N cores, and do not pass with fewer. Default: 1.")
  int minCores = 1;

  @Option(
      names = "--baseline",
      paramLabel = "URI",
      order = 6,
      description = "An earlier check, whose rates the hosts must keep up.")
  @Nullable String baseline;

  @Option(
      names = "--tolerance",
      paramLabel = "PERCENT",
      order = 7,
      converter = Converters.Share.class,
      description = "How much slower than its peers or its baseline a host may be. Default: 20%%.")
  double tolerance = 0.2;

  @Option(
      names = "--shuffle",
      paramLabel = "SIZE",
      order = 8,
      converter = Converters.Size.class,
      description =
          "The bytes that each host sends through Spark's shuffle; 0 for none. Default: 32m.")
  long shuffle = 32 << 20;

  @Option(
      names = "--tests",
      paramLabel = "TEST,TEST",
      order = 9,
      split = ",",
      completionCandidates = CheckOptions.TestNames.class,
      description = "Some of ${COMPLETION-CANDIDATES}. Default: all.")
  List<String> tests = new ArrayList<>();

  @Option(
      names = "--min-rate",
      paramLabel = "TEST=RATE",
      order = 9,
      split = ",",
      description = "Floors, such as network=10gbit,disk=200MB,integer=20G.")
  Map<String, String> minRates = new LinkedHashMap<>();

  @Option(
      names = "--max-drain",
      paramLabel = "N or P%",
      order = 10,
      description = "If more hosts than this would be drained, none is.")
  DrainPolicy.Limit maxDrain = DrainPolicy.Limit.NONE;

  @Option(
      names = "--drain-as",
      paramLabel = "spark|listed",
      order = 10,
      description = "Whose names the drain list uses. Default: spark.")
  DrainPolicy.Naming drainAs = DrainPolicy.Naming.SPARK;

  @Option(
      names = "--record",
      paramLabel = "FILE",
      order = 31,
      description = "Also write every observation to this new file on the driver's machine.")
  @Nullable Path recording;

  @Option(
      names = "--output",
      paramLabel = "DIR",
      order = 30,
      description =
          "A folder, local or at any Hadoop URI, for results.json, report.html, junit.xml, metrics.prom and drain.txt.")
  @Nullable String output;

  @Option(
      names = "--inject-fault",
      paramLabel = "FAULT",
      order = 40,
      completionCandidates = CheckOptions.DrillNames.class,
      description =
          "A drill that makes one host answer wrongly or work slowly: ${COMPLETION-CANDIDATES}.")
  @Nullable String fault;

  @Override
  @Nullable String output() {
    return output;
  }

  @Override
  @Nullable String otherStore() {
    return baseline;
  }

  /** Puts the file's hosts in its place, since the driver may run where the file is not. */
  @Override
  List<String> forDriver(List<String> words) {
    List<String> rest = new ArrayList<>(words);
    if (hostsFile != null) {
      int at = rest.indexOf("--hosts-file");
      if (at >= 0) {
        rest.subList(at, at + 2).clear();
      }
      rest.removeIf(word -> word.startsWith("--hosts-file="));
      // The system limits the length of one word.
      for (int i = 0; i < hostsFile.names().size(); i += 200) {
        rest.add(
            hostsFile.names().stream().skip(i).limit(200).collect(joining(",", "--hosts=", "")));
      }
    }
    return rest;
  }

  @Override
  Run<CheckResult> plan(SparkSettings settings, Monitor monitor) {
    requirePossible(minCores, settings);
    if (minHosts > 1 && settings.master().isLocal()) {
      throw new UsageException(
          "--min-hosts " + minHosts + " is more than the 1 that " + settings.master() + " has");
    }
    List<HostTest> chosen = CheckOptions.tests(tests, shuffle);
    Plan plan =
        new Plan(
            runId,
            chosen,
            duration,
            shuffle,
            kernel,
            fault == null ? null : CheckOptions.drill(fault, chosen));
    CheckResult earlier = readBaseline(settings);
    if (earlier != null && !Judge.canUse(earlier.hosts(), plan.standards())) {
      throw new UsageException(
          "the baseline was too short, or ended too early, to have any host's rate in these tests");
    }
    Criteria criteria =
        new Criteria(
            plan.standards(),
            tolerance,
            CheckOptions.floors(minRates, chosen),
            earlier == null
                ? List.of()
                : earlier.hosts().stream().filter(this::ranALikeKernel).toList(),
            minHosts,
            minCores,
            new DrainPolicy(maxDrain, drainAs),
            Plan.SLOW.equals(plan.drill()));
    return new CheckRun(
        new CheckRequest(
            plan,
            wantedHosts(),
            criteria,
            earlier == null ? null : earlier.header().runId(),
            recording),
        output == null ? null : folder(settings.locate(output)),
        settings,
        monitor);
  }

  /** A kernel that the user chose to be slower is no fault. One that a host fell back on is. */
  private boolean ranALikeKernel(HostReport host) {
    return kernel != KernelChoice.SCALAR
        || host.measured() == null
        || host.measured().kernel().equals("scalar");
  }

  @Override
  List<String> wantedHosts() {
    return HostNames.of(
            Stream.concat(hosts.stream(), Stream.ofNullable(hostsFile))
                .flatMap(list -> list.names().stream())
                .distinct()
                .toList())
        .names();
  }

  @Override
  String describe(Run<?> run, Map<String, Object> fields) {
    fields.put("hosts", wantedHosts());
    return wantedHosts().stream().map(host -> Figures.labelled("host", host)).collect(joining());
  }

  private @Nullable CheckResult readBaseline(SparkSettings settings) {
    try {
      return baseline == null
          ? null
          : StoredResult.read(settings.locate(baseline), CheckResult::read);
    } catch (IOException e) {
      throw new UsageException("--baseline: " + e.getMessage(), e);
    }
  }

  private static ResultFolder<CheckResult> folder(Location place) {
    return new ResultFolder<>(
        place,
        Map.of(
            "report.html",
            check -> new CheckHistory().add(place.name(), check).toHtml(),
            "metrics.prom",
            Metrics::of,
            "junit.xml",
            JUnitXml::of,
            "drain.txt",
            check ->
                check.status().drain().stream()
                    .map(host -> printable(host) + "\n")
                    .collect(joining())));
  }

  @Override
  boolean show(CheckResult result, Terminal terminal) {
    explain(result.status().error(), terminal);
    if (json) {
      result.status().findings().forEach(terminal::tell);
      result.status().warnings().forEach(terminal::tell);
    }
    return print(result, out -> out.print(new CheckText(result)));
  }

  @Override
  int exitCode(CheckResult result) {
    return ExitCode.of(result.verdict());
  }
}
