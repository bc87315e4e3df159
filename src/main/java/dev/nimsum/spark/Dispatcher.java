package dev.nimsum.spark;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;

import dev.nimsum.executor.Executor;
import dev.nimsum.executor.Incident;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.DoubleSupplier;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Gets each assignment answered once. Spark retries a task that fails, but may do so on the same
 * bad executor until it gives up, and waits for ever for one that hangs. So the dispatcher avoids
 * such an executor and hands its work to the others. Of two answers, the first counts.
 */
public final class Dispatcher<A, R> implements AutoCloseable {
  private static final Duration REVIEW_EVERY = Duration.ofMillis(500);

  private static final Duration LONGEST_TROUBLE = Duration.ofMinutes(2);
  private static final int MOST_ABORTS = 10;

  /**
   * An assignment that awaits its answer. A pinned one is dropped if its executor cannot give it.
   */
  private final class Ticket {
    final A assignment;
    final boolean pinned;
    @Nullable Executor place;
    String job = "";
    int aborts;

    Ticket(A assignment, @Nullable Executor pin) {
      this.assignment = assignment;
      pinned = pin != null;
      place = pin;
    }
  }

  private final Cluster cluster;
  private final Clock clock;
  private final ExecutorWatch executors;
  private final Work<A, R> work;
  private final Jobs<A, R> jobs;
  private final TaskWatch tasks;
  private final Stalls stalls;
  private final Set<Ticket> open = new LinkedHashSet<>();
  private final Map<String, List<Ticket>> ticketsByJob = new HashMap<>();
  private final Map<Executor, Integer> load = new HashMap<>();
  private final Set<Long> blamed = new HashSet<>();
  private final Queue<Jobs.End> ended = new ArrayDeque<>();
  private Timer sinceReview;
  private Timer sinceProgress;
  private int changesAtProgress;

  public Dispatcher(Cluster cluster, Work<A, R> work) {
    this.cluster = cluster;
    this.work = work;
    clock = cluster.clock();
    sinceReview = clock.start();
    sinceProgress = sinceReview;
    executors = cluster.watch();
    jobs = new Jobs<>(cluster.spark(), work);
    tasks = jobs.newWatch(cluster);
    stalls = new Stalls(tasks, cluster.heartbeat());
    cluster.spark().sc().addSparkListener(tasks);
  }

  /** Returns the number of tasks that are queued or running. */
  public int pending() {
    return open.size();
  }

  public int pendingOn(Executor executor) {
    return load.getOrDefault(executor, 0);
  }

  /** Starts a job whose tasks may run anywhere. */
  public void submit(List<A> assignments) {
    issue(assignments.stream().map(one -> new Ticket(one, null)).toList());
  }

  /** Starts a job whose tasks are each meant for one executor. */
  public void submit(Map<Executor, List<A>> byExecutor) {
    List<Ticket> tickets = new ArrayList<>();
    byExecutor.forEach(
        (executor, own) -> own.forEach(one -> tickets.add(new Ticket(one, executor))));
    start(tickets);
  }

  /** Leaves the choice of executors to Spark for as long as all are to be trusted. */
  private void issue(List<Ticket> tickets) {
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
    if (!tickets.isEmpty()) {
      String job =
          jobs.start(
              tickets.stream().map(ticket -> ticket.assignment).toList(),
              tickets.stream().map(ticket -> ticket.place).filter(Objects::nonNull).toList());
      ticketsByJob.put(job, tickets);
      for (Ticket ticket : tickets) {
        ticket.job = job;
        reopen(ticket);
      }
    }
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

  /** Returns the answers that have arrived, after a short wait if there are none. */
  public List<R> poll() throws InterruptedException, UnfinishedException {
    List<R> answers = new ArrayList<>();
    poll((assignment, answer) -> answers.add(answer));
    return answers;
  }

  /** Hands each answer that has arrived to {@code taker}, beside its assignment. */
  public void poll(BiConsumer<A, R> taker) throws InterruptedException, UnfinishedException {
    // All that can throw comes first, so that no answer is lost to it.
    cluster.requireAlive();
    while (!ended.isEmpty()) {
      conclude(ended.remove());
    }
    // A review looks at every task, so with many it comes less often.
    if (sinceReview.isPast(REVIEW_EVERY.plusMillis(Math.min(2000, open.size() / 10)))) {
      review();
    }
    for (Jobs.Event event : jobs.poll()) {
      if (event instanceof Jobs.End end) {
        ended.add(end);
      } else if (event instanceof Jobs.Answer answer) {
        Ticket ticket = requireNonNull(ticketsByJob.get(answer.job())).get(answer.index());
        if (settle(ticket)) {
          sinceProgress = clock.start();
          JavaSerialization.<List<R>>decode(answer.bytes().array())
              .forEach(one -> taker.accept(ticket.assignment, one));
        }
      }
    }
  }

  /** Goes on without the executors on which Spark gave up a job, if any other is left. */
  private void conclude(Jobs.End end) throws UnfinishedException {
    List<Ticket> left =
        requireNonNull(ticketsByJob.remove(end.job())).stream()
            .filter(one -> isAwaitedFrom(end.job(), one))
            .toList();
    if (!left.isEmpty()) {
      cluster.catchUp();
    }
    Collection<Incident> failures = tasks.takeFailures(end.job());
    if (left.isEmpty()) {
      return;
    }
    if (failures.isEmpty()) {
      throw UnfinishedException.causedBy("Spark gave up", requireNonNull(end.failure()));
    }
    failures.forEach(failure -> executors.avoid(failure.executor().id()));
    left.forEach(ticket -> ticket.aborts++);
    boolean noneLeft = executors.usable().isEmpty() && executors.avoidsAny();
    if (left.stream()
        .anyMatch(ticket -> !ticket.pinned && (noneLeft || ticket.aborts > MOST_ABORTS))) {
      Incident one = failures.iterator().next();
      throw new UnfinishedException("Spark gave up on " + one.executor() + ": " + one.reason());
    }
    reissue(left);
  }

  private boolean isAwaitedFrom(String job, Ticket ticket) {
    return open.contains(ticket) && ticket.job.equals(job);
  }

  private void reissue(Collection<Ticket> tickets) {
    issue(tickets.stream().filter(ticket -> !ticket.pinned).toList());
    List<Ticket> pinned = tickets.stream().filter(ticket -> ticket.pinned).toList();
    pinned.forEach(this::settle);
    start(
        pinned.stream()
            .filter(ticket -> !isStranded(ticket) && ticket.aborts <= MOST_ABORTS)
            .toList());
  }

  private boolean isStranded(Ticket ticket) {
    return ticket.place != null && !executors.isUsable(ticket.place.id());
  }

  private void review() throws UnfinishedException {

    sinceReview = clock.start();
    Set<Ticket> late = new LinkedHashSet<>();
    Set<String> stalledHosts = new TreeSet<>();
    for (TaskWatch.Attempt attempt : tasks.running()) {
      Ticket ticket = ticketOf(attempt);
      // An attempt that nobody waits for any more may still hang, and hold its core.
      DoubleSupplier expected =
          () ->
              ticket == null
                  ? Double.POSITIVE_INFINITY
                  : work.expectedSeconds().applyAsDouble(ticket.assignment);
      if (stalls.isStalled(attempt, expected)) {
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
    reissue(late);
    ticketsByJob.forEach(
        (job, tickets) -> {
          if (tickets.stream().noneMatch(open::contains)) {
            jobs.cancel(job);
          }
        });
    requireProgress(stalledHosts);
  }

  private @Nullable Ticket ticketOf(TaskWatch.Attempt attempt) {
    List<Ticket> tickets = ticketsByJob.get(attempt.job());
    return tickets == null ? null : tickets.get(attempt.index());
  }

  private void blame(TaskWatch.Attempt attempt) {
    if (blamed.add(attempt.id())) {
      executors.report(stalls.blame(attempt));
      executors.avoid(attempt.executor().id());
    }
  }

  private void requireProgress(Set<String> stalledHosts) throws UnfinishedException {
    if (open.isEmpty() || !sinceProgress.isPast(stalls.limit())) {
      changesAtProgress = executors.changes();
    }
    // A borrowed context may wait for cores for as long as its owner likes, but not on bad hosts.
    boolean troubled =
        !stalledHosts.isEmpty() || executors.changes() - changesAtProgress > MOST_ABORTS;
    Duration patience =
        troubled ? ObjectUtils.min(cluster.patience(), LONGEST_TROUBLE) : cluster.patience();
    if (open.isEmpty()) {
      sinceProgress = clock.start();
    } else if (sinceProgress.seconds() - (double) stalls.limit().toSeconds()
        > (double) patience.toSeconds()) {
      String hosts = String.join(", ", stalledHosts.isEmpty() ? executors.hosts() : stalledHosts);
      throw new UnfinishedException(
          "no task has got anywhere for %d s, on %s"
              .formatted((long) sinceProgress.seconds(), StringUtils.abbreviate(hosts, 400)));
    }
  }

  /** Drops every task, and blames the executors of those that have been running for this long. */
  public void giveUp(Duration age) {
    for (TaskWatch.Attempt attempt : tasks.running()) {
      if (attempt.age().isPast(age)) {
        blame(attempt);
      }
    }
    List.copyOf(open).forEach(this::settle);
  }

  /** Cancels whatever still runs. */
  @Override
  public void close() {
    jobs.close();
    cluster.catchUp();
    cluster.spark().sc().removeSparkListener(tasks);
  }
}
