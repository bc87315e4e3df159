package dev.nimsum.command;

import dev.nimsum.base.ExitCode;
import dev.nimsum.base.Figures;
import dev.nimsum.base.UsageException;
import dev.nimsum.spark.Cluster;
import dev.nimsum.spark.Job;
import dev.nimsum.spark.LiveSpark;
import dev.nimsum.spark.Spark;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.spark.UnfinishedException;
import dev.nimsum.store.Result;
import dev.nimsum.store.ResultStore;
import dev.nimsum.submit.SubmitterLock;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/**
 * Takes a job from start to end: claims the output, starts Spark, runs the job, and delivers its
 * result.
 *
 * @param show prints a result
 */
record Launch<R extends Result>(
    SparkCommand command,
    SparkSettings settings,
    Job<R> job,
    ResultStore<R> store,
    Consumer<R> show) {
  /** Spark's own logging, so that the lines go wherever the site sends Spark's. */
  private static final Logger LOG = LogManager.getLogger("nimsum");

  private static final int LONGEST_HEADLINE = 500;

  /** A slow machine may need this long to start Spark, however little the user wants to wait. */
  private static final Duration LEAST_START_UP = Duration.ofSeconds(30);

  /** Returns the exit code. */
  int run() throws IOException, InterruptedException {
    command.terminal().alsoTo(LOG::info);
    Optional<R> stored = store.claim(command.runId());
    Spark borrowed = command.program.borrowed();
    if (borrowed == null) {
      Signals.trap();
      Optional.ofNullable(settings.get(SubmitterLock.SETTING))
          .ifPresent(folder -> SubmitterLock.follow(Path.of(folder), Signals::raise));
    }
    Optional<R> stands;
    try {
      stands = job.prepare(stored, true);
    } catch (IOException e) {
      return deliver(job.unfinished(String.valueOf(e.getMessage()))).code();
    }
    if (stands.isPresent()) {
      return deliverEarlier(stands.get());
    }
    // From here on, whatever happens, an earlier run's result cannot pass for this one's.
    store.saveSoFar(job.soFar());
    store.await();
    command.storeWait().runHasBegun();
    return borrowed == null ? startSparkAndRun() : runOn(borrowed, true);
  }

  /**
   * Finds, before a submission, what would stop its driver, and changes no file. Returns the code
   * of a result that stands, or 0 if there is work to submit.
   */
  int preflight() throws IOException {
    Optional<R> stored = store.open(command.runId());
    Optional<R> stands = job.prepare(stored, false);
    if (stands.isPresent() && stands.get().exitCode() == ExitCode.OK) {
      throw new UsageException(store + " holds this run, finished; choose another --output");
    }
    // That earlier result would pass for this run's.
    if (stands.isEmpty() && stored.isPresent() && stored.get().runId().equals(command.runId())) {
      throw new UsageException(
          store + " already holds a run with the id " + command.runId() + "; give a new --run-id");
    }
    stands.ifPresent(show);
    return stands.map(Result::exitCode).orElse(ExitCode.OK);
  }

  private int deliverEarlier(R earlier) {
    if (earlier.exitCode() == ExitCode.OK
        && command.wasGiven("--run-id")
        && !earlier.runId().equals(command.runId())) {
      throw new UsageException(
          "%s holds run %s, not %s; to measure again, choose another --output"
              .formatted(store, earlier.runId(), command.runId()));
    }
    command.terminal().tell("an earlier attempt's result stands; nothing was run");
    return deliver(earlier).code();
  }

  private int startSparkAndRun() throws InterruptedException {
    SparkSettings forJob = settings.withDefaults(job.sparkDefaults()).meeting(job.demand());
    Duration startUp = ObjectUtils.max(command.patience(), LEAST_START_UP);
    try (Spark own = LiveSpark.start(forJob, startUp, command.terminal())) {
      // The delivery comes before the context stops: YARN may kill the driver right after.
      return runOn(own, false);
    } catch (UnfinishedException e) {
      int code = deliver(job.unfinished(e.getMessage())).code();
      return e.isPermanent() ? Math.max(code, ExitCode.USAGE) : code;
    }
  }

  private int runOn(Spark spark, boolean borrowed) throws InterruptedException {
    String application = spark.applicationId();
    LOG.info("run {} is application {} on {}", command.runId(), application, settings.master());
    Command.Delivery<R> end =
        deliver(job.run(new Cluster(spark, borrowed, command.patience(), command.terminal())));
    spark.recordEnd(end.code(), describe(end));
    return end.code();
  }

  private Command.Delivery<R> deliver(R result) {
    Command.Delivery<R> end = command.deliver(result, store, show);
    if (end.isStored() && command.wasPrinted()) {
      job.delivered();
    }
    LOG.log(end.code() == ExitCode.OK ? Level.INFO : Level.ERROR, describe(end));
    return end;
  }

  private String describe(Command.Delivery<R> end) {
    return "%s%s (nimsum run %s, exit code %d)"
        .formatted(
            command.wasGiven("--inject-fault") ? "A drill, not a real fault. " : "",
            Figures.printable(StringUtils.abbreviate(end.result().headline(), LONGEST_HEADLINE)),
            end.result().runId(),
            end.code());
  }
}
