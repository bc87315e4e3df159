package dev.nimsum.check;

import dev.nimsum.audit.Findings;
import dev.nimsum.kernel.Kernels;
import dev.nimsum.result.Fault;
import dev.nimsum.result.Header;
import dev.nimsum.result.Kind;
import dev.nimsum.run.Application;
import dev.nimsum.run.ResultFolder;
import dev.nimsum.run.Run;
import dev.nimsum.spark.Cluster;
import dev.nimsum.spark.Daemons;
import dev.nimsum.spark.Demand;
import dev.nimsum.spark.Monitor;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.spark.Task;
import dev.nimsum.spark.Timer;
import dev.nimsum.spark.UnfinishedException;
import dev.nimsum.task.BurnTask;
import dev.nimsum.usage.UsageException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A check: call the roll, burn in, shuffle, judge. What it has found is stored as it goes. */
public final class CheckRun implements Run<CheckResult> {
  private static final Duration STORE_EVERY = Duration.ofSeconds(15);

  private final CheckRequest request;
  private final @Nullable CheckResult baseline;
  private final @Nullable ResultFolder<CheckResult> folder;
  private final SparkSettings settings;
  private final Monitor monitor;
  private final Header header;
  private final Roll roll;
  private final CheckLog log;
  private final Exchange exchange;
  private @Nullable Cluster cluster;
  private Timer sinceStored = Timer.start();
  private long mismatchesStored;
  private CompletableFuture<?> storing = CompletableFuture.completedFuture(true);

  public CheckRun(
      CheckRequest request,
      @Nullable CheckResult baseline,
      @Nullable ResultFolder<CheckResult> folder,
      SparkSettings settings,
      Monitor monitor) {
    this.request = request;
    this.baseline = baseline;
    this.folder = folder;
    this.settings = settings;
    this.monitor = monitor;
    header = Header.now(Kind.CHECK, request.runId());
    roll = new Roll(request.expected(), new Resolver());
    exchange = new Exchange(request, this::storeIfDue);
    log = new CheckLog(request.duration(), monitor);
  }

  @Override
  public Optional<CheckResult> preflight() throws IOException {
    if (baseline != null && baseline.hosts().stream().noneMatch(Speeds::isSound)) {
      throw new UsageException(
          "the baseline was too short, or ended too early, to have any host's rate");
    }
    // A site's restart policy must not turn a finding into a pass.
    return (folder == null ? Optional.<CheckResult>empty() : folder.open(CheckResult::read))
        .filter(earlier -> earlier.header().runId().equals(request.runId()))
        .filter(
            earlier ->
                earlier.verdict() == Health.MISMATCH || earlier.verdict() == Health.UNHEALTHY);
  }

  @Override
  public Demand demand() {
    return request.expected().demand();
  }

  @Override
  public void requireFitDriver() {
    if (settings.master().isLocal()) {
      Kernels.select(request.kernel());
    }
  }

  @Override
  public CheckResult work(Cluster started) throws UnfinishedException, InterruptedException {
    return work(started, new BurnTask(request.kernel(), request.drill()));
  }

  CheckResult work(Cluster started, Task<BurnTask.Stint, BurnTask.Lap> task)
      throws UnfinishedException, InterruptedException {
    cluster = started;
    roll.call(started);
    log.takeIncidents(started);
    log.noteAbsent(started.watch().launching());
    new BurnIn(request, started, log).run(task, this::storeIfDue);
    if (request.shuffleBytes() > 0) {
      exchange.run(started);
    }
    return result(null);
  }

  @Override
  public CheckResult unfinished(String why) {
    return result(why);
  }

  private CheckResult result(@Nullable String error) {
    if (cluster != null) {
      log.takeIncidents(cluster);
    }
    Speeds speeds =
        new Speeds(
            request.tolerance(),
            baseline == null ? List.of() : baseline.hosts(),
            request.fault() == Fault.SLOW);
    Conclusion conclusion =
        Conclusion.of(log, roll, speeds, exchange, request.duration(), error == null);
    List<String> warnings = new ArrayList<>(conclusion.warnings());
    if (request.shuffleBytes() > 0
        && conclusion.hosts().size() > 1
        && !"0".equals(settings.get("spark.shuffle.io.maxRetries"))) {
      warnings.add(
          "spark.shuffle.io.maxRetries is not 0, so a fetch that succeeded on a retry shows only as slowness");
    }
    return CheckResult.of(
        header,
        new CheckResult.Terms(
            request.duration().toSeconds(),
            request.tolerance(),
            baseline == null ? null : baseline.header().runId(),
            Objects.toString(request.fault(), null)),
        evidence(conclusion.hosts()),
        error == null ? conclusion.doubt().orElse(null) : error,
        warnings);
  }

  private CheckResult.Evidence evidence(List<HostReport> hosts) {
    Network network = exchange.network();
    Findings wrongRecords = new Findings();
    network.mismatches().forEach(wrongRecords::add);
    return new CheckResult.Evidence(
        log.seconds(),
        hosts,
        network.badLinks(),
        request.shuffleBytes() > 0 ? exchange.traffic(hosts.size()) : null,
        log.findings().count() + wrongRecords.count(),
        Stream.concat(log.findings().mismatches().stream(), wrongRecords.mismatches().stream())
            .toList(),
        Application.environmentOf(settings)
            .with(cluster == null ? null : cluster.applicationId(), log.machines()));
  }

  /** On a thread of its own, so that a slow store leaves no core idle. */
  private void storeIfDue() {
    boolean firstMismatch = mismatchesStored == 0 && log.findings().count() > 0;
    ResultFolder<CheckResult> to = folder;
    if (to == null || !storing.isDone() || !(firstMismatch || sinceStored.isPast(STORE_EVERY))) {
      return;
    }
    sinceStored = Timer.start();
    mismatchesStored = log.findings().count();
    CheckResult soFar = unfinished(Application.NOT_FINISHED);
    storing =
        CompletableFuture.runAsync(
            () -> {
              try {
                to.store(soFar);
              } catch (IOException e) {
                monitor.tell(String.valueOf(e.getMessage()));
              }
            },
            work -> Daemons.start("store", work));
  }

  @Override
  public void store(CheckResult result) throws IOException {
    storing.join();
    if (folder != null) {
      folder.store(result);
    }
  }
}
