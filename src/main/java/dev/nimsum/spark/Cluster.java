package dev.nimsum.spark;

import static dev.nimsum.base.Figures.plural;
import static java.util.Objects.requireNonNullElse;

import dev.nimsum.base.Clock;
import dev.nimsum.base.Timer;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Spark as one run sees it: the cores that it has, and the waits for more. */
public final class Cluster {
  private static final Duration WORTH_TELLING = Duration.ofSeconds(10);
  private static final Duration QUIET = Duration.ofSeconds(5);
  private static final Duration LONGEST_LAUNCH = Duration.ofSeconds(15);

  /** What a run does while it waits. It should take a moment. */
  public interface WhileWaiting {
    void run() throws UnfinishedException, InterruptedException;
  }

  private final Spark spark;
  private final boolean borrowed;
  private final ExecutorWatch watch;
  private final Duration patience;
  private final Monitor monitor;
  private final double startupSeconds = ManagementFactory.getRuntimeMXBean().getUptime() / 1e3;
  private double waitSeconds;
  private Timer withoutCores;
  private double deadline = Double.POSITIVE_INFINITY;

  /** {@code patience} bounds each wait for cores. */
  public Cluster(Spark spark, boolean borrowed, Duration patience, Monitor monitor) {
    this.spark = spark;
    this.borrowed = borrowed;
    this.patience = patience;
    this.monitor = monitor;
    watch = spark.executors();
    withoutCores = clock().start();
  }

  public Spark spark() {
    return spark;
  }

  public SparkSettings settings() {
    return spark.settings();
  }

  public Clock clock() {
    return spark.clock();
  }

  public ExecutorWatch watch() {
    return watch;
  }

  Duration patience() {
    return patience;
  }

  /** Tells whether each task that waits makes someone else's cluster grow. */
  public boolean growsOnDemand() {
    return borrowed && settings().isElastic();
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
        plural(cores, "core"), new Demand(cores, 0, false), this::pause, () -> slots() >= cores)) {
      throw starved(cores);
    }
  }

  /** Gives the executors that are known to be on their way a moment to arrive. */
  public void awaitLaunches() throws UnfinishedException, InterruptedException {
    await("executors that are starting", this::pause, this::launchesAreOver);
  }

  private boolean launchesAreOver() {
    return (watch.launching().isEmpty() && watch.count() >= instances())
        || watch.sinceLastArrival().isPast(LONGEST_LAUNCH);
  }

  /** Returns the executors that this run asked YARN or Kubernetes for at its start. */
  public int instances() {
    return borrowed ? 0 : settings().instances();
  }

  /** Tells whether no executor has come for a while: Spark cannot say how many will. */
  public boolean hasSettled() {
    return settings().master().isLocal()
        || (launchesAreOver() && watch.sinceLastArrival().isPast(QUIET));
  }

  /** Waits for executors for as long as the user's patience lasts, and tells whether they came. */
  public boolean await(String what, Demand demand, WhileWaiting meanwhile, BooleanSupplier came)
      throws UnfinishedException, InterruptedException {
    try (Dispatcher placeholders = new Dispatcher(this)) {
      if (!came.getAsBoolean() && growsOnDemand() && !demand.all()) {
        demand.queuePlaceholders(placeholders, settings());
      }
      return await(what, meanwhile, came);
    }
  }

  /** The same for executors that will come without being asked for. */
  public boolean await(String what, WhileWaiting meanwhile, BooleanSupplier condition)
      throws UnfinishedException, InterruptedException {
    Timer timer = clock().start();
    try {
      while (!condition.getAsBoolean()) {
        requireRunning();
        if (timer.isPast(patience)) {
          suggest(Monitor.Remedy.WAIT_LONGER);
          return false;
        }
        if (timer.isPast(WORTH_TELLING)) {
          monitor.tell("waiting up to " + patience.toSeconds() + " s for " + what);
        }
        if (slots() > 0) {
          meanwhile.run();
        } else {
          pause();
        }
      }
      return true;
    } finally {
      waitSeconds += timer.seconds();
      withoutCores = clock().start();
    }
  }

  /** Has whatever still runs or waits after so many seconds from now fail. */
  public void endWithin(double seconds) {
    deadline = clock().seconds() + seconds;
  }

  public double secondsLeft() {
    return deadline - clock().seconds();
  }

  /** Does nothing for a moment. */
  public void pause() throws InterruptedException {
    clock().sleep(0.02);
  }

  /** Fails if the run cannot or should not go on. Call it often. */
  void requireAlive() throws UnfinishedException {
    requireRunning();
    if (slots() > 0) {
      withoutCores = clock().start();
    } else if (withoutCores.isPast(patience)) {
      throw starved(1);
    }
  }

  private void requireRunning() throws UnfinishedException {
    throwIfStopped();
    if (secondsLeft() <= 0) {
      throw new UnfinishedException("the budget ran out");
    }
  }

  /** Fails once a signal, a cancel or the end of Spark has stopped the run. */
  public void throwIfStopped() throws UnfinishedException {
    monitor.throwIfStopRequested();
    if (!spark.isRunning()) {
      suggest(Monitor.Remedy.READ_SPARKS_LOG);
      throw new UnfinishedException(
          "Spark stopped: " + settings().master() + " is unreachable or ended the application");
    }
    if (spark.cancellation().isPresent()) {
      throw new UnfinishedException(spark.cancellation().get());
    }
  }

  void suggest(Monitor.Remedy remedy) {
    monitor.suggest(remedy);
  }

  public UnfinishedException starved(int cores) {
    suggest(Monitor.Remedy.WAIT_LONGER);
    suggest(Monitor.Remedy.READ_SPARKS_LOG);
    return new UnfinishedException(
        ("%s gave %d of %d cores within %d s%s. Check that workers are up, can reach this"
                + " driver, and have spark.executor.cores and spark.executor.memory (%s) free")
            .formatted(
                settings().master(),
                slots(),
                cores,
                patience.toSeconds(),
                settings().taskCpusNote() + driversNote(),
                requireNonNullElse(settings().get("spark.executor.memory"), "1g")));
  }

  private String driversNote() {
    return ClusterDriver.of(settings()).isOnStandalone()
        ? "; in cluster mode this driver holds "
            + plural((long) settings().number("spark.driver.cores", 1), "core")
            + " of the workers' too"
        : "";
  }
}
