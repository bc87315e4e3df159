package dev.nimsum.spark;

import dev.nimsum.base.AwakeClock;
import dev.nimsum.base.Clock;
import dev.nimsum.base.Daemons;
import dev.nimsum.base.ExitCode;
import dev.nimsum.base.Interrupts;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.DoublePredicate;
import java.util.regex.Pattern;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.util.LongAccumulator;
import scala.reflect.ClassTag;
import scala.runtime.BoxedUnit;

/** A real Spark context, ours or borrowed. */
public final class LiveSpark implements Spark {
  private static final double WORTH_TELLING_SECONDS = 10;
  private static final Duration LONGEST_STOP = Duration.ofSeconds(20);

  private static final Pattern CANCELLED = Pattern.compile("^(\\[\\w+] )?Job [0-9]+ cancelled");

  private final JavaSparkContext context;
  private final boolean borrowed;
  private final AwakeClock clock;
  private final ExecutorWatch executors;
  private final TaskWatch attempts;
  private final LongAccumulator steps;
  private final SparkEvents events;
  private final SparkSettings settings;
  private volatile Optional<String> cancellation = Optional.empty();
  private volatile int exitCode = ExitCode.UNFINISHED;

  private LiveSpark(
      JavaSparkContext context, boolean borrowed, AwakeClock clock, ExecutorWatch executors) {
    this.context = context;
    this.borrowed = borrowed;
    this.clock = clock;
    this.executors = executors;
    settings = SparkSettings.of(context);
    attempts = new TaskWatch(executors, clock);
    steps = context.sc().longAccumulator();
    events = new SparkEvents(executors, attempts, settings, steps.id());
    events.attachTo(context.sc());
  }

  /** Uses a context that someone else started and will stop. */
  public static LiveSpark borrow(JavaSparkContext context) {
    AwakeClock clock = AwakeClock.running();
    return new LiveSpark(context, true, clock, new ExecutorWatch(clock));
  }

  /** Borrows the context that is already running in this JVM, if one is. */
  public static Optional<LiveSpark> borrowRunning() {
    return SparkInternals.activeContext().map(JavaSparkContext::new).map(LiveSpark::borrow);
  }

  /** Starts a context within {@code limit}. */
  public static LiveSpark start(SparkSettings settings, Duration limit, Monitor monitor)
      throws UnfinishedException, InterruptedException {
    Optional<String> obstacle = LocalDirectories.obstacle(settings);
    if (obstacle.isPresent()) {
      throw new UnfinishedException(obstacle.get());
    }
    AwakeClock clock = new AwakeClock(Clock.SYSTEM);
    ExecutorWatch executors = new ExecutorWatch(clock);
    if (settings.master().isStandalone()) {
      LaunchLog.follow(executors);
    }
    JavaSparkContext context = startContext(settings, limit.toSeconds(), monitor);
    return new LiveSpark(context, false, clock.ticking(), executors);
  }

  /** The constructor blocks for as long as YARN keeps the application queued. */
  private static JavaSparkContext startContext(SparkSettings settings, long limit, Monitor monitor)
      throws UnfinishedException, InterruptedException {
    Master master = settings.master();
    DoublePredicate goesOn =
        seconds -> {
          if (!master.isLocal() && seconds >= WORTH_TELLING_SECONDS) {
            monitor.tell("waiting up to %d s for %s to answer".formatted(limit, master));
          }
          return seconds < limit && !monitor.stopRequested();
        };
    try {
      return Clock.SYSTEM.callWhile(
          "context-start", goesOn, () -> new JavaSparkContext(settings.toConf()));
    } catch (TimeoutException e) {
      monitor.throwIfStopRequested();
      monitor.suggest(Monitor.Remedy.WAIT_LONGER);
      throw new UnfinishedException(
          "%s did not accept the application within %d s; %s"
              .formatted(master, limit, likelyCause(master)));
    } catch (ExecutionException e) {
      monitor.suggest(Monitor.Remedy.READ_SPARKS_LOG);
      boolean asksTheMaster = master.isStandalone() && !(e.getCause() instanceof LinkageError);
      String cause = asksTheMaster ? " (" + likelyCause(master) + ")" : "";
      throw UnfinishedException.causedBy("Spark did not start on " + master + cause, e);
    }
  }

  /** A standalone master says nothing to a client whose messages it cannot decode. */
  private static String likelyCause(Master master) {
    if (!master.isStandalone()) {
      return "check that it is up and has room";
    }
    return master.listens()
        ? "it is up, so it most likely runs another version of Spark than this side's "
            + SparkSettings.sparkVersion()
        : "nothing listens there";
  }

  /**
   * This is where nimsum's work becomes a Spark job. Like SparkPi, it makes one partition of each
   * task and runs a function on every partition. Where SparkPi calls {@code reduce}, this calls
   * {@code runJob}, on which {@code reduce} is built, to see each answer as soon as it arrives.
   */
  @Override
  public void start(String job, String description, List<Placed> tasks, Listener listener) {
    Callable<?> sparkJob =
        () -> {
          List<byte[]> serialized = tasks.stream().map(JavaSerialization::write).toList();
          context
              .sc()
              .runJob(
                  new PlacedRdd<>(context, serialized, placesOf(tasks)),
                  new RunTask(steps),
                  (Object index, byte[] answer) -> {
                    listener.answered((Integer) index, () -> JavaSerialization.read(answer));
                    return BoxedUnit.UNIT;
                  },
                  ClassTag.apply(byte[].class));
          return true;
        };
    // Spark blocks the thread that runs a job, so each gets its own. A new thread also inherits the
    // caller's job group, pool and other local properties.
    Daemons.start(
        "job",
        () -> {
          try {
            runAs(job, description, sparkJob);
            listener.ended(null);
          } catch (Throwable e) {
            listener.ended(e);
          }
        });
  }

  /** Runs a job on this thread, under a name by which its tasks are followed and cancelled. */
  public <T> T runAs(String job, String description, Callable<T> sparkJob) throws Exception {
    context.addJobTag(events.tagOf(job));
    context.setLocalProperty(SparkEvents.JOB, events.tagOf(job));
    context.setJobDescription(description);
    context.setCallSite(description);
    try {
      return sparkJob.call();
    } catch (Exception e) {
      // Spark has no type for a cancel, and names the tag if that was nimsum's own.
      String reason = UnfinishedException.reasonOf(e);
      if (CANCELLED.matcher(reason).find() && !reason.contains(events.tagOf(job))) {
        cancellation = Optional.of(reason);
      }
      throw e;
    }
  }

  @Override
  public Optional<String> cancellation() {
    return cancellation;
  }

  public JavaSparkContext context() {
    return context;
  }

  public boolean isBorrowed() {
    return borrowed;
  }

  private static List<Executor> placesOf(List<Placed> tasks) {
    return tasks.stream().map(Placed::place).filter(Objects::nonNull).toList();
  }

  @Override
  public void cancel(String job) {
    if (isRunning()) {
      context.cancelJobsWithTag(events.tagOf(job));
    }
  }

  /** A job that runs no task carries the verdict, since Spark's pages show nothing else of ours. */
  @Override
  public void recordEnd(int code, String verdict) {
    exitCode = code;
    if (isRunning() && settings.isOn("spark.eventLog.enabled")) {
      RDD<?> noWork =
          code == ExitCode.OK ? context.emptyRDD().rdd() : new FailingRdd(context, verdict);
      Daemons.askWithin("verdict", LONGEST_STOP, () -> runAs("verdict", verdict, noWork::count));
    }
  }

  @Override
  public ExecutorWatch executors() {
    return executors;
  }

  @Override
  public TaskWatch attempts() {
    return attempts;
  }

  @Override
  public void catchUp() {
    SparkInternals.drainEvents(context.sc());
  }

  @Override
  public SparkSettings settings() {
    return settings;
  }

  @Override
  public String applicationId() {
    return context.sc().applicationId();
  }

  @Override
  public boolean isRunning() {
    return !context.sc().isStopped();
  }

  @Override
  public Clock clock() {
    return clock;
  }

  @Override
  public void close() {
    Interrupts.despite(() -> context.sc().removeSparkListener(events));
    clock.close();
    if (!borrowed) {
      // The result has been delivered, and a dead host must not hold up the exit.
      try {
        Daemons.start("context-stop", () -> context.sc().stop(exitCode))
            .join(LONGEST_STOP.toMillis());
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
