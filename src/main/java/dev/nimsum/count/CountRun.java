package dev.nimsum.count;

import dev.nimsum.kernel.Kernels;
import dev.nimsum.result.CountResult;
import dev.nimsum.result.Environment;
import dev.nimsum.result.Mismatch;
import dev.nimsum.result.Verdict;
import dev.nimsum.run.Application;
import dev.nimsum.run.Run;
import dev.nimsum.spark.Cluster;
import dev.nimsum.spark.Daemons;
import dev.nimsum.spark.Demand;
import dev.nimsum.spark.Monitor;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.storage.Json;
import dev.nimsum.storage.Location;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A {@link CountJob} with its ledger and its stored result. */
public final class CountRun implements Run<CountResult>, Observer {
  private final CountRequest request;
  private final SparkSettings settings;
  private final @Nullable Location output;
  private final @Nullable Location ledger;
  private final Monitor monitor;
  private @Nullable Checkpoint checkpoint;
  private @Nullable Cluster cluster;
  private CountJob job;
  private boolean mayReplaceOutput;

  public CountRun(
      CountRequest request,
      SparkSettings settings,
      @Nullable Location output,
      @Nullable Location ledger,
      Monitor monitor) {
    this.request = request;
    this.settings = settings;
    this.output = output;
    this.ledger = ledger;
    this.monitor = monitor;
    job = new CountJob(request, Application.environmentOf(settings), monitor, this);
  }

  @Override
  public Optional<CountResult> preflight() throws IOException {
    if (output != null) {
      output.requireWritable();
      // A site's restart policy must not turn a mismatch into a pass.
      Optional<CountResult> earlier =
          Application.earlierAttempt(output, request.runId(), CountResult::read)
              .filter(result -> result.verdict() == Verdict.MISMATCH);
      if (earlier.isPresent()) {
        return earlier;
      }
    }
    mayReplaceOutput = true;
    if (ledger != null) {
      checkpoint = Checkpoint.open(ledger, request);
      Environment environment = Application.environmentOf(settings);
      job =
          new CountJob(
              request,
              request.task(),
              new Scorecard(
                  request, environment, checkpoint.earlier(), monitor, List.of(checkpoint, this)));
    }
    return Optional.empty();
  }

  /** Estimates what the ledger has left to do. Comes after the preflight. */
  public List<Estimate> estimates() {
    return Estimate.of(request.workload(), job.gaps());
  }

  @Override
  public Demand demand() {
    return new Demand(request.minCores(), 0, false);
  }

  @Override
  public void requireFitDriver() {
    if (settings.master().isLocal()) {
      // This JVM is the executor, so its JIT can work while Spark starts.
      Kernels kernels = Kernels.select(request.workload().kernel());
      if (request.task().warmUp()) {
        Daemons.start("warm-up", () -> kernels.warmUp(request.workload().family(), () -> {}));
      }
    }
  }

  /** Whatever is wrong with the ledger, the output must stop showing an earlier run's pass. */
  @Override
  public CountResult withoutPreflight(IOException failure) throws IOException {
    if (!mayReplaceOutput) {
      throw failure;
    }
    return unfinished(String.valueOf(failure.getMessage()));
  }

  @Override
  public CountResult unfinished(String why) {
    return job.unfinished(cluster, why);
  }

  @Override
  public CountResult work(Cluster started) throws InterruptedException, IOException {
    cluster = started;
    saveLedger();
    CountResult result = job.run(started);
    saveLedger();
    return result;
  }

  /** Stores a mismatch at once, in case this driver is killed. */
  @Override
  public void found(Mismatch mismatch) {
    try {
      store(unfinished(Application.NOT_FINISHED));
    } catch (IOException e) {
      monitor.tell(String.valueOf(e.getMessage()));
    }
  }

  private void saveLedger() throws IOException {
    if (checkpoint != null) {
      checkpoint.ledger().save();
    }
  }

  @Override
  public void store(CountResult result) throws IOException {
    if (output != null) {
      output.write(Json.write(result));
    }
  }

  @Override
  public void delivered(CountResult result) {
    if (checkpoint != null) {
      checkpoint.delivered();
    }
  }
}
