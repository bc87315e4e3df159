package dev.nimsum.spark;

import dev.nimsum.executor.Executor;
import dev.nimsum.executor.Worker;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.apache.spark.api.java.JavaSparkContext;

/** A running Spark context, ours or borrowed, and the cores it has. */
public final class Cluster implements AutoCloseable {
  private static final long POLL_MILLIS = 20;
  private static final Duration WORTH_TELLING = Duration.ofSeconds(10);
  private static final Duration QUIET = Duration.ofSeconds(5);

  private static final Duration LONGEST_LAUNCH = Duration.ofSeconds(15);
  private static final Duration LONGEST_STOP = Duration.ofSeconds(20);

  private final JavaSparkContext spark;
  private final boolean borrowed;
  private final AwakeClock clock;
  private final ExecutorWatch watch;
  private final Duration patience;
  private final Monitor monitor;
  private final double startupSeconds = ManagementFactory.getRuntimeMXBean().getUptime() / 1e3;
  private double waitSeconds;
  private boolean askedForHosts;
  private Timer withoutCores;

  private Cluster(
      JavaSparkContext spark,
      boolean borrowed,
      AwakeClock clock,
      ExecutorWatch watch,
      Duration patience,
      Monitor monitor) {
    this.spark = spark;
    this.borrowed = borrowed;
    this.watch = watch;
    this.patience = patience;
    this.monitor = monitor;
    this.clock = clock;
    withoutCores = clock.start();
    watch.attachTo(spark.sc());
    if (settings().master().isKubernetes()) {
      SparkInternals.followPods(spark.sc(), watch::launched, watch::evicted);
    }
  }

  /** What a run does while it waits. It should take a moment. */
  public interface Pastime {
    Pastime NONE = () -> Thread.sleep(POLL_MILLIS);

    void pass() throws UnfinishedException, InterruptedException;
  }

  /** Starts a context within {@code limit}. {@code patience} bounds each later wait for cores. */
  public static Cluster start(
      SparkSettings settings, Duration limit, Duration patience, Monitor monitor)
      throws UnfinishedException, InterruptedException {
    Optional<String> obstacle = LocalDirectories.obstacle(settings);
    if (obstacle.isPresent()) {
      throw new UnfinishedException(obstacle.get());
    }
    AwakeClock clock = new AwakeClock(Clock.SYSTEM);
    ExecutorWatch watch = new ExecutorWatch(settings.coresPerTask(), clock);
    if (settings.master().isStandalone()) {
      LaunchLog.follow(watch);
    }
    // On its own thread, because the constructor blocks for as long as YARN keeps us queued.
    FutureTask<JavaSparkContext> starting =
        new FutureTask<>(() -> new JavaSparkContext(settings.toConf()));
    Daemons.start("context-start", starting);
    for (Timer timer = Timer.start(); !timer.isPast(limit); ) {
      try {
        JavaSparkContext spark = starting.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
        return new Cluster(spark, false, clock.ticking(), watch, patience, monitor);
      } catch (TimeoutException stillStarting) {
        monitor.throwIfStopRequested();
        if (!settings.master().isLocal() && timer.isPast(WORTH_TELLING)) {
          monitor.tell(
              "waiting up to %d s for %s to answer"
                  .formatted(limit.toSeconds(), settings.master()));
        }
      } catch (ExecutionException e) {
        throw UnfinishedException.causedBy("Spark did not start on " + settings.master(), e);
      }
    }
    throw new UnfinishedException(
        "%s did not accept the application within %d s; check that it is up and has room"
            .formatted(settings.master(), limit.toSeconds()));
  }

  /** Uses a context that someone else started and will stop. */
  public static Cluster borrow(JavaSparkContext spark, Duration patience, Monitor monitor) {
    AwakeClock clock = AwakeClock.running();
    ExecutorWatch watch = new ExecutorWatch(SparkSettings.of(spark).coresPerTask(), clock);
    return new Cluster(spark, true, clock, watch, patience, monitor);
  }

  JavaSparkContext spark() {
    return spark;
  }

  public SparkSettings settings() {
    return SparkSettings.of(spark);
  }

  /** Tells whether each task that waits makes someone else's cluster grow. */
  public boolean growsOnDemand() {
    return borrowed && settings().isElastic();
  }

  public AwakeClock clock() {
    return clock;
  }

  public ExecutorWatch watch() {
    return watch;
  }

  /** Lets the watch hear what Spark has still to tell. */
  public void catchUp() {
    SparkInternals.drainEvents(spark.sc());
  }

  Duration patience() {
    return patience;
  }

  Duration heartbeat() {
    return Duration.ofMillis(
        spark.getConf().getTimeAsMs("spark.executor.heartbeatInterval", "10s"));
  }

  public String applicationId() {
    return spark.sc().applicationId();
  }

  /** Returns the time from the JVM's start until there was a context. */
  public double startupSeconds() {
    return borrowed ? 0 : startupSeconds;
  }

  /** Returns the time spent waiting for executors. */
  public double waitSeconds() {
    return waitSeconds;
  }

  /** Returns the number of tasks that can run at once. */
  public int slots() {
    return watch.slots();
  }

  /** Returns how many of them are on executors that can be trusted with work. */
  public int usableSlots() {
    return watch.avoidsAny() ? watch.usable().stream().mapToInt(Executor::slots).sum() : slots();
  }

  /** Waits for {@code cores}, and fails if they do not come in time. */
  public void requireCores(int cores) throws UnfinishedException, InterruptedException {
    if (!await(
        cores + (cores == 1 ? " core" : " cores"),
        new Demand(cores, 0, false),
        Pastime.NONE,
        () -> slots() >= cores)) {
      throw starved(cores);
    }
  }

  /** Gives the executors that are known to be on their way a moment to arrive. */
  public void awaitLaunches() throws UnfinishedException, InterruptedException {
    await("executors that are starting", Pastime.NONE, this::launchesAreOver);
  }

  private boolean launchesAreOver() {
    return (watch.launching().isEmpty() && watch.count() >= instances())
        || watch.sinceLastArrival().isPast(LONGEST_LAUNCH);
  }

  /** Returns the executors that YARN or Kubernetes was asked for at the start. */
  private int instances() {
    SparkSettings settings = settings();
    boolean fixed =
        !borrowed
            && !settings.isElastic()
            && (settings.master().isYarn() || settings.master().isKubernetes());
    return fixed ? spark.getConf().getInt("spark.executor.instances", 2) : 0;
  }

  /** Once YARN has placed executors as it likes, asks it for one more on each of these hosts. */
  public void askFor(List<String> hosts) {
    if (!askedForHosts
        && !hosts.isEmpty()
        && new Master(spark.master()).isYarn()
        && instances() > 0
        && launchesAreOver()
        && watch.sinceLastArrival().isPast(QUIET)) {
      askedForHosts = true;
      monitor.tell("asking YARN for executors on the listed hosts that have none");
      SparkInternals.requestExecutors(spark.sc(), instances() + hosts.size(), hosts);
    }
  }

  /** Returns the workers that a standalone master knows, if there is one and it answers. */
  public Optional<List<Worker>> workers() {
    return new Master(spark.master())
        .standaloneUrls().stream().flatMap(url -> Workers.of(url).stream()).findFirst();
  }

  /** Waits until no executor has come for a while: Spark cannot say how many will. */
  public void awaitStragglers(Pastime pastime) throws UnfinishedException, InterruptedException {
    if (!spark.isLocal()) {
      await(
          "executors to stop arriving",
          pastime,
          () -> launchesAreOver() && watch.sinceLastArrival().isPast(QUIET));
    }
  }

  /** Waits for executors for as long as the user's patience lasts, and tells whether they came. */
  @SuppressWarnings("try") // Its tasks only need to be there.
  public boolean await(String what, Demand demand, Pastime pastime, BooleanSupplier came)
      throws UnfinishedException, InterruptedException {
    boolean mustAsk = !came.getAsBoolean() && growsOnDemand();
    try (Dispatcher<Integer, Integer> asking = mustAsk ? demand.summon(this) : null) {
      return await(what, pastime, came);
    }
  }

  private boolean await(String what, Pastime pastime, BooleanSupplier condition)
      throws UnfinishedException, InterruptedException {
    Timer timer = clock.start();
    try {
      while (!condition.getAsBoolean()) {
        requireRunning();
        if (timer.isPast(patience)) {
          return false;
        }
        if (timer.isPast(WORTH_TELLING)) {
          monitor.tell("waiting up to " + patience.toSeconds() + " s for " + what);
        }
        (slots() > 0 ? pastime : Pastime.NONE).pass();
      }
      return true;
    } finally {
      waitSeconds += timer.seconds();
      withoutCores = clock.start();
    }
  }

  /** Fails if the run cannot or should not go on. Call it often. */
  public void requireAlive() throws UnfinishedException {
    requireRunning();
    if (slots() > 0) {
      withoutCores = clock.start();
    } else if (withoutCores.isPast(patience)) {
      throw starved(1);
    }
  }

  private void requireRunning() throws UnfinishedException {
    monitor.throwIfStopRequested();
    if (spark.sc().isStopped()) {
      throw new UnfinishedException(
          "Spark stopped: "
              + new Master(spark.master())
              + " is unreachable or ended the application");
    }
  }

  public UnfinishedException starved(int cores) {
    SparkSettings settings = settings();
    return new UnfinishedException(
        ("%s gave %d of %d cores within %d s%s. Check that workers are up, can reach this"
                + " driver, and have spark.executor.cores and spark.executor.memory (%s) free")
            .formatted(
                settings.master(),
                slots(),
                cores,
                patience.toSeconds(),
                settings.taskCpusNote(),
                spark.getConf().get("spark.executor.memory", "1g")));
  }

  @Override
  public void close() {
    spark.sc().removeSparkListener(watch);
    clock.close();
    if (!borrowed) {
      // The result has been delivered, and a dead host must not hold up the exit.
      try {
        Daemons.start("context-stop", spark::stop).join(LONGEST_STOP.toMillis());
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
