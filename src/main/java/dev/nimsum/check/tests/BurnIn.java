package dev.nimsum.check.tests;

import static java.util.Comparator.comparingDouble;

import dev.nimsum.check.verdict.Observation;
import dev.nimsum.count.Splitter;
import dev.nimsum.executor.Executor;
import dev.nimsum.result.Mismatch;
import dev.nimsum.spark.Monitor;
import dev.nimsum.spark.UnfinishedException;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Keeps every core at one test for that test's part of the duration. */
final class BurnIn {
  /** Spark's scheduler does nothing else while it starts a job's tasks. */
  private static final int LARGEST_BATCH = 2048;

  /** Of the usual length, for a task at the end. */
  private static final double SHORTEST_SHARE = 0.15;

  private static final int MOST_RERUNS = 10;

  /** Enough to outweigh a dip in a short check. In a long one, the burn-in itself does that. */
  private static final int REPEAT_SECONDS = 3;

  private final CoreTest test;
  private final Session session;
  private final double from;
  private final double to;
  private final boolean last;
  private final boolean keepsSpares;
  private double fedAt = Double.NEGATIVE_INFINITY;
  private boolean lastBatchWasFull;
  private long seeds;
  private double work;

  BurnIn(CoreTest test, Session session) {
    this.test = test;
    this.session = session;
    List<CoreTest> all =
        session.plan.tests().stream()
            .filter(CoreTest.class::isInstance)
            .map(CoreTest.class::cast)
            .toList();
    double unit =
        session.plan.duration().toSeconds()
            / (double) all.stream().mapToInt(CoreTest::weight).sum();
    from = unit * all.subList(0, all.indexOf(test)).stream().mapToInt(CoreTest::weight).sum();
    to = from + unit * test.weight();
    last = all.indexOf(test) == all.size() - 1;
    keepsSpares = !session.cluster.growsOnDemand();
  }

  /** The next test's tasks queue up behind this one's last, so that no core waits for another. */
  void run() throws UnfinishedException, InterruptedException {
    session.begin(test, from, to - from, taskSeconds());
    do {
      feed();
      session.turn();
      double done = session.now() / (double) session.plan.duration().toSeconds();
      double soFar = work / Math.max(1e-3, session.now() - from) * session.now();
      session
          .monitor()
          .progress(
              new Monitor.Progress(
                  soFar,
                  soFar / Math.min(1, done),
                  session.now(),
                  test.standard().unit(),
                  session.cluster.slots()));
    } while (session.now() < to - (last ? 0 : SHORTEST_SHARE * taskSeconds()) || lastBatchWasFull);
    if (last) {
      session.awaitAnswers(Session.GRACE.plusSeconds((long) taskSeconds()));
    }
  }

  /** Keeps every core of some hosts at the test for a little longer. */
  void prolong(Set<String> hosts) throws UnfinishedException, InterruptedException {
    for (Session.Seat seat : session.seats()) {
      if (hosts.contains(session.hostOf(seat.executor))) {
        IntStream.range(0, seat.executor.slots()).forEach(core -> send(seat, REPEAT_SECONDS, true));
      }
    }
    session.awaitAnswers(Session.GRACE.plusSeconds(REPEAT_SECONDS));
  }

  /** Gives each core a task to run and one to wait, in few enough jobs for a large cluster. */
  private void feed() {
    double length = taskSeconds();
    double sinceFed = session.now() - fedAt;
    ToDoubleFunction<Session.Seat> load =
        seat -> session.courier.pendingOn(seat.executor) / (double) seat.executor.slots();
    if (sinceFed < length / 100
        || (sinceFed < length / 4
            && !lastBatchWasFull
            && session.seats().stream().mapToDouble(load).allMatch(x -> x >= 1))) {
      return;
    }
    fedAt = session.now();
    int room = LARGEST_BATCH;
    for (Session.Seat seat : session.seats().stream().sorted(comparingDouble(load)).toList()) {
      room -= topUp(seat, room, length);
    }
    lastBatchWasFull = room <= 0;
  }

  private int topUp(Session.Seat seat, int room, double length) {
    int slots = seat.executor.slots();
    int pending = session.courier.pendingOn(seat.executor);
    // However short the check, every executor has a task of every test.
    boolean first = !seat.test.equals(test.name());
    // Idle cores everywhere come before spare tasks anywhere.
    int depth = pending < slots ? slots : pending <= 1.5 * slots && keepsSpares ? 2 * slots : 0;
    int sent = 0;
    for (; sent < room && (pending + sent < depth || (first && sent == 0)); sent++) {
      double start = seat.timetable.nextStart(pending + sent, fedAt);
      double seconds = Math.min(length, to - start);
      if (seconds < length * SHORTEST_SHARE && !(first && sent == 0)) {
        break;
      }
      seconds = Math.max(seconds, length * SHORTEST_SHARE);
      seat.test = test.name();
      seat.timetable.add(start + seconds);
      send(seat, seconds, false);
    }
    return sent;
  }

  private void send(Session.Seat seat, double seconds, boolean repeat) {
    Lap.Order order =
        new Lap.Order(
            test, session.plan, ++seeds, seconds, Long.MAX_VALUE, drillFor(seat.executor));
    session.courier.send(seat.executor, seconds, order, lap -> take(seat, order, lap, repeat));
  }

  private @Nullable String drillFor(Executor executor) {
    boolean struck =
        session.strikes(Plan.SLOW, executor)
            || test.drills().stream()
                .anyMatch(
                    drill ->
                        drill.equals(IntegerTest.ZERO)
                            ? session.strikes(drill, executor)
                            : session.strikesOnce(drill, executor));
    return struck ? session.plan.drill() : null;
  }

  private void take(Session.Seat seat, Lap.Order order, Lap lap, boolean repeat) {
    String host = session.hostOf(seat.executor);
    String id = seat.executor.id();
    seat.timetable.answered(session.now());
    work += lap.steps() * test.workInAStep();
    session.observe(
        new Observation.Sample(
            test.name(),
            host,
            id,
            session.now(),
            lap.steps() * test.workInAStep(),
            lap.cost(),
            lap.busySeconds(),
            lap.part(),
            repeat));
    lap.compare(order)
        .map(wrong -> wrong.on(host, id, lap.cost().cpus()))
        .ifPresent(
            wrong -> {
              session.observe(new Observation.Wrong(test.name(), wrong));
              if (seat.reruns++ < MOST_RERUNS) {
                String lasting = IntegerTest.ZERO.equals(order.drill()) ? order.drill() : null;
                Lap.Order again =
                    new Lap.Order(
                        test,
                        session.plan,
                        order.seed(),
                        5 * order.seconds(),
                        lap.steps(),
                        lasting);
                session.courier.send(
                    seat.executor,
                    again.seconds(),
                    again,
                    rerun ->
                        session.observe(
                            new Observation.Wrong(
                                test.name(),
                                wrong.with(
                                    new Mismatch.Rerun(
                                        rerun.compare(again).isPresent(), host, id)))));
              }
            });
  }

  /** A second, or as much longer as the driver needs to keep up; but always several to a check. */
  private double taskSeconds() {
    double needed =
        Splitter.easySeconds(
            session.cluster.slots()
                + 20 * Math.min(Courier.MOST_OWN_JOBS, session.cluster.watch().count()));
    return Math.max(1, Math.min(needed, session.plan.duration().toSeconds() / 8.0));
  }
}
