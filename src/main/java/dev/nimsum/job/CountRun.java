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
  private static final String NOT_FINISHED = "still running, or its driver was killed";

  private final SparkSettings settings;
  private final Monitor monitor;
  private final CountTask task;
  private final @Nullable Location output;
  private final @Nullable Checkpoint checkpoint;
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
    checkpoint =
        ledgerUri == null ? null : Checkpoint.open(settings.locate(ledgerUri), request.workload());
    if (output != null) {
      output.requireWritable();
    }
    job = new CountJob(request, checkpoint, monitor, task);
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
    saveLedger();
    if (output != null) {
      output.write(Json.write(job.result(timing, NOT_FINISHED)));
    }
    Cluster cluster;
    try {
      cluster = Cluster.start(settings, patience, monitor);
    } catch (UnfinishedException e) {
      return deliver(e.getMessage(), print);
    }
    // The result is stored before the context stops: YARN may kill the driver right after.
    try (cluster) {
      return deliver(count(cluster, cores), print);
    }
  }

  /** Returns why the count did not finish, or null if it did. */
  private @Nullable String count(Cluster cluster, @Nullable Integer cores)
      throws InterruptedException {
    double started = uptimeSeconds();

    try {
      try {
        if (job.hasWork()) {
          cluster.requireCores(cores != null ? cores : settings.isElastic() ? 0 : 1, monitor);
        }
      } finally {
        timing = new Timing(started, uptimeSeconds() - started);
      }
      job.run(cluster);
      return null;
    } catch (UnfinishedException | IOException e) {
      return e.getMessage();
    }
  }

  private CountResult deliver(@Nullable String error, Consumer<CountResult> print) {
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
      if (checkpoint != null) {
        checkpoint.ledger().tidyUp();
      }
    } catch (IOException e) {
      result = job.result(timing, error == null ? e.getMessage() : error);
    }
    print.accept(result);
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
