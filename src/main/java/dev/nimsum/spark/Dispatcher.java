package dev.nimsum.spark;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toList;

import dev.nimsum.base.Clock;
import dev.nimsum.base.Timer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.lang3.StringUtils;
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
  private static final Duration LONGEST_TROUBLE = Duration.ofMinutes(2);
  private static final Duration LONGEST_CANCELLING = Duration.ofSeconds(4);
  private static final int MOST_ABORTS = 10;

  /** A task that moves, but takes this many times too long, is stuck too. */
  private static final int TIMES_EXPECTED = 20;

  /** A task that awaits its answer. A pinned one is dropped if its executor cannot give it. */
  private static final class Ticket {
    final Task<?> task;
    final DoubleSupplier expectedSeconds;
    final Consumer<Object> onAnswer;
    final boolean pinned;
    @Nullable Executor place;
    String job = "";
    int aborts;

    @SuppressWarnings("unchecked") // Its own task gives the answer.
    <R> Ticket(
        Task<R> task,
        DoubleSupplier expectedSeconds,
        Consumer<R> onAnswer,
        @Nullable Executor pin) {
      this.task = task;
      this.expectedSeconds = expectedSeconds;
      this.onAnswer = answer -> onAnswer.accept((R) answer);
      pinned = pin != null;
      place = pin;
    }
  }

  private sealed interface Event {}

  private record Answer(Ticket ticket, Supplier<@Nullable Object> value) implements Event {}

  private record End(String job, @Nullable Throwable failure) implements Event {}

  private final Cluster cluster;
  private final Spark spark;
  private final Clock clock;
  private final ExecutorWatch executors;
  private final Duration heartbeat;
  private final Duration longestStandstill;
  private final String jobPrefix = UUID.randomUUID() + "-";
  private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
  private final List<Ticket> unsent = new ArrayList<>();
  private final Set<Ticket> open = new LinkedHashSet<>();
  private final Map<String, List<Ticket>> ticketsByJob = new HashMap<>();
  private final Map<Executor, Integer> load = new HashMap<>();
  private final Set<Long> blamed = new HashSet<>();
  private String description = "nimsum";
  private long jobs;
  private long answers;
  private Timer sinceReview;
  private Timer sinceProgress;
  private Timer sincePoll;
  private int changesAtProgress;

  public Dispatcher(Cluster cluster) {
    this.cluster = cluster;
    spark = cluster.spark();
    clock = spark.clock();
    executors = spark.executors();
    heartbeat = spark.settings().heartbeat();
    // An executor's first heartbeat may take two intervals.
    longestStandstill = heartbeat.multipliedBy(2).plusSeconds(10);
    sinceReview = clock.start();
    sinceProgress = sinceReview;
    sincePoll = sinceReview;
  }

  /** Names the jobs from now on, for Spark's UI and event log. */
  public void describeAs(String text) {
    description = text;
  }

  /**
   * Queues a task that may run anywhere. Its time is infinite for as long as there is no telling.
   */
  public <R> void submit(Task<R> task, DoubleSupplier expectedSeconds, Consumer<R> onAnswer) {
    queue(new Ticket(task, expectedSeconds, onAnswer, null));
  }

  /** Queues a task that is worthless anywhere but on this executor. */
  public <R> void submitTo(
      Executor executor, Task<R> task, double expectedSeconds, Consumer<R> onAnswer) {
    queue(new Ticket(task, () -> expectedSeconds, onAnswer, executor));
  }

  private void queue(Ticket ticket) {
    unsent.add(ticket);
    reopen(ticket);
  }

  /** Returns the number of tasks that are queued or running. */
  public int pending() {
    return open.size();
  }

  public int pendingOn(Executor executor) {
    return load.getOrDefault(executor, 0);
  }

  /** Returns the number of answers so far. */
  public long answers() {
    return answers;
  }

  /** Starts what was queued, and hands over the answers that come within a moment. */
  public void poll() throws InterruptedException, UnfinishedException {
    // What the caller did meanwhile, such as waiting for a store, is no delay of the hosts'.
    if (sincePoll.isPast(REVIEW_EVERY.multipliedBy(10))) {
      sinceProgress =
          new Timer(clock, Math.min(clock.seconds(), sinceProgress.began() + sincePoll.seconds()));
    }
    flush();
    List<Event> news = new ArrayList<>();
    Optional.ofNullable(clock.await(events, 0.1)).ifPresent(news::add);
    events.drainTo(news);
    sincePoll = clock.start();
    // The answers come before all that can throw, so that none is lost to it.
    for (Event event : news) {
      if (event instanceof Answer answer && settle(answer.ticket)) {
        answers++;
        Optional.ofNullable(answer.value.get()).ifPresent(answer.ticket.onAnswer);
        sinceProgress = clock.start();
      }
    }
    Map<End, List<Ticket>> ended = new LinkedHashMap<>();
    for (Event event : news) {
      if (event instanceof End end) {
        ended.put(end, requireNonNull(ticketsByJob.remove(end.job)));
      }
    }
    cluster.requireAlive();
    for (Map.Entry<End, List<Ticket>> job : ended.entrySet()) {
      conclude(job.getKey(), job.getValue());
    }
    // A review looks at every task, so with many it comes less often.
    if (sinceReview.isPast(REVIEW_EVERY.plusMillis(Math.min(2000, open.size() / 10)))) {
      review();
    }
  }

  /** Starts what was queued. */
  void flush() {
    Map<Boolean, List<Ticket>> byPinned =
        unsent.stream().filter(open::contains).collect(partitioningBy(ticket -> ticket.pinned));
    unsent.clear();
    startAnywhere(byPinned.getOrDefault(false, List.of()));
    boolean shared = executors.count() > MOST_OWN_JOBS;
    // Spark speculates on a task that is slower than the others of its job, and the copy would win.
    boolean alone = spark.settings().speculates();
    Function<Ticket, Object> jobOf =
        ticket -> alone ? ticket : shared ? "" : requireNonNull(ticket.place);
    byPinned.getOrDefault(true, List.of()).stream()
        .collect(groupingBy(jobOf, LinkedHashMap::new, toList()))
        .values()
        .forEach(this::start);
  }

  /** Leaves the choice of executors to Spark for as long as all are to be trusted. */
  private void startAnywhere(List<Ticket> tickets) {
    PriorityQueue<Executor> leastLoaded =
        new PriorityQueue<>(comparingDouble(one -> (pendingOn(one) + 1.0) / one.slots()));
    if (!tickets.isEmpty() && executors.avoidsAny()) {
      leastLoaded.addAll(executors.usable());
    }
    for (Ticket ticket : tickets) {
      Executor place = leastLoaded.poll();
      settle(ticket);
      ticket.place = place;
      reopen(ticket);
      Optional.ofNullable(place).ifPresent(leastLoaded::add);
    }
    start(tickets);
  }

  private void start(List<Ticket> tickets) {
    if (tickets.isEmpty()) {
      return;
    }
    String job = jobPrefix + jobs++;
    ticketsByJob.put(job, tickets);
    tickets.forEach(ticket -> ticket.job = job);
    spark.start(
        job,
        description,
        tickets.stream().map(one -> new Spark.Placed(one.task, one.place, one.pinned)).toList(),
        new Spark.Listener() {
          @Override
          public void answered(int task, Supplier<@Nullable Object> answer) {
            events.add(new Answer(tickets.get(task), answer));
          }

          @Override
          public void ended(@Nullable Throwable failure) {
            events.add(new End(job, failure));
          }
        });
  }

  private void reopen(Ticket ticket) {
    if (open.add(ticket) && ticket.place != null) {
      load.merge(ticket.place, 1, Integer::sum);
    }
  }

  /** Closes a ticket, and tells whether it was open. */
  private boolean settle(Ticket ticket) {
    boolean wasOpen = open.remove(ticket);
    if (wasOpen && ticket.place != null) {
      load.computeIfPresent(ticket.place, (executor, count) -> count > 1 ? count - 1 : null);
    }
    return wasOpen;
  }

  /** Goes on without the executors on which Spark gave up a job, if any other is left. */
  private void conclude(End end, List<Ticket> tickets) throws UnfinishedException {
    List<Ticket> left = tickets.stream().filter(one -> isAwaitedFrom(end.job, one)).toList();
    if (!left.isEmpty()) {
      spark.catchUp();
    }
    Collection<Incident> failures = spark.attempts().takeFailures(end.job);
    if (left.isEmpty()) {
      return;
    }
    if (failures.isEmpty()) {
      throw UnfinishedException.causedBy("Spark gave up", requireNonNull(end.failure));
    }
    failures.forEach(failure -> executors.avoid(failure.executor().id()));
    left.forEach(ticket -> ticket.aborts++);
    boolean noneLeft = executors.usable().isEmpty() && executors.avoidsAny();
    if (left.stream()
        .anyMatch(ticket -> !ticket.pinned && (noneLeft || ticket.aborts > MOST_ABORTS))) {
      Incident one = failures.iterator().next();
      throw new UnfinishedException("Spark gave up on " + one.executor() + ": " + one.reason());
    }
    restart(left);
  }

  private boolean isAwaitedFrom(String job, Ticket ticket) {
    return open.contains(ticket) && ticket.job.equals(job);
  }

  private void restart(Collection<Ticket> tickets) {
    for (Ticket ticket : tickets) {
      if (ticket.pinned && (isStranded(ticket) || ticket.aborts > MOST_ABORTS)) {
        settle(ticket);
      } else if (!ticket.job.isEmpty()) {
        ticket.job = "";
        unsent.add(ticket);
      }
    }
    flush();
  }

  private boolean isStranded(Ticket ticket) {
    return ticket.place != null && !executors.isUsable(ticket.place.id());
  }

  private void review() throws UnfinishedException {
    sinceReview = clock.start();
    Set<Ticket> late = new LinkedHashSet<>();
    Set<String> stalledHosts = new TreeSet<>();
    for (TaskWatch.Attempt attempt : ownAttempts()) {
      List<Ticket> tickets = ticketsByJob.get(attempt.job());
      Ticket ticket = tickets == null ? null : tickets.get(attempt.index());
      if (isStuck(attempt, ticket)) {
        stalledHosts.add(attempt.executor().host());
        blame(attempt);
        if (ticket != null && isAwaitedFrom(attempt.job(), ticket)) {
          late.add(ticket);
        }
      } else if (attempt.standstill().seconds() < sinceProgress.seconds() && attempt.steps() > 0) {
        sinceProgress = attempt.standstill();
      }
    }
    open.stream().filter(this::isStranded).forEach(late::add);
    restart(late);
    List.copyOf(ticketsByJob.entrySet()).stream()
        .filter(job -> job.getValue().stream().noneMatch(open::contains))
        .forEach(job -> spark.cancel(job.getKey()));
    requireProgress(stalledHosts);
  }

  private List<TaskWatch.Attempt> ownAttempts() {
    return spark.attempts().running().stream()
        .filter(one -> one.job().startsWith(jobPrefix))
        .toList();
  }

  /** An attempt that nobody waits for any more may still hang, and hold its core. */
  private boolean isStuck(TaskWatch.Attempt attempt, @Nullable Ticket ticket) {
    return attempt.standstill().isPast(longestStandstill)
        || (ticket != null
            && attempt.age().isPast(longestStandstill)
            && attempt.age().seconds() > TIMES_EXPECTED * ticket.expectedSeconds.getAsDouble());
  }

  private void blame(TaskWatch.Attempt attempt) {
    if (blamed.add(attempt.id())) {
      String late = "a task had not returned after " + (long) attempt.age().seconds() + " s";
      executors.report(
          spark.attempts().isSilent(attempt.executor(), heartbeat.plusSeconds(4))
              ? new Incident(
                  attempt.executor(), Incident.Type.SILENT, "its heartbeats stopped, and " + late)
              : new Incident(attempt.executor(), Incident.Type.STUCK, late));
      executors.avoid(attempt.executor().id());
    }
  }

  private void requireProgress(Set<String> stalledHosts) throws UnfinishedException {
    if (open.isEmpty() || !sinceProgress.isPast(longestStandstill)) {
      changesAtProgress = executors.changes();
    }
    // A borrowed context may wait for cores for as long as its owner likes, but not on bad hosts.
    boolean troubled =
        !stalledHosts.isEmpty() || executors.changes() - changesAtProgress > MOST_ABORTS;
    Duration patience =
        troubled ? ObjectUtils.min(cluster.patience(), LONGEST_TROUBLE) : cluster.patience();
    if (open.isEmpty()) {
      sinceProgress = clock.start();
    } else if (sinceProgress.seconds() - (double) longestStandstill.toSeconds()
        > (double) patience.toSeconds()) {
      String hosts = String.join(", ", stalledHosts.isEmpty() ? executors.hosts() : stalledHosts);
      throw new UnfinishedException(
          "no task has got anywhere for %d s, on %s"
              .formatted((long) sinceProgress.seconds(), StringUtils.abbreviate(hosts, 400)));
    }
  }

  /** Drops every task, and blames the executors of those that have been running for this long. */
  public void giveUp(Duration age) {
    ownAttempts().stream().filter(attempt -> attempt.age().isPast(age)).forEach(this::blame);
    List.copyOf(open).forEach(this::settle);
  }

  /** Cancels whatever still runs. */
  @Override
  public void close() {
    try {
      Timer timer = clock.start();
      for (double cancelAt = 0.05; !ticketsByJob.isEmpty() && !timer.isPast(LONGEST_CANCELLING); ) {
        if (clock.await(events, 0.05) instanceof End end) {
          ticketsByJob.remove(end.job);
        }
        // Again and again, since a job may be on its way to the scheduler.
        if (timer.seconds() >= cancelAt) {
          List.copyOf(ticketsByJob.keySet()).forEach(spark::cancel);
          cancelAt = timer.seconds() + 0.1;
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (jobs > 0) {
      spark.catchUp();
    }
  }
}
