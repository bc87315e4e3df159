package dev.nimsum.check;

import static dev.nimsum.base.Figures.printable;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.nimsum.base.Figures;
import dev.nimsum.base.UsageException;
import dev.nimsum.check.report.CheckHistory;
import dev.nimsum.check.report.CheckReport;
import dev.nimsum.check.report.JUnitXml;
import dev.nimsum.check.report.Metrics;
import dev.nimsum.check.verdict.CheckResult;
import dev.nimsum.check.verdict.Criteria;
import dev.nimsum.check.verdict.DrainPolicy;
import dev.nimsum.check.verdict.Judge;
import dev.nimsum.check.workload.Plan;
import dev.nimsum.check.workload.Workload;
import dev.nimsum.command.DryRun;
import dev.nimsum.command.ResultKind;
import dev.nimsum.command.SparkCommand;
import dev.nimsum.command.Submission;
import dev.nimsum.command.parse.Converters;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.store.Location;
import dev.nimsum.store.ResultStore;
import dev.nimsum.store.StoreFailure;
import dev.nimsum.store.StoredResult;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.collections4.ListUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

@CommandLine.Command(name = "check", resourceBundle = "dev.nimsum.check.help")
public final class CheckCommand extends SparkCommand {
  @Option(names = "--duration", paramLabel = "TIME")
  Duration duration = Duration.ofMinutes(1);

  @Option(names = "--output", paramLabel = "DIR")
  @Nullable String output;

  @Option(names = "--hosts", paramLabel = "NAME,NAME", converter = CheckOptions.Hosts.class)
  List<HostNames> hosts = new ArrayList<>();

  @Option(names = "--hosts-file", paramLabel = "FILE", converter = CheckOptions.HostsFile.class)
  @Nullable HostNames hostsFile;

  @Option(names = "--only", paramLabel = "NAME,NAME", converter = CheckOptions.Hosts.class)
  List<HostNames> only = new ArrayList<>();

  @Option(names = "--min-hosts", paramLabel = "N", converter = Converters.Positive.class)
  int minHosts = 1;

  @Option(names = "--min-cores", paramLabel = "N", converter = Converters.Positive.class)
  int minCores = 1;

  @Option(names = "--baseline", paramLabel = "URI")
  @Nullable String baseline;

  @Option(names = "--tolerance", paramLabel = "PERCENT", converter = Converters.Share.class)
  double tolerance = 0.2;

  @Option(names = "--shuffle", paramLabel = "SIZE", converter = CheckOptions.Size.class)
  long shuffle = 32 << 20;

  @Option(
      names = "--tests",
      paramLabel = "TEST,TEST",
      split = ",",
      completionCandidates = CheckOptions.TestNames.class)
  List<String> tests = new ArrayList<>();

  @Option(names = "--min-rate", paramLabel = "TEST=RATE", split = ",")
  Map<String, String> minRates = new LinkedHashMap<>();

  @Option(names = "--max-drain", paramLabel = "N or P%", converter = CheckOptions.DrainLimit.class)
  DrainPolicy.Limit maxDrain = DrainPolicy.Limit.NONE;

  @Option(names = "--drain-as", paramLabel = "spark|listed")
  DrainPolicy.Naming drainAs = DrainPolicy.Naming.SPARK;

  @Option(names = "--label", paramLabel = "NAME=VALUE", order = 31)
  Map<String, String> labels = new LinkedHashMap<>();

  @Option(names = "--record", paramLabel = "FILE", order = 31)
  @Nullable Path recording;

  @Option(
      names = "--inject-fault",
      paramLabel = "FAULT",
      order = 40,
      completionCandidates = CheckOptions.DrillNames.class)
  @Nullable String fault;

  public static ResultKind<CheckResult> stores() {
    return new ResultKind<>(CheckResult::read, CheckReport::text, ReportOnChecks::new);
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    SparkSettings settings = sparkSettings();
    labels.forEach(Metrics::requireLabel);
    Location folder = output == null ? null : locateLasting(output, settings);
    ResultStore<CheckResult> store = new ResultStore<>(folder, CheckResult::read, files(folder));

    requireReachable(settings);
    CheckJob job = new CheckJob(request(settings), store, settings, terminal());

    return launch(settings, job, store, this::show, this::listHosts);
  }

  /** Returns what the folder holds beside results.json. */
  private Map<String, Function<CheckResult, String>> files(@Nullable Location folder) {
    return Map.of(
        ResultStore.PAGE,
        check -> new CheckHistory().add(requireNonNull(folder).name(), check).toHtml(),
        "metrics.prom",
        check -> Metrics.of(check, labels),
        "junit.xml",
        JUnitXml::of,
        "drain.txt",
        CheckCommand::drainList);
  }

  private static String drainList(CheckResult check) {
    return check.status().drain().stream().map(host -> printable(host) + "\n").collect(joining());
  }

  private void requireReachable(SparkSettings settings) throws IOException {
    requirePossible(minCores, settings);
    if (!settings.master().isLocal()) {
      return;
    }
    if (minHosts > 1) {
      throw new UsageException(
          "--min-hosts " + minHosts + " is more than the 1 that " + settings.master() + " has");
    }
    List<String> elsewhere = dryRun ? List.of() : Roster.elsewhere(wantedHosts());
    if (!elsewhere.isEmpty()) {
      throw new UsageException(
          "%s runs on this machine alone, and cannot reach %s; name the cluster with --master"
              .formatted(settings.master(), Figures.some(elsewhere)));
    }
  }

  private CheckRequest request(SparkSettings settings) throws IOException {
    List<Workload> chosen = CheckOptions.tests(tests, shuffle, kernel);
    String drill = fault == null ? null : CheckOptions.drill(fault, chosen);
    Plan plan = new Plan(runId(), chosen, duration, shuffle, kernel, drill);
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
            earlier == null ? List.of() : earlier.hosts(),
            minHosts,
            minCores,
            new DrainPolicy(maxDrain, drainAs),
            Plan.SLOW.equals(plan.drill()),
            !only.isEmpty());
    List<String> judged = only.isEmpty() ? wantedHosts() : HostNames.union(only);
    String baselineId = earlier == null ? null : earlier.runId();
    String baselineLabel = earlier == null ? null : labelOf(earlier, settings);
    return new CheckRequest(
        plan, judged, !only.isEmpty(), criteria, baselineId, baselineLabel, recording);
  }

  private String labelOf(CheckResult earlier, SparkSettings settings) throws IOException {
    String name = locate(requireNonNull(baseline), settings).name();
    return name + ", of " + Figures.dateOf(earlier.header().startedAt());
  }

  private List<String> wantedHosts() {
    List<HostNames> lists = new ArrayList<>(only);
    lists.addAll(hosts);
    Optional.ofNullable(hostsFile).ifPresent(lists::add);
    return HostNames.union(lists);
  }

  private @Nullable CheckResult readBaseline(SparkSettings settings) throws IOException {
    try {
      return baseline == null
          ? null
          : StoredResult.at(locate(baseline, settings)).read(null, CheckResult::read);
    } catch (StoreFailure outage) {
      throw outage;
    } catch (IOException e) {
      throw new UsageException("--baseline: " + e.getMessage(), e);
    }
  }

  private DryRun listHosts() {
    DryRun plan = new DryRun().put("hosts", wantedHosts());
    wantedHosts().forEach(host -> plan.say("host", host));
    return plan;
  }

  private void show(CheckResult result) {
    explain(result.error());
    if (json) {
      result.status().findings().forEach(terminal()::tell);
      result.status().warnings().forEach(terminal()::tell);
    }
    print(result, out -> out.print(CheckReport.text(result)));
  }

  /** Puts the file's hosts in its place, since the driver may run where the file is not. */
  @Override
  public Submission submission(List<String> typed) {
    List<String> words = new ArrayList<>(typed);
    if (hostsFile != null) {
      int at = words.indexOf("--hosts-file");
      if (at >= 0) {
        words.subList(at, at + 2).clear();
      }
      words.removeIf(word -> word.startsWith("--hosts-file="));
      // The system limits the length of one word.
      for (List<String> some : ListUtils.partition(hostsFile.names(), 200)) {
        words.add("--hosts=" + String.join(",", some));
      }
    }
    return new Submission(words, output, baseline, wantedHosts());
  }
}
