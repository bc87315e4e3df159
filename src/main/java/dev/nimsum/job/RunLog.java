package dev.nimsum.job;

import dev.nimsum.kernel.Counted;
import dev.nimsum.kernel.Strategy;
import dev.nimsum.storage.Json;
import java.io.IOException;
import java.math.BigInteger;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import org.apache.spark.scheduler.TaskInfo;
import org.jspecify.annotations.Nullable;

/** Takes down what happens in a run: for the monitor, for the ledger and for the result. */
final class RunLog {
  private static final double HOUR = 3600;

  /** No core scans faster, so an estimate from this errs on the short side. */
  private static final double BEST_RATE_PER_CORE = 1.5e11;

  private final CountRequest request;
  private final Workload workload;
  private final BigInteger totalWork;
  private final @Nullable Checkpoint checkpoint;
  private final Monitor monitor;
  private final Instant startedAt = Instant.now().truncatedTo(ChronoUnit.SECONDS);
  private final ExecutorStats stats = new ExecutorStats();
  private final Findings findings = new Findings();
  private final Set<String> warnings = new LinkedHashSet<>();
  private Counted counted = Counted.NOTHING;
  private long beganNanos;
  private double seconds;
  private boolean ended;
  private boolean suggestedPrune;

  RunLog(
      CountRequest request,
      BigInteger totalWork,
      @Nullable Checkpoint checkpoint,
      Monitor monitor) {
    this.request = request;
    this.workload = request.workload();
    this.totalWork = totalWork;
    this.checkpoint = checkpoint;
    this.monitor = monitor;
    if (checkpoint != null) {
      checkpoint.warnings().forEach(this::warn);
      checkpoint.unreported().forEach(this::found);
    }
    Integer partitions = request.partitions();
    if (partitions != null && request.work().compareTo(BigInteger.valueOf(partitions)) < 0) {
      warn(
          "the range has only %d %s, so it gets fewer than %d partitions"
              .formatted(request.work(), Workload.unit(workload.strategy()), partitions));
    }
  }

  void begin() {
    beganNanos = System.nanoTime();
    BigInteger resumed = request.work().subtract(totalWork);
    if (resumed.signum() > 0) {
      BigInteger percent = resumed.multiply(BigInteger.valueOf(100)).divide(request.work());
      monitor.tell(
          "resuming: the ledger has " + percent + "% of the work; progress is of the rest");
    }
  }

  /** Stops the clock: every task has reported. */
  void end() {
    ended = true;
  }

  void tallied(Tally tally, Optional<Mismatch> mismatch) throws IOException {
    stats.add(tally, workload.measure().work(tally.range()));
    counted = counted.plus(tally.answer().counted());
    monitor.tallied(tally);
    if (tally.machine().fallbackReason() != null) {
      warn(
          "using the slower plain-Java kernel: "
              + tally.machine().fallbackReason()
              + (tally.machine().executor().equals("driver")
                  ? " (spark-submit: --driver-java-options)"
                  : " (spark.executor.extraJavaOptions)"));
    }
    if (mismatch.isEmpty()) {
      if (checkpoint != null) {
        checkpoint.ledger().record(tally.range());
      }
    } else if (findings.add(mismatch.get(), tally)) {
      if (checkpoint != null && request.fault() == null) {
        checkpoint.note(mismatch.get());
      }
      monitor.tell("mismatch: " + mismatch.get().describe());
    }
  }

  /** Takes down a mismatch that no task of this run can be blamed for. */
  void found(Mismatch mismatch) {
    findings.add(mismatch, null);
  }

  /** Does what is due every moment, and throws if the run cannot or should not go on. */
  void tick(Cluster cluster) throws IOException, UnfinishedException {
    for (TaskInfo failed : cluster.watch().takeFailedAttempts()) {
      stats.addFailedAttempt(failed.executorId(), failed.host());
    }
    if (checkpoint != null) {
      checkpoint.ledger().saveIfDue();
    }
    if (!ended) {
      seconds = (System.nanoTime() - beganNanos) / 1e9;
      suggestPrune(cluster.slots());
      String unit = Workload.unit(workload.strategy());
      monitor.progress(new Monitor.Progress(stats.work(), totalWork.doubleValue(), seconds, unit));
    }
    monitor.throwIfStopRequested();
    cluster.requireAlive();
  }

  private void suggestPrune(int slots) {
    if (suggestedPrune || slots == 0) {
      return;
    }
    // The first tasks' rate is too low to go by.
    double rate = seconds > 3 ? ratePerCore().orElse(BEST_RATE_PER_CORE) : BEST_RATE_PER_CORE;
    boolean couldPrune = workload.strategy() == Strategy.SCAN && workload.family().isClassic();
    if (couldPrune && totalWork.doubleValue() / (rate * slots) > HOUR) {
      suggestedPrune = true;
      monitor.tell(
          "this scan will take over an hour on these %d cores; --strategy prune is far quicker"
              .formatted(slots));
    }
  }

  private void warn(String warning) {
    if (warnings.add(warning)) {
      monitor.tell(warning);
    }
  }

  OptionalDouble ratePerCore() {
    return stats.ratePerCore();
  }

  Findings findings() {
    return findings;
  }

  CountResult result(Audit audit, long partitions, Timing timing, @Nullable String error) {
    return new CountResult(
        Json.SCHEMA,
        request.runId(),
        startedAt.toString(),
        Verdict.of(findings.count() > 0, ended && error == null),
        error,
        request.fault() == null ? null : request.fault().toString(),
        workload.family().multipliers(),
        request.range().from(),
        request.range().to(),
        audit.count(),
        audit.expected(),
        workload.strategy(),
        partitions,
        counted.tested(),
        audit.resumed(),
        timing.startupSeconds(),
        timing.waitSeconds(),
        seconds,
        perSecond(counted.tested()),
        perSecond(counted.matches()),
        stats.reports(findings),
        findings.count(),
        findings.mismatches(),
        List.copyOf(warnings));
  }

  private double perSecond(BigInteger amount) {
    return seconds > 0 ? amount.doubleValue() / seconds : 0;
  }
}
