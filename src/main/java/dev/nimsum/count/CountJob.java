package dev.nimsum.count;

import dev.nimsum.base.Daemons;
import dev.nimsum.kernel.Kernels;
import dev.nimsum.spark.Cluster;
import dev.nimsum.spark.Demand;
import dev.nimsum.spark.Dispatcher;
import dev.nimsum.spark.Environment;
import dev.nimsum.spark.Job;
import dev.nimsum.spark.Monitor;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.spark.UnfinishedException;
import dev.nimsum.store.Result;
import dev.nimsum.store.Verdict;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The job: split the range, filter on the executors, reduce the counts, compare with the formula.
 */
public final class CountJob implements Job<CountResult> {
  private final CountRequest request;
  private final SparkSettings settings;
  private final Monitor monitor;
  private final Scorecard score;
  private @Nullable CountLedger ledger;
  private Consumer<Tally> onTally = tally -> {};
  private Consumer<CountResult> onMismatch = soFar -> {};

  public CountJob(CountRequest request, SparkSettings settings, Monitor monitor) {
    this.request = request;
    this.settings = settings;
    this.monitor = monitor;
    score = new Scorecard(request, Environment.of(settings), monitor);
  }

  @Override
  public CountResult run(Cluster cluster) throws InterruptedException {
    score.runsOn(cluster);
    try (Dispatcher dispatcher = new Dispatcher(cluster)) {
      Splitter splitter = new Splitter(request, score.audit.gaps());
      begin(cluster, splitter);
      while (splitter.hasNext() || dispatcher.pending() > 0) {
        // Split: just enough partitions to keep every core fed.
        List<CountTask> tasks =
            splitter.nextBatch(dispatcher.pending(), cluster.usableSlots(), score.ratePerCore());
        for (CountTask task : tasks) {
          // Filter: an executor counts the n for which (n & (n << 1)) == 0.
          dispatcher.submit(
              task, () -> score.expectedSeconds(task), tallies -> tallies.forEach(this::reduce));
        }
        if (!tasks.isEmpty()) {
          dispatcher.describeAs(request.describe(tasks));
          score.partitions = splitter.partitions();
        }
        dispatcher.poll();
        score.update();
        if (ledger != null) {
          ledger.saveIfDue(cluster.clock());
        }
      }
      // Compare: the partitions must tile the range, and add up to the closed form, F(k + 2).
      score.audit.checkTiling().forEach(score.findings::add);
      score
          .audit
          .checkTotal()
          .filter(total -> score.findings.count() == 0)
          .ifPresent(score.findings::add);
      runWrongTasksAgain(cluster, dispatcher);
      return finish(null);
    } catch (UnfinishedException | IOException | UncheckedIOException e) {
      return finish(String.valueOf(e.getMessage()));
    }
  }

  /** Reduce: adds a partition's count to the total, and holds it against its own exact count. */
  private void reduce(Tally tally) {
    Optional<Mismatch> wrong = score.audit.add(tally);
    score.add(tally, wrong.isEmpty());
    onTally.accept(tally);
    if (wrong.isEmpty()) {
      if (ledger != null) {
        ledger.record(tally.range());
      }
    } else if (score.findings.add(wrong.get(), tally)) {
      keep(wrong.get());
    }
  }

  private void begin(Cluster cluster, Splitter splitter)
      throws UnfinishedException, InterruptedException, IOException {
    if (ledger != null) {
      ledger.saveIfDue(cluster.clock());
    }
    if (splitter.hasNext()) {
      cluster.requireCores(request.minCores());
      cluster.awaitLaunches();
    }
    score.begin(splitter.remainingWork());
  }

  /** Stores a mismatch at once, in case this driver is killed. */
  private void keep(Mismatch mismatch) {
    try {
      if (ledger != null) {
        ledger.note(mismatch);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
    onMismatch.accept(unfinished(Result.NOT_FINISHED));
    monitor.tell("mismatch: " + mismatch.describe());
  }

  /** Tells a one-off from a repeatable fault. The verdict stays, whatever they show. */
  private void runWrongTasksAgain(Cluster cluster, Dispatcher dispatcher)
      throws UnfinishedException, InterruptedException {
    Consumer<List<Tally>> check =
        again ->
            again.forEach(
                one -> score.findings.addRerun(one, score.audit.checkAnswer(one).isPresent()));
    for (Tally wrong : score.findings.worthRerunning()) {
      CountTask task = request.task(List.of(new Assignment(wrong.range(), wrong.probe(), false)));
      cluster
          .watch()
          .find(wrong.machine().executor())
          .ifPresentOrElse(
              executor -> dispatcher.submitTo(executor, task, score.expectedSeconds(task), check),
              () -> dispatcher.submit(task, () -> score.expectedSeconds(task), check));
    }
    while (dispatcher.pending() > 0) {
      dispatcher.poll();
    }
  }

  private CountResult finish(@Nullable String error) {
    try {
      if (ledger != null) {
        ledger.save();
      }
      return score.result(error);
    } catch (IOException e) {
      return score.result(String.valueOf(e.getMessage()));
    }
  }

  @Override
  public CountResult unfinished(String why) {
    return score.result(why);
  }

  @Override
  public Optional<CountResult> prepare(Optional<CountResult> stored, boolean onDriver)
      throws IOException {
    // A site's restart policy must not turn a mismatch into a pass.
    Optional<CountResult> stands =
        stored.filter(
            one -> one.runId().equals(request.runId()) && one.verdict() == Verdict.MISMATCH);
    if (stands.isEmpty() && request.ledger() != null) {
      ledger = new CountLedger(request.ledger(), request);
      ledger.resume(request.range(), score);
    }
    if (onDriver && settings.master().isLocal()) {
      // This JVM is the executor, so its JIT can work while Spark starts.
      Kernels kernels = Kernels.select(request.search().kernel());
      if (request.isWorthWarmingUp()) {
        Daemons.start("warm-up", () -> kernels.warmUp(request.search().family(), () -> {}));
      }
    }
    return stands;
  }

  @Override
  public Demand demand() {
    return new Demand(request.minCores(), 0, false);
  }

  /** Estimates what the ledger has left to do. */
  public List<Estimate> estimates() {
    return Estimate.of(request.search(), score.audit.gaps());
  }

  public CountJob onTally(Consumer<Tally> listener) {
    onTally = listener;
    return this;
  }

  /** Hands over the result so far whenever it gains a mismatch. */
  public CountJob onMismatch(Consumer<CountResult> listener) {
    onMismatch = listener;
    return this;
  }

  /**
   * Lets the ledger forget its mismatches. For when a result with them has been stored and shown.
   */
  public void forgetNotes() {
    if (ledger != null) {
      ledger.forgetNotes();
    }
  }
}
