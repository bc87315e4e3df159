package dev.nimsum.count;

import static java.math.BigInteger.ZERO;
import static java.util.Objects.requireNonNull;

import dev.nimsum.audit.Audit;
import dev.nimsum.audit.ExecutorStats;
import dev.nimsum.audit.Findings;
import dev.nimsum.exact.ExactCount;
import dev.nimsum.executor.Incident;
import dev.nimsum.kernel.Counted;
import dev.nimsum.result.CountResult;
import dev.nimsum.result.Environment;
import dev.nimsum.result.ExecutorReport;
import dev.nimsum.result.Header;
import dev.nimsum.result.Kind;
import dev.nimsum.result.Mismatch;
import dev.nimsum.result.Problem;
import dev.nimsum.result.Timing;
import dev.nimsum.result.Verdict;
import dev.nimsum.spark.Cluster;
import dev.nimsum.spark.Monitor;
import dev.nimsum.task.Assignment;
import dev.nimsum.task.Tally;
import dev.nimsum.task.Workload;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a count has found so far. It passes each event on to the observers. */
final class Scorecard {
  private final CountRequest request;
  private final Environment environment;
  private final Monitor monitor;
  private final List<Observer> observers;
  private final Header header;
  private final Audit audit;
  private final Findings findings = new Findings();
  private final ExecutorStats stats = new ExecutorStats();
  private final List<String> warnings;
  private Counted counted = Counted.NOTHING;
  private Pace pace;

  Scorecard(
      CountRequest request,
      Environment environment,
      Checkpoint.Earlier earlier,
      Monitor monitor,
      List<Observer> observers) {
    this.request = request;
    this.environment = environment;
    this.monitor = monitor;
    this.observers = observers;
    header = Header.now(Kind.COUNT, request.runId());
    audit = new Audit(request.range(), ExactCount.of(request.workload().family()));
    earlier.verified().forEach(audit::resume);
    earlier.unreported().forEach(findings::add);
    warnings = new ArrayList<>(earlier.warnings());
    pace = new Pace(ZERO, request);
  }

  /** Starts the clock, with this much work left to do. */
  void begin(BigInteger work) {
    pace = new Pace(work, request);
    Integer partitions = request.partitions();
    if (partitions != null && request.work().compareTo(BigInteger.valueOf(partitions)) < 0) {
      warnings.add(
          "the range has only %d %s, so it gets fewer than %d partitions"
              .formatted(request.work(), Workload.unit(request.workload().strategy()), partitions));
    }
    if (work.signum() == 0 && audit.gaps().isEmpty()) {
      warnings.add("the ledger had the whole range, so this run tested nothing");
    }
    warnings.forEach(monitor::tell);
    BigInteger resumed = request.work().subtract(work);
    if (resumed.signum() > 0 && work.signum() > 0) {
      BigInteger percent = resumed.multiply(BigInteger.valueOf(100)).divide(request.work());
      monitor.tell(
          "resuming: the ledger has " + percent + "% of the work; progress is of the rest");
    }
  }

  void add(Tally tally) throws IOException {
    Optional<Mismatch> wrong = audit.add(tally);
    counted = counted.plus(tally.answer().counted());
    pace.add(tally);
    stats.add(tally, wrong.isEmpty());
    tally.machine().warning().ifPresent(monitor::tell);
    observers.forEach(observer -> observer.tallied(tally, wrong.isEmpty()));
    if (wrong.isPresent() && findings.add(wrong.get(), tally)) {
      for (Observer observer : observers) {
        observer.found(wrong.get());
      }
      monitor.tell("mismatch: " + wrong.get().describe());
    }
  }

  void tick(Cluster cluster) throws IOException {
    takeIncidents(cluster);
    monitor.progress(pace.update(cluster.slots()));
    for (Observer observer : observers) {
      observer.tick();
    }
  }

  private void takeIncidents(Cluster cluster) {
    if (audit.resumed().equals(request.range().size())) {
      // With nothing to do, no executor is idle.
      return;
    }
    for (Incident incident : cluster.watch().takeIncidents()) {
      stats.add(incident);
      incident.news().ifPresent(monitor::tell);
    }
  }

  double expectedSeconds(Assignment assignment) {
    return pace.expectedSeconds(assignment.range());
  }

  /** For when every task has reported. A wrong total is news only if no part explains it. */
  void checkTilingAndTotal() {
    audit.checkTiling().forEach(findings::add);
    audit.checkTotal().filter(total -> findings.count() == 0).ifPresent(findings::add);
  }

  Audit audit() {
    return audit;
  }

  Findings findings() {
    return findings;
  }

  OptionalDouble ratePerCore() {
    return pace.ratePerCore();
  }

  /** Sums up. Without a cluster Spark has not started, and without an error the count is whole. */
  CountResult result(@Nullable Cluster cluster, long partitions, @Nullable String error) {
    Timing timing =
        Timing.of(ManagementFactory.getRuntimeMXBean().getUptime() / 1e3, 0, 0, counted);
    if (cluster != null) {
      takeIncidents(cluster);
      timing = Timing.of(cluster.startupSeconds(), cluster.waitSeconds(), pace.seconds(), counted);
    }
    List<ExecutorReport> executors =
        stats.reports(
            cluster == null || (partitions == 0 && error == null)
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
        timing,
        new CountResult.Evidence(
            executors,
            findings.count(),
            findings.mismatches(),
            environment.with(cluster == null ? null : cluster.applicationId(), stats.machines())));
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
