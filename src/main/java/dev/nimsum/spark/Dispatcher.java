package dev.nimsum.spark;

import static java.util.Objects.requireNonNull;

import dev.nimsum.base.Clock;
import dev.nimsum.base.Interrupts;
import dev.nimsum.base.Timer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Gets each task answered once. Spark retries a task that fails, but may do so on the same bad
 * executor until it gives up, and waits for ever for one that hangs. So the dispatcher avoids such
 * an executor and hands its work to the others. Of two answers, the first counts.
 */
public final class Dispatcher implements AutoCloseable {
  /** Executors fetch a job's code from one another, so a shared job spreads one's bad link. */
  public static final int MOST_OWN_JOBS = 64;

  private static final Duration REVIEW_EVERY = Duration.ofMillis(500);
  private static final Duration LONGEST_CANCELLING = Duration.ofSeconds(4);

  private sealed interface Event {}

  private record Answer(PendingTask task, Supplier<@Nullable Object> value) implements Event {}

  private record End(String job, @Nullable Throwable failure) implements Event {}

  private final Cluster cluster;
  private final Spark spark;
  private final Clock clock;
  private final ExecutorWatch executors;
  private final String jobPrefix = UUID.randomUUID() + "-";
  private final Watchdog watchdog;
  private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
  private final PendingTasks open = new PendingTasks();
  private final Deque<PendingTask> queued = new ArrayDeque<>();
  private final List<PendingTask> queuedPinned = new ArrayList<>();
  private final Map<String, List<PendingTask>> tasksByJob = new HashMap<>();
  private String description = "nimsum";
  private long jobs;
  private long answers;
  private Timer sinceReview;
  private Timer sincePoll;

  public Dispatcher(Cluster cluster) {
    this.cluster = cluster;
    spark = cluster.spark();
    clock = spark.clock();
    executors = spark.executors();
    watchdog = new Watchdog(cluster, jobPrefix);
    sinceReview = clock.start();
    sincePoll = sinceReview;
  }

  /** Names the jobs from now on, for Spark's UI and event log. */
  public void describeAs(String text) {
    description = text;
  }

  /**
   * Starts tasks that may run anywhere, as one Spark job. {@link #poll} hands over their answers.
   *
   * @param expectedSeconds how long a task should take; infinite for as long as there is no telling
   */
  public <R, T extends Task<R>> void submit(
      List<T> tasks, ToDoubleFunction<T> expectedSeconds, Consumer<R> onAnswer) {
    for (T task : tasks) {
      enqueue(new PendingTask(task, () -> expectedSeconds.applyAsDouble(task), onAnswer, null));
    }
    startQueued();
  }

  /** Queues a task that is worthless anywhere but on this executor. The next poll starts it. */
  public <R> void submitTo(
      Executor executor, Task<R> task, double expectedSeconds, Consumer<R> onAnswer) {
    enqueue(new PendingTask(task, () -> expectedSeconds, onAnswer, executor));
  }

  private void enqueue(PendingTask task) {
    open.add(task);
    task.job = null;
    (task.pinned ? queuedPinned : queued).add(task);
  }

  private void startJob(List<PendingTask> tasks) {
    if (tasks.isEmpty()) {
      return;
    }
    String job = jobPrefix + jobs++;
    tasksByJob.put(job, tasks);
    tasks.forEach(task -> task.job = job);
    List<Spark.Placed> placed = tasks.stream().map(PendingTask::placed).toList();
    spark.start(job, description, placed, listenerFor(job, tasks));
  }

  private Spark.Listener listenerFor(String job, List<PendingTask> tasks) {
    return new Spark.Listener() {
      @Override
      public void answered(int index, Supplier<@Nullable Object> answer) {
        events.add(new Answer(tasks.get(index), answer));
      }

      @Override
      public void ended(@Nullable Throwable failure) {
        events.add(new End(job, failure));
      }
    };
  }

  /** Starts what was queued, and hands over the answers that come within a moment. */
  public void poll() throws InterruptedException, UnfinishedException {
    if (sincePoll.isPast(REVIEW_EVERY.multipliedBy(10))) {
      watchdog.excuse(sincePoll.seconds());
    }
    startQueued();
    List<Event> news = awaitEvents();
    sincePoll = clock.start();

    // The answers come before all that can throw, so that none is lost to it.
    Map<End, List<PendingTask>> ended = new LinkedHashMap<>();
    for (Event event : news) {
      if (event instanceof Answer answer) {
        handOver(answer);
      } else if (event instanceof End end) {
        ended.put(end, requireNonNull(tasksByJob.remove(end.job)));
      }
    }
    cluster.requireAlive();
    for (Map.Entry<End, List<PendingTask>> job : ended.entrySet()) {
      recoverIfAborted(job.getKey(), job.getValue());
    }
    // A review looks at every task, so with many it comes less often.
    if (sinceReview.isPast(REVIEW_EVERY.plusMillis(Math.min(2000, pending() / 10)))) {
      review();
    }
  }

  private void startQueued() {
    startJob(takeStartable());

    Map<Object, List<PendingTask>> pinnedByJob = new LinkedHashMap<>();
    boolean speculates = !queuedPinned.isEmpty() && spark.settings().speculates();
    for (PendingTask task : queuedPinned) {
      if (open.contains(task)) {
        pinnedByJob.computeIfAbsent(jobKeyOf(task, speculates), key -> new ArrayList<>()).add(task);
      }
    }
    queuedPinned.clear();
    pinnedByJob.values().forEach(this::startJob);
  }

  /** Leaves the choice of executors to Spark for as long as all are to be trusted. */
  private List<PendingTask> takeStartable() {
    List<Executor> usable =
        !queued.isEmpty() && executors.avoidsAny() ? executors.usable() : List.of();
    if (!usable.isEmpty()) {
      return open.placeOnFreeSlots(queued, usable);
    }
    List<PendingTask> all = queued.stream().filter(open::contains).toList();
    queued.clear();
    return all;
  }

  /** Pinned tasks with equal keys share a job. */
  private Object jobKeyOf(PendingTask pinned, boolean speculates) {
    if (speculates) {
      // Spark would copy a task that is slower than the others of its job, and the copy would win.
      return pinned;
    }
    return executors.count() > MOST_OWN_JOBS ? "shared" : requireNonNull(pinned.place);
  }

  private List<Event> awaitEvents() throws InterruptedException {
    List<Event> news = new ArrayList<>();
    Optional.ofNullable(clock.await(events, 0.1)).ifPresent(news::add);
    events.drainTo(news);
    return news;
  }

  private void handOver(Answer answer) {
    if (open.close(answer.task)) {
      answers++;
      // A pinned task that Spark ran elsewhere has no answer.
      Optional.ofNullable(answer.value.get()).ifPresent(answer.task.onAnswer);
      watchdog.noteProgress();
    }
  }

  /** Goes on without the executors on which Spark gave up a job, if any other is left. */
  private void recoverIfAborted(End end, List<PendingTask> tasks) throws UnfinishedException {
    List<PendingTask> unanswered =
        tasks.stream().filter(task -> open.awaitsFrom(end.job, task)).toList();
    if (unanswered.isEmpty()) {
      spark.attempts().takeFailures(end.job);
      return;
    }
    spark.catchUp();
    Collection<Incident> failures = spark.attempts().takeFailures(end.job);
    if (failures.isEmpty()) {
      cluster.suggest(Monitor.Remedy.READ_SPARKS_LOG);
      throw UnfinishedException.causedBy("Spark gave up", requireNonNull(end.failure));
    }
    failures.forEach(failure -> executors.avoid(failure.executor().id()));
    boolean noneLeft = executors.usable().isEmpty() && executors.avoidsAny();
    for (PendingTask task : unanswered) {
      task.abort();
      if (!task.pinned && (noneLeft || task.wasAbortedTooOften())) {
        cluster.suggest(Monitor.Remedy.READ_SPARKS_LOG);
        Incident failure = failures.iterator().next();
        throw new UnfinishedException(
            "Spark gave up on " + failure.executor() + ": " + failure.reason());
      }
    }
    restart(unanswered);
  }

  /** Starts again what is stuck or has lost its executor, and cancels what nobody waits for. */
  private void review() throws UnfinishedException {
    sinceReview = clock.start();
    List<TaskWatch.Attempt> stuck = watchdog.findStuck(this::expectedSecondsOf);
    Set<PendingTask> late = new LinkedHashSet<>();
    for (TaskWatch.Attempt attempt : stuck) {
      taskOf(attempt).filter(task -> open.awaitsFrom(attempt.job(), task)).ifPresent(late::add);
    }
    open.all().stream().filter(this::isStranded).forEach(late::add);
    restart(late);
    cancelAnsweredJobs();
    if (pending() == 0) {
      watchdog.noteProgress();
    }
    watchdog.requireProgress(stuck);
  }

  private double expectedSecondsOf(TaskWatch.Attempt attempt) {
    return taskOf(attempt)
        .map(task -> task.expectedSeconds.getAsDouble())
        .orElse(Double.POSITIVE_INFINITY);
  }

  /** An attempt may outlive its job, hang, and hold its core. It has no task then. */
  private Optional<PendingTask> taskOf(TaskWatch.Attempt attempt) {
    return Optional.ofNullable(tasksByJob.get(attempt.job()))
        .map(tasks -> tasks.get(attempt.index()));
  }

  private boolean isStranded(PendingTask task) {
    return task.place != null && !executors.isUsable(task.place.id());
  }

  private void restart(Collection<PendingTask> tasks) {
    for (PendingTask task : tasks) {
      if (task.pinned && (isStranded(task) || task.wasAbortedTooOften())) {
        open.close(task);
      } else if (task.job != null) {
        open.close(task);
        task.place = task.pinned ? task.place : null;
        enqueue(task);
      }
    }
    startQueued();
  }

  private void cancelAnsweredJobs() {
    for (Map.Entry<String, List<PendingTask>> job : tasksByJob.entrySet()) {
      if (job.getValue().stream().noneMatch(open::contains)) {
        spark.cancel(job.getKey());
      }
    }
  }

  /** Returns the number of tasks that are queued or running. */
  public int pending() {
    return open.count();
  }

  public int pendingOn(Executor executor) {
    return open.countOn(executor);
  }

  /** Returns the number of answers so far. */
  public long answers() {
    return answers;
  }

  /** Drops every task, and blames the executors of those that have been running for this long. */
  public void giveUp(Duration age) {
    watchdog.blameAttemptsOlderThan(age);
    open.all().forEach(open::close);
  }

  /** Cancels whatever still runs, even on a thread that has been interrupted. */
  @Override
  public void close() {
    Interrupts.despite(this::cancelAll);
  }

  private void cancelAll() throws InterruptedException {
    Timer timer = clock.start();
    double cancelAt = 0.05;
    while (!tasksByJob.isEmpty() && !timer.isPast(LONGEST_CANCELLING)) {
      if (clock.await(events, 0.05) instanceof End end) {
        tasksByJob.remove(end.job);
      }
      // Again and again, since a job may be on its way to the scheduler.
      if (timer.seconds() >= cancelAt) {
        tasksByJob.keySet().forEach(spark::cancel);
        cancelAt = timer.seconds() + 0.1;
      }
    }
  }
}
