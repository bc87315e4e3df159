package dev.nimsum.check;

import dev.nimsum.audit.Audit;
import dev.nimsum.audit.Findings;
import dev.nimsum.exact.ExactCount;
import dev.nimsum.executor.Executor;
import dev.nimsum.executor.Incident;
import dev.nimsum.range.Family;
import dev.nimsum.result.Machine;
import dev.nimsum.result.Mismatch;
import dev.nimsum.spark.Cluster;
import dev.nimsum.spark.Monitor;
import dev.nimsum.task.BurnTask;
import dev.nimsum.task.Tally;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** What a check has seen so far, host by host. */
final class CheckLog {
  private final Duration duration;
  private final Monitor monitor;
  private final Audit scans = new Audit(Stints.SCANNED, ExactCount.of(Family.CLASSIC));
  private final Audit prunes = new Audit(Stints.PRUNED, ExactCount.of(Family.CLASSIC));
  private final Findings findings = new Findings();
  private final Map<String, HostLog> hosts = new TreeMap<>();
  private double seconds;
  private double work;

  CheckLog(Duration duration, Monitor monitor) {
    this.duration = duration;
    this.monitor = monitor;
  }

  /** Audits a lap, and tells whether to run it again. */
  boolean add(BurnTask.Lap lap, double now) {
    if (lap.rerun()) {
      lap.tallies()
          .forEach(again -> findings.addRerun(again, scans.checkAnswer(again).isPresent()));
      return false;
    }
    work += lap.work();
    logOf(lap.scan().machine().host()).time(lap, now);
    boolean wrongScan = audit(scans, lap.scan());
    return audit(prunes, lap.prune()) || wrongScan;
  }

  private boolean audit(Audit audit, Tally tally) {
    Optional<Mismatch> wrong = audit.add(tally);
    logOf(tally.machine().host()).add(tally, wrong.isEmpty());
    boolean kept = wrong.isPresent() && findings.add(wrong.get(), tally);
    if (kept) {
      monitor.tell("mismatch: " + wrong.get().describe());
    }
    return kept;
  }

  /** Moves the burn-in's clock on. */
  void tick(Cluster cluster, double now) {
    seconds = now;
    takeIncidents(cluster);
    double share = Math.min(1, now / (double) duration.toSeconds());
    monitor.progress(new Monitor.Progress(work, work / share, now, "numbers", cluster.slots()));
  }

  void takeIncidents(Cluster cluster) {
    for (Incident incident : cluster.watch().takeIncidents()) {
      logOf(incident.executor().host()).add(incident, seconds);
      incident.news().ifPresent(monitor::tell);
    }
  }

  /** Notes the executors that were launched before the burn-in, and have still not registered. */
  void noteAbsent(List<Executor> launched) {
    launched.forEach(
        executor -> logOf(executor.host()).add(new Incident(executor, Incident.Type.CAME, ""), 0));
  }

  private HostLog logOf(String host) {
    return hosts.computeIfAbsent(host, name -> new HostLog(name, duration));
  }

  double seconds() {
    return seconds;
  }

  Findings findings() {
    return findings;
  }

  List<Machine> machines() {
    return hosts.values().stream().map(HostLog::machine).filter(Objects::nonNull).toList();
  }

  List<HostReport> reports(double idleIfCameBy) {
    return hosts.values().stream().map(host -> host.report(idleIfCameBy)).toList();
  }
}
