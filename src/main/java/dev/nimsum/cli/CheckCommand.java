package dev.nimsum.cli;

import static dev.nimsum.base.Figures.printable;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.nimsum.base.Figures;
import dev.nimsum.base.UsageException;
import dev.nimsum.check.CheckJob;
import dev.nimsum.check.CheckRequest;
import dev.nimsum.check.Roster;
import dev.nimsum.check.verdict.CheckResult;
import dev.nimsum.check.verdict.Criteria;
import dev.nimsum.check.verdict.DrainPolicy;
import dev.nimsum.check.verdict.HostReport;
import dev.nimsum.check.verdict.Judge;
import dev.nimsum.check.workload.Plan;
import dev.nimsum.check.workload.Workload;
import dev.nimsum.cli.parse.CheckOptions;
import dev.nimsum.cli.parse.Converters;
import dev.nimsum.cli.parse.HostNames;
import dev.nimsum.kernel.KernelChoice;
import dev.nimsum.report.CheckHistory;
import dev.nimsum.report.CheckReport;
import dev.nimsum.report.JUnitXml;
import dev.nimsum.report.Metrics;
import dev.nimsum.spark.Master;
import dev.nimsum.spark.Monitor;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.store.Location;
import dev.nimsum.store.ResultStore;
import java.io.IOException;
import java.io.UncheckedIOException;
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

@CommandLine.Command(name = "check")
final class CheckCommand extends SparkCommand<CheckResult, CheckJob> {
  @Option(names = "--duration", paramLabel = "TIME", order = 1)
  Duration duration = Duration.ofMinutes(1);

  @Option(names = "--hosts", paramLabel = "NAME,NAME", order = 2)
  List<HostNames> hosts = new ArrayList<>();

  @Option(
      names = "--hosts-file",
      paramLabel = "FILE",
      order = 3,
      converter = Converters.HostsFile.class)
  @Nullable HostNames hostsFile;

  @Option(names = "--only", paramLabel = "NAME,NAME", order = 3)
  List<HostNames> only = new ArrayList<>();

  @Option(names = "--min-hosts", paramLabel = "N", order = 4, converter = Converters.Positive.class)
  int minHosts = 1;

  @Option(names = "--min-cores", paramLabel = "N", order = 5, converter = Converters.Positive.class)
  int minCores = 1;

  @Option(names = "--baseline", paramLabel = "URI", order = 6)
  @Nullable String baseline;

  @Option(
      names = "--tolerance",
      paramLabel = "PERCENT",
      order = 7,
      converter = Converters.Share.class)
  double tolerance = 0.2;

  @Option(names = "--shuffle", paramLabel = "SIZE", order = 8, converter = Converters.Size.class)
  long shuffle = 32 << 20;

  @Option(
      names = "--tests",
      paramLabel = "TEST,TEST",
      order = 9,
      split = ",",
      completionCandidates = CheckOptions.TestNames.class)
  List<String> tests = new ArrayList<>();

  @Option(names = "--min-rate", paramLabel = "TEST=RATE", order = 9, split = ",")
  Map<String, String> minRates = new LinkedHashMap<>();

  @Option(names = "--max-drain", paramLabel = "N or P%", order = 10)
  DrainPolicy.Limit maxDrain = DrainPolicy.Limit.NONE;

  @Option(names = "--drain-as", paramLabel = "spark|listed", order = 10)
  DrainPolicy.Naming drainAs = DrainPolicy.Naming.SPARK;

  @Option(names = "--label", paramLabel = "NAME=VALUE", order = 31)
  Map<String, String> labels = new LinkedHashMap<>();

  @Option(names = "--record", paramLabel = "FILE", order = 31)
  @Nullable Path recording;

  @Option(names = "--output", paramLabel = "DIR", order = 2)
  @Nullable String output;

  @Option(
      names = "--inject-fault",
      paramLabel = "FAULT",
      order = 40,
      completionCandidates = CheckOptions.DrillNames.class)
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
  CheckJob plan(SparkSettings settings, ResultStore<CheckResult> store, Monitor monitor) {
    requirePossible(minCores, settings);
    if (minHosts > 1 && settings.master().isLocal()) {
      throw new UsageException(
          "--min-hosts " + minHosts + " is more than the 1 that " + settings.master() + " has");
    }
    if (settings.master().isLocal() && !dryRun) {
      requireThisMachine(settings.master());
    }
    List<Workload> chosen = CheckOptions.tests(tests, shuffle);
    Plan plan =
        new Plan(
            runId,
            chosen,
            duration,
            shuffle,
            kernel,
            fault == null ? null : CheckOptions.drill(fault, chosen));
    CheckResult earlier = readBaseline(settings);
    if (earlier != null && !Judge.canUse(earlier.hosts(), plan.specs())) {
      throw new UsageException(
          "the baseline was too short, or ended too early, to have any host's rate in these tests");
    }
    Criteria criteria =
        new Criteria(
            plan.specs(),
            tolerance,
            CheckOptions.floors(minRates, chosen),
            earlier == null
                ? List.of()
                : earlier.hosts().stream().filter(this::ranALikeKernel).toList(),
            minHosts,
            minCores,
            new DrainPolicy(maxDrain, drainAs),
            Plan.SLOW.equals(plan.drill()),
            !only.isEmpty());
    return new CheckJob(
        new CheckRequest(
            plan,
            only.isEmpty() ? wantedHosts() : namesIn(only.stream()),
            !only.isEmpty(),
            criteria,
            earlier == null ? null : earlier.header().runId(),
            recording),
        store,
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
    return namesIn(
        Stream.of(only.stream(), hosts.stream(), Stream.ofNullable(hostsFile))
            .flatMap(lists -> lists));
  }

  private static List<String> namesIn(Stream<HostNames> lists) {
    return HostNames.of(lists.flatMap(list -> list.names().stream()).toList()).names();
  }

  private void requireThisMachine(Master local) {
    try {
      List<String> elsewhere = Roster.elsewhere(wantedHosts());
      if (!elsewhere.isEmpty()) {
        throw new UsageException(
            local
                + " runs on this machine alone, and cannot reach "
                + Figures.some(elsewhere)
                + "; name the cluster with --master");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  String describe(CheckJob job, Map<String, Object> fields) {
    fields.put("hosts", wantedHosts());
    return wantedHosts().stream().map(host -> Figures.labelled("host", host)).collect(joining());
  }

  private @Nullable CheckResult readBaseline(SparkSettings settings) {
    try {
      return baseline == null
          ? null
          : ResultStore.read(settings.locate(baseline), CheckResult::read);
    } catch (IOException e) {
      throw new UsageException("--baseline: " + e.getMessage(), e);
    }
  }

  @Override
  ResultStore<CheckResult> store(SparkSettings settings) {
    labels.forEach(Metrics::requireLabel);
    Location place = output == null ? null : settings.locate(output);
    return new ResultStore<>(
        place,
        CheckResult::read,
        Map.of(
            "report.html",
            check -> new CheckHistory().add(requireNonNull(place).name(), check).toHtml(),
            "metrics.prom",
            check -> Metrics.of(check, labels),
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
    return print(result, out -> out.print(new CheckReport(result).text()));
  }
}
