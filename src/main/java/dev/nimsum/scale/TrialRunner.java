package dev.nimsum.scale;

import static java.util.Objects.requireNonNullElse;

import dev.nimsum.base.Timer;
import dev.nimsum.count.CountJob;
import dev.nimsum.count.CountRequest;
import dev.nimsum.count.CountResult;
import dev.nimsum.count.ExecutorReport;
import dev.nimsum.count.Fault;
import dev.nimsum.count.PartitionResult;
import dev.nimsum.count.Problem;
import dev.nimsum.count.Timing;
import dev.nimsum.range.Range;
import dev.nimsum.spark.Cluster;
import dev.nimsum.spark.Environment;
import dev.nimsum.spark.Machine;
import dev.nimsum.spark.Monitor;
import dev.nimsum.stats.Interval;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs trials on a cluster. Spark has no cap on a job's cores, so N cores means N partitions. */
final class TrialRunner implements Monitor {
  private final String runId;
  private final SweepRequest request;
  private final Environment earlier;
  private final Cluster cluster;
  private final Monitor user;

  private final Set<Machine> machines = new LinkedHashSet<>();
  private final List<Trial.Span> spans = new ArrayList<>();
  private final Consumer<Trial> onMismatch;
  private int mostSlots;
  private int changesBefore;

  /** {@code onMismatch} gets a trial that is not over yet, in case this driver is killed. */
  TrialRunner(
      String runId,
      SweepRequest request,
      Environment earlier,
      Cluster cluster,
      Monitor user,
      Consumer<Trial> onMismatch) {
    this.onMismatch = onMismatch;
    this.runId = runId;
    this.request = request;
    this.earlier = earlier;
    this.cluster = cluster;
    this.user = user;
  }

  Trial run(int order, Planner.Slot slot, Range range, @Nullable Interval forecast)
      throws InterruptedException {
    int partitions = requireNonNullElse(slot.setting().partitions(), slot.setting().cores());
    Fault drill = order == 1 && slot.repeat() > 0 ? request.drill() : null;
    String id = runId + ", trial " + order + "." + slot.repeat();
    CountRequest count = new CountRequest(id, range, request.search(), partitions, 0, drill, null);
    changesBefore = cluster.watch().changes();
    spans.clear();
    mostSlots = 0;
    Timer timer = cluster.clock().start();
    Function<CountResult, Trial> trialOf = result -> trial(order, slot, result, forecast);
    return trialOf.apply(
        new CountJob(count, cluster.settings(), this)
            .onPartition(result -> add(result, timer.seconds()))
            .onMismatch(soFar -> onMismatch.accept(trialOf.apply(soFar)))
            .run(cluster));
  }

  private Trial trial(
      int order, Planner.Slot slot, CountResult result, @Nullable Interval forecast) {
    // A trial on few cores leaves the other executors idle on purpose.
    List<ExecutorReport> executors =
        result.details().executors().stream()
            .filter(one -> !one.flags().contains(Problem.IDLE))
            .toList();
    return new Trial(
        order,
        slot.repeat(),
        slot.setting(),
        result.question().to(),
        result.verdict(),
        result.status().error(),
        result.totals().count(),
        result.timing().computeSeconds(),
        // Answers that the driver handles together seem to overlap, so the slots set a limit.
        Math.min(Trial.concurrencyOf(spans), mostSlots),
        caveats(executors, result.timing()),
        executors,
        result.details().mismatches(),
        slot.setting().partitions() == null ? List.copyOf(spans) : List.of(),
        forecast);
  }

  private List<Caveat> caveats(List<ExecutorReport> executors, Timing timing) {
    List<Caveat> caveats = new ArrayList<>();
    if (timing.pausedSeconds() > 0) {
      caveats.add(Caveat.DRIVER_PAUSED);
    }
    if (cluster.watch().changes() != changesBefore) {
      caveats.add(Caveat.EXECUTORS_CHANGED);
    }
    List<Problem> flags = executors.stream().flatMap(one -> one.flags().stream()).toList();
    boolean failed = executors.stream().anyMatch(one -> one.failedAttempts() > 0);
    if (failed || flags.contains(Problem.STUCK) || flags.contains(Problem.LOST)) {
      caveats.add(Caveat.RETRIES);
    }
    if (flags.contains(Problem.FALLBACK)) {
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

  private void add(PartitionResult result, double end) {
    Machine machine = result.machine();

    spans.add(
        new Trial.Span(machine.host(), machine.executor(), end - result.cost().seconds(), end));
    machines.add(machine);
    mostSlots = Math.max(mostSlots, cluster.usableSlots());
  }

  @Override
  public void tell(String message) {
    user.tell(message);
  }

  @Override
  public boolean stopRequested() {
    return user.stopRequested();
  }
}
