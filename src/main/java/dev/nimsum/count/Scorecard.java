package dev.nimsum.count;

import static java.util.Objects.requireNonNull;

import dev.nimsum.base.Timer;
import dev.nimsum.exact.ExactCount;
import dev.nimsum.kernel.Counted;
import dev.nimsum.range.Measure;
import dev.nimsum.spark.Cluster;
import dev.nimsum.spark.Environment;
import dev.nimsum.spark.Incident;
import dev.nimsum.spark.Monitor;
import dev.nimsum.store.Header;
import dev.nimsum.store.Kind;
import dev.nimsum.store.Verdict;
import java.lang.management.ManagementFactory;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a count has found so far, and how fast it is going. */
final class Scorecard {
  final Audit audit;
  final Findings findings = new Findings();
  long partitions;

  private final CountRequest request;
  private final Environment environment;
  private final Monitor monitor;
  private final Header header;
  private final Measure measure;
  private final ExecutorStats stats = new ExecutorStats();
  private final Set<String> warnings = new LinkedHashSet<>();
  private @Nullable Cluster cluster;
  private @Nullable Timer timer;
  private Counted counted = Counted.NOTHING;
  private double totalWork;
  private double doneWork;
  private double taskSeconds;
  private double seconds;

  Scorecard(CountRequest request, Environment environment, Monitor monitor) {
    this.request = request;
    this.environment = environment;
    this.monitor = monitor;
    header = Header.now(Kind.COUNT, request.runId());
    measure = request.measure();
    audit = new Audit(request.range(), ExactCount.of(request.search().family()));
  }

  void warn(String warning) {
    warnings.add(warning);
  }

  void runsOn(Cluster started) {
    cluster = started;
  }

  /** Starts the clock, with this much work left to do. */
  void begin(BigInteger work) {
    timer = requireNonNull(cluster).clock().start();
    totalWork = work.doubleValue();
    Integer asked = request.partitions();
    if (asked != null && request.work().compareTo(BigInteger.valueOf(asked)) < 0) {
      warn(
          "the range has only %d %s, so it gets fewer than %d partitions"
              .formatted(request.work(), unit(), asked));
    }
    if (isAllResumed()) {
      warn("the ledger had the whole range, so this run tested nothing");
    }
    warnings.forEach(monitor::tell);
    BigInteger resumed = request.work().subtract(work);
    if (resumed.signum() > 0 && work.signum() > 0) {
      BigInteger percent = resumed.multiply(BigInteger.valueOf(100)).divide(request.work());
      monitor.tell(
          "resuming: the ledger has " + percent + "% of the work; progress is of the rest");
    }
  }

  private String unit() {
    return Search.unit(request.search().strategy());
  }

  private boolean isAllResumed() {
    return audit.resumed().equals(request.range().size());
  }

  void add(Tally tally, boolean right) {
    counted = counted.plus(tally.answer().counted());
    doneWork += measure.work(tally.range()).doubleValue();
    taskSeconds += tally.cost().seconds();
    stats.add(tally, right);
    tally.machine().advice().ifPresent(monitor::tell);
  }

  /** Reads the clock and the cluster's news, and shows the progress. */
  void update() {
    takeIncidents();
    seconds = requireNonNull(timer).seconds();
    monitor.progress(
        new Monitor.Progress(
            doneWork, totalWork, seconds, unit(), requireNonNull(cluster).slots()));
  }

  private void takeIncidents() {
    // With nothing to do, no executor is idle.
    if (cluster != null && !isAllResumed()) {
      for (Incident incident : cluster.watch().takeIncidents()) {
        stats.add(incident);
        incident.news().ifPresent(monitor::tell);
      }
    }
  }

  /** Returns the units of work that a core does in a second, once that is known. */
  OptionalDouble ratePerCore() {
    return doneWork > 0 && taskSeconds > 0
        ? OptionalDouble.of(doneWork / taskSeconds)
        : OptionalDouble.empty();
  }

  double expectedSeconds(CountTask task) {
    return task.partitions().stream()
            .mapToDouble(one -> measure.work(one.range()).doubleValue())
            .sum()
        / ratePerCore().orElse(Double.MIN_VALUE);
  }

  /** Sums up. Without an error the count is whole. */
  CountResult result(@Nullable String failure) {
    String error =
        failure == null && request.fault() != null && findings.count() == 0
            ? "the drill found nothing to inject its fault into, so it rehearsed nothing"
            : failure;
    takeIncidents();
    List<ExecutorReport> executors =
        stats.reports(
            cluster == null || (partitions == 0 && failure == null)
                ? List.of()
                : cluster.watch().launching());
    return new CountResult(
        header,
        new CountResult.Status(
            Verdict.of(findings.count() > 0, error == null),
            error,
            Stream.concat(warnings.stream(), warningsAbout(executors)).distinct().toList()),
        request.question(),
        new CountResult.Totals(
            audit.count(), audit.expected(), partitions, counted.tested(), audit.resumed()),
        cluster == null
            ? Timing.of(ManagementFactory.getRuntimeMXBean().getUptime() / 1e3, 0, 0, counted)
            : Timing.of(cluster.startupSeconds(), cluster.waitSeconds(), seconds, counted),
        new CountResult.Details(
            executors,
            findings.count(),
            findings.mismatches(),
            environment.with(
                cluster == null ? null : cluster.spark().applicationId(), stats.machines())));
  }

  /** A thousand executors may be idle or fall back for one reason, which is then given once. */
  private static Stream<String> warningsAbout(List<ExecutorReport> executors) {
    Map<String, List<String>> byCause = new LinkedHashMap<>();
    for (ExecutorReport executor : executors) {
      String name = "host " + executor.host() + ", executor " + executor.id();
      for (int i = 0; i < executor.flags().size(); i++) {
        Problem flag = executor.flags().get(i);
        String cause = requireNonNull(executor.causes()).get(i);
        if (flag == Problem.FALLBACK) {
          byCause.put(cause, List.of());
        } else if (flag != Problem.WRONG) {
          byCause.computeIfAbsent(cause, unused -> new ArrayList<>()).add(name);
        }
      }
    }
    return byCause.entrySet().stream()
        .map(
            one ->
                switch (one.getValue().size()) {
                  case 0 -> one.getKey();
                  case 1 -> one.getValue().get(0) + ": " + one.getKey();
                  default ->
                      "%s and %d more: %s"
                          .formatted(
                              one.getValue().get(0), one.getValue().size() - 1, one.getKey());
                });
  }
}
