package dev.nimsum.job;

import dev.nimsum.kernel.Kernels;
import dev.nimsum.storage.Json;
import dev.nimsum.storage.Location;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A {@link CountJob} as an application: its own Spark context, its ledger, its stored result. */
public final class CountRun {

  private final SparkSettings settings;
  private final Monitor monitor;
  private final CountTask task;
  private final @Nullable Location output;
  private @Nullable Checkpoint checkpoint;
  private @Nullable IOException ledgerFailure;
  private final CountJob job;
  private Timing timing = Timing.NONE;

  /** Checks all that can be checked without Spark, and changes no file. */
  public CountRun(
      CountRequest request,
      SparkSettings settings,
      @Nullable String outputUri,
      @Nullable String ledgerUri,
      Monitor monitor)
      throws IOException {
    this.settings = settings;
    this.monitor = monitor;
    task = CountTask.of(request);
    output = outputUri == null ? null : settings.locate(outputUri);
    try {
      if (ledgerUri != null) {
        checkpoint = Checkpoint.open(settings.locate(ledgerUri), request.workload());
      }
    } catch (IOException e) {
      // Not thrown yet: the output must first stop showing an earlier run's pass.
      ledgerFailure = e;
    }
    if (output != null) {
      output.requireWritable();
    }
    job = new CountJob(request, checkpoint, monitor, task);
  }

  /** Throws if the ledger could not be read. */
  public void requireLedger() throws IOException {
    if (ledgerFailure != null) {
      throw ledgerFailure;
    }
  }

  /**
   * Runs, stores the result, and hands it to {@code print}.
   *
   * @param cores how many cores to wait for, or null to start with the first
   */
  public CountResult run(@Nullable Integer cores, Duration patience, Consumer<CountResult> print)
      throws IOException, InterruptedException {
    if (settings.isLocal()) {
      // This JVM is the executor, so its JIT can work while Spark starts.
      Kernels kernels = Kernels.select(task.workload().kernel());
      if (task.warmUp()) {
        Dispatcher.daemon(() -> kernels.warmUp(task.workload().family(), () -> {})).start();
      }
    }
    // From here on, whatever happens, an earlier run's result cannot pass for this one's.
    if (output != null) {
      output.write(Json.write(job.result(timing, Application.NOT_FINISHED)));
    }
    try {
      requireLedger();
      saveLedger();
    } catch (IOException e) {
      return deliver(e.getMessage(), print);
    }
    return new Application(settings, patience, monitor)
        .run(cluster -> count(cluster, cores), error -> deliver(error, print));
  }

  private void count(Cluster cluster, @Nullable Integer cores)
      throws UnfinishedException, InterruptedException, IOException {
    double started = uptimeSeconds();
    try {
      if (job.hasWork()) {
        cluster.requireCores(cores != null ? cores : settings.isElastic() ? 0 : 1, monitor);
      }
    } finally {
      timing = new Timing(started, uptimeSeconds() - started);
    }
    job.run(cluster);
  }

  private CountResult deliver(@Nullable String error, Consumer<CountResult> print) {
    if (timing.equals(Timing.NONE)) {
      timing = new Timing(uptimeSeconds(), 0);
    }
    try {
      saveLedger();
    } catch (IOException e) {
      error = error == null ? e.getMessage() : error;
    }
    CountResult result = job.result(timing, error);
    try {
      if (output != null) {
        output.write(Json.write(result));
      }
    } catch (IOException e) {
      result = job.result(timing, error == null ? e.getMessage() : error);
      print.accept(result);
      return result;
    }
    print.accept(result);
    // Only now has someone seen the noted mismatches; in a drill they would be taken for the
    // drill's.
    if (checkpoint != null && result.drill() == null) {
      checkpoint.ledger().tidyUp();
    }
    return result;
  }

  private void saveLedger() throws IOException {
    if (checkpoint != null) {
      checkpoint.ledger().save();
    }
  }

  private static double uptimeSeconds() {
    return ManagementFactory.getRuntimeMXBean().getUptime() / 1e3;
  }
}
