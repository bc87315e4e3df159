package dev.nimsum.scaling;

import dev.nimsum.job.Cluster;
import dev.nimsum.job.CountJob;
import dev.nimsum.job.CountRequest;
import dev.nimsum.job.CountResult;
import dev.nimsum.job.ExecutorReport;
import dev.nimsum.job.Fault;
import dev.nimsum.job.Machine;
import dev.nimsum.job.Monitor;
import dev.nimsum.job.Tally;
import dev.nimsum.job.Timing;
import dev.nimsum.job.UnfinishedException;
import dev.nimsum.range.Range;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** Runs trials on a cluster. Spark has no cap on a job's cores, so N cores means N partitions. */
final class TrialRunner implements Monitor {
  private final SweepRequest request;
  private final Environment earlier;
  private final Cluster cluster;
  private final Monitor user;
  private final Set<String> told = new HashSet<>();
  private final Set<Machine> machines = new LinkedHashSet<>();
  private final List<Trial.Span> spans = new ArrayList<>();
  private long beganNanos;

  TrialRunner(SweepRequest request, Environment earlier, Cluster cluster, Monitor user) {
    this.request = request;
    this.earlier = earlier;
    this.cluster = cluster;
    this.user = user;
  }

  Trial run(int order, Planner.Slot slot, Range range) throws InterruptedException {
    int cores = slot.setting().cores();
    Fault drill = order == 1 && slot.repeat() > 0 ? request.drill() : null;
    CountJob job =
        new CountJob(
            new CountRequest(UUID.randomUUID().toString(), range, request.workload(), cores, drill),
            this);
    int changesBefore = cluster.watch().changes();
    spans.clear();
    beganNanos = System.nanoTime();
    String error = null;
    try {
      job.run(cluster);
    } catch (UnfinishedException | IOException e) {
      error = e.getMessage();
    }
    CountResult result = job.result(Timing.NONE, error);
    return new Trial(
        order,
        slot.repeat(),
        slot.setting(),
        range.to(),
        result.verdict(),
        error,
        result.count(),
        result.computeSeconds(),
        Trial.concurrencyOf(spans),
        caveats(result, cluster.watch().changes() != changesBefore),
        result.executors(),
        result.mismatches(),
        List.copyOf(spans));
  }

  private List<Caveat> caveats(CountResult result, boolean executorsChanged) {
    List<Caveat> caveats = new ArrayList<>();
    if (executorsChanged) {
      caveats.add(Caveat.EXECUTORS_CHANGED);
    }
    if (result.executors().stream().anyMatch(executor -> executor.failedAttempts() > 0)) {
      caveats.add(Caveat.RETRIES);
    }
    if (result.executors().stream()
        .anyMatch(e -> e.flags().contains(ExecutorReport.Flag.FALLBACK))) {
      caveats.add(Caveat.FALLBACK);
    }
    if (machines.stream().anyMatch(earlier::isNewKind)) {
      caveats.add(Caveat.OTHER_MACHINES);
    }
    return caveats;
  }

  /** Returns every machine that has answered. */
  Set<Machine> machines() {
    return machines;
  }

  @Override
  public void tallied(Tally tally) {
    Machine machine = tally.machine();
    double end = (System.nanoTime() - beganNanos) / 1e9;
    spans.add(
        new Trial.Span(machine.host(), machine.executor(), end - tally.cost().seconds(), end));
    machines.add(machine);
  }

  @Override
  public void tell(String message) {
    if (told.add(message)) {
      user.tell(message);
    }
  }

  @Override
  public boolean stopRequested() {
    return user.stopRequested();
  }
}
