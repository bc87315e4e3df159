package dev.nimsum.job;

import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;

/** A running Spark context and the cores it has. It never waits for them without a limit. */
public final class Cluster implements AutoCloseable {
  private static final long POLL_MILLIS = 20;
  private static final Duration WORTH_TELLING = Duration.ofSeconds(10);
  private static final Duration QUIET = Duration.ofSeconds(5);

  /** A slow machine may need this long to start Spark, however little the user wants to wait. */
  private static final Duration LEAST_START_UP = Duration.ofSeconds(30);

  private final JavaSparkContext spark;
  private final ExecutorWatch watch;
  private final Duration patience;
  private final boolean borrowed;
  private long lastHadCores = System.nanoTime();

  private Cluster(
      JavaSparkContext spark, ExecutorWatch watch, Duration patience, boolean borrowed) {
    this.spark = spark;
    this.watch = watch;
    this.patience = patience;
    this.borrowed = borrowed;
  }

  /** Starts a context. {@code patience} bounds each wait for resources, now and later. */
  static Cluster start(SparkSettings settings, Duration patience, Monitor monitor)
      throws UnfinishedException, InterruptedException {
    SparkConf conf = settings.toConf();
    String listeners = conf.get("spark.extraListeners", "");
    conf.set("spark.extraListeners", ExecutorWatch.class.getName() + "," + listeners);
    // On its own thread, because the constructor blocks for as long as YARN keeps us queued.
    FutureTask<JavaSparkContext> starting = new FutureTask<>(() -> new JavaSparkContext(conf));
    Dispatcher.daemon(starting).start();
    Duration limit = patience.compareTo(LEAST_START_UP) > 0 ? patience : LEAST_START_UP;
    boolean told = false;
    for (long began = System.nanoTime(); !hasPassed(limit, began); ) {
      try {
        JavaSparkContext spark = starting.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
        return new Cluster(spark, ExecutorWatch.latest(), patience, false);
      } catch (TimeoutException stillStarting) {
        monitor.throwIfStopRequested();
        if (!told && !settings.isLocal() && hasPassed(WORTH_TELLING, began)) {
          monitor.tell(
              "waiting up to %d s for %s to answer"
                  .formatted(limit.toSeconds(), settings.master()));
          told = true;
        }
      } catch (ExecutionException e) {
        throw UnfinishedException.causedBy("Spark did not start on " + settings.master(), e);
      }
    }
    throw new UnfinishedException(
        "%s did not accept the application within %d s; check that it is up and has room"
            .formatted(settings.master(), limit.toSeconds()));
  }

  /** Uses a context that someone else started, will stop, and finds the cores for. */
  public static Cluster borrow(JavaSparkContext spark) {
    return new Cluster(spark, new ExecutorWatch(spark.getConf()), Duration.ZERO, true);
  }

  JavaSparkContext spark() {
    return spark;
  }

  public ExecutorWatch watch() {
    return watch;
  }

  /** Returns the number of tasks that can run at once. */
  public int slots() {
    return borrowed ? spark.defaultParallelism() : watch.slots();
  }

  /** Waits for {@code cores}, and fails if they do not come in time. */
  public void requireCores(int cores, Monitor monitor)
      throws UnfinishedException, InterruptedException {
    long began = System.nanoTime();
    boolean told = false;
    while (slots() < cores && !hasPassed(patience, began)) {
      requireRunning();
      monitor.throwIfStopRequested();
      if (!told && hasPassed(WORTH_TELLING, began)) {
        monitor.tell(
            "waiting up to %d s for cores: %d of %d so far"
                .formatted(patience.toSeconds(), slots(), cores));
        told = true;
      }
      Thread.sleep(POLL_MILLIS);
    }
    lastHadCores = System.nanoTime();
    if (slots() < cores) {
      throw starved(cores);
    }
  }

  /** Waits until no executor has come or gone for a while: Spark cannot say how many will. */
  public void awaitStragglers(Monitor monitor) throws UnfinishedException, InterruptedException {
    long began = System.nanoTime();
    long lastChange = began;
    for (int seen = watch.changes();
        !hasPassed(QUIET, lastChange) && !hasPassed(patience, began); ) {
      monitor.throwIfStopRequested();
      Thread.sleep(POLL_MILLIS);
      if (seen != watch.changes()) {
        seen = watch.changes();
        lastChange = System.nanoTime();
      }
    }
  }

  /** Fails once the cluster has been without a core for too long. Call it often. */
  void requireAlive() throws UnfinishedException {
    requireRunning();
    if (slots() > 0) {
      lastHadCores = System.nanoTime();
    } else if (hasPassed(patience, lastHadCores)) {
      throw starved(1);
    }
  }

  private void requireRunning() throws UnfinishedException {
    if (spark.sc().isStopped()) {
      throw new UnfinishedException(
          "Spark stopped: " + master() + " is unreachable or ended the application");
    }
  }

  private UnfinishedException starved(int cores) {
    return new UnfinishedException(
        ("%s gave %d of %d cores within %d s (--wait). Check that workers are up, can reach this"
                + " driver, and have spark.executor.cores and spark.executor.memory (%s) free")
            .formatted(
                master(),
                slots(),
                cores,
                patience.toSeconds(),
                spark.getConf().get("spark.executor.memory", "1g")));
  }

  private String master() {
    return SparkSettings.withoutCredentials(spark.master());
  }

  private static boolean hasPassed(Duration duration, long sinceNanos) {
    return System.nanoTime() - sinceNanos >= duration.toNanos();
  }

  @Override
  public void close() {
    if (!borrowed) {
      spark.stop();
    }
  }
}
