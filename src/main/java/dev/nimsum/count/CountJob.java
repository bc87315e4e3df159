package dev.nimsum.count;

import dev.nimsum.base.Clock;
import dev.nimsum.base.Daemons;
import dev.nimsum.exact.ExactCount;
import dev.nimsum.kernel.Kernels;
import dev.nimsum.spark.Cluster;
import dev.nimsum.spark.Demand;
import dev.nimsum.spark.Dispatcher;
import dev.nimsum.spark.Environment;
import dev.nimsum.spark.Executor;
import dev.nimsum.spark.Job;
import dev.nimsum.spark.Monitor;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.spark.UnfinishedException;
import dev.nimsum.store.ResultStore;
import dev.nimsum.store.Verdict;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The job: split the range, filter on the executors, reduce the counts, compare with the formula.
 * {@link #run} shows all four steps.
 */
public final class CountJob implements Job<CountResult> {
  private static final double LEAST_SECONDS_BETWEEN_SAVES = 3;
  private static final String STANDS =
      "this run has found a wrong count, so no later attempt of it counts on";

  private final CountRequest request;
  private final SparkSettings settings;
  private final Monitor monitor;
  private final Audit audit;
  private final CountRecorder recorder;
  private Consumer<PartitionResult> onPartition = result -> {};
  private Consumer<CountResult> onMismatch = soFar -> {};
  private @Nullable ResultStore<CountResult> output;
  private @Nullable CountLedger ledger;

  public CountJob(CountRequest request, SparkSettings settings, Monitor monitor) {
    this.request = request;
    this.settings = settings;
    this.monitor = monitor;
    audit = new Audit(request.range(), ExactCount.of(request.search().family()));
    recorder = new CountRecorder(request, audit, Environment.of(settings), monitor);
  }

  public CountJob onPartition(Consumer<PartitionResult> listener) {
    onPartition = listener;
    return this;
  }

  /** Hands over the result so far whenever it gains a mismatch. */
  public CountJob onMismatch(Consumer<CountResult> listener) {
    onMismatch = listener;
    return this;
  }

  /** Keeps the result so far in a store: as often as the ledger, and at once after a mismatch. */
  CountJob storingIn(ResultStore<CountResult> store) {
    output = store;
    return onMismatch(store::saveSoFar);
  }

  @Override
  public Optional<CountResult> prepare(Optional<CountResult> stored, boolean onDriver)
      throws IOException {
    // A site's restart policy must not turn a mismatch into a pass.
    if (stored.isPresent()
        && stored.get().runId().equals(request.runId())
        && stored.get().verdict() == Verdict.MISMATCH) {
      return stored.map(earlier -> earlier.error() == null ? earlier : earlier.stoppedBy(STANDS));
    }
    if (request.ledger() != null) {
      ledger = new CountLedger(request.ledger(), request, recorder, audit);
      if (ledger.mismatches().hasOneOfThisRun()) {
        return Optional.of(unfinished(STANDS));
      }
    }
    if (onDriver && settings.master().isLocal()) {
      // This JVM is the executor, so its JIT can work while Spark starts.
      Search search = request.search();
      Kernels.require(search.kernel());
      if (request.isWorthWarmingUp()) {
        Daemons.start(
            "warm-up", () -> Kernels.select(search.kernel()).warmUp(search.family(), () -> {}));
      }
    }
    return Optional.empty();
  }

  /** Estimates what the ledger has left to do. */
  public List<Estimate> estimates() {
    return Estimate.of(request.search(), audit.gaps());
  }

  @Override
  public Demand demand() {
    return new Demand(request.minCores(), 0, false);
  }

  @Override
  public CountResult run(Cluster cluster) throws InterruptedException {
    recorder.runsOn(cluster);
    try (Dispatcher dispatcher = new Dispatcher(cluster)) {
      Splitter splitter =
          new Splitter(request, audit.gaps(), new JobSize(cluster.settings().growsAfter()));
      begin(cluster, splitter);
      while (splitter.hasNext() || dispatcher.pending() > 0) {
        // 1. Split: cut the next minutes of work off the range, a partition for each task.
        List<CountTask> tasks =
            splitter.nextJob(dispatcher.pending(), cluster.usableSlots(), recorder.pace());

        // 2. Filter: Spark runs each CountTask, whose kernel tests every n of its partition.
        if (!tasks.isEmpty()) {
          dispatcher.describeAs(recorder.addJob(tasks));
          dispatcher.submit(tasks, recorder::expectedSeconds, this::reduce);
        }

        // 3. Reduce: each answer that has arrived is handed to reduce, below.
        dispatcher.poll();
        recorder.showProgress();
        saveIfDue(cluster.clock());
      }

      // 4. Compare: the total must be the Fibonacci number F(k + 2).
      compareWithFormula();
      runWrongTasksAgain(cluster, dispatcher);
      return finish(null);
    } catch (UnfinishedException | IOException e) {
      return finish(String.valueOf(e.getMessage()));
    }
  }

  private void begin(Cluster cluster, Splitter splitter)
      throws UnfinishedException, InterruptedException {
    if (output != null) {
      // It now has the application's id.
      output.saveSoFar(soFar());
    }
    if (splitter.hasNext()) {
      cluster.requireCores(request.minCores());
      cluster.awaitLaunches();
    }
    recorder.begin(splitter.remainingWork());
  }

  /** The saves go on beside the count. A large ledger or a slow store is saved less often. */
  private void saveIfDue(Clock clock) throws IOException {
    if (ledger != null) {
      ledger.saveIfDue(clock, LEAST_SECONDS_BETWEEN_SAVES);
    }
    if (output != null && output.isDue(clock, LEAST_SECONDS_BETWEEN_SAVES)) {
      output.saveSoFar(soFar());
    }
  }

  /** Adds each partition's count to the total. The audit also holds it against its exact count. */
  private void reduce(TaskResult results) {
    for (PartitionResult result : results.all()) {
      Optional<Mismatch> wrong = audit.add(result);
      recorder.addPartition(result, wrong.isEmpty());
      onPartition.accept(result);
      if (wrong.isEmpty() && ledger != null) {
        ledger.record(result.range());
      } else if (wrong.isPresent() && recorder.addMismatch(wrong.get(), result)) {
        storeAtOnce(wrong.get());
      }
    }
  }

  /** This driver may be killed at any moment, and the mismatch must outlive it. */
  private void storeAtOnce(Mismatch mismatch) {
    if (ledger != null) {
      ledger.mismatches().keep(mismatch);
    }
    onMismatch.accept(soFar());
    monitor.tell("mismatch: " + mismatch.describe());
  }

  private void compareWithFormula() {
    List<Mismatch> wrong = audit.checkTiling();
    // A wrong total is no news once a wrong partition explains it.
    if (wrong.isEmpty() && !recorder.hasMismatch()) {
      wrong = audit.checkTotal().stream().toList();
    }
    wrong.forEach(recorder::addMismatch);
    wrong.stream().findFirst().ifPresent(this::storeAtOnce);
  }

  /** Tells a one-off from a repeatable fault. The verdict stays, whatever the reruns show. */
  private void runWrongTasksAgain(Cluster cluster, Dispatcher dispatcher)
      throws UnfinishedException, InterruptedException {
    dispatcher.describeAs(
        "%s: a wrong partition again (nimsum run %s)"
            .formatted(request.describe(), request.runId()));
    Consumer<TaskResult> onAnswer = again -> again.all().forEach(recorder::addRerun);
    for (PartitionResult wrong : recorder.worthRerunning()) {
      CountTask task =
          request.task(List.of(new CountPartition(wrong.range(), wrong.probe(), false)));
      Optional<Executor> same = cluster.watch().find(wrong.machine().executor());
      if (same.isPresent()) {
        dispatcher.submitTo(same.get(), task, recorder.expectedSeconds(task), onAnswer);
      } else {
        dispatcher.submit(List.of(task), recorder::expectedSeconds, onAnswer);
      }
    }
    while (dispatcher.pending() > 0) {
      dispatcher.poll();
    }
  }

  private CountResult finish(@Nullable String error) {
    try {
      if (ledger != null) {
        ledger.finish();
      }
      return recorder.result(error);
    } catch (IOException e) {
      return recorder.result(String.valueOf(e.getMessage()));
    }
  }

  @Override
  public CountResult unfinished(String why) {
    return recorder.result(why);
  }

  @Override
  public CountResult soFar() {
    return recorder.soFar();
  }

  @Override
  public void delivered() {
    if (ledger != null) {
      ledger.mismatches().writeReceipts();
    }
  }
}
