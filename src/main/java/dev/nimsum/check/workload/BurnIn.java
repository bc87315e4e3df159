package dev.nimsum.check.workload;

import static java.util.Comparator.comparingDouble;

import dev.nimsum.check.verdict.Observation;
import dev.nimsum.count.Mismatch;
import dev.nimsum.count.Splitter;
import dev.nimsum.spark.Dispatcher;
import dev.nimsum.spark.Executor;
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

  private final CoreWorkload test;
  private final Session session;
  private final double from;
  private final double to;
  private final boolean last;
  private final boolean keepsSpares;
  private double fedAt = Double.NEGATIVE_INFINITY;
  private boolean lastBatchWasFull;
  private long seeds;
  private double work;

  BurnIn(CoreWorkload test, Session session) {
    this.test = test;
    this.session = session;
    List<CoreWorkload> all =
        session.plan.tests().stream()
            .filter(CoreWorkload.class::isInstance)
            .map(CoreWorkload.class::cast)
            .toList();
    double unit =
        session.plan.duration().toSeconds()
            / (double) all.stream().mapToInt(CoreWorkload::weight).sum();
    from = unit * all.subList(0, all.indexOf(test)).stream().mapToInt(CoreWorkload::weight).sum();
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
                  test.spec().unit(),
                  session.cluster.slots()));
    } while (session.now() < to - (last ? 0 : SHORTEST_SHARE * taskSeconds()) || lastBatchWasFull);
    if (last) {
      session.awaitAnswers(Session.GRACE.plusSeconds((long) taskSeconds()));
    }
  }

  /** Keeps every core of some hosts at the test for a little longer. */
  void prolong(Set<String> hosts) throws UnfinishedException, InterruptedException {
    for (Session.ExecutorState state : session.ready()) {
      if (hosts.contains(session.hostOf(state.executor))) {
        IntStream.range(0, state.executor.slots())
            .forEach(core -> send(state, REPEAT_SECONDS, true));
      }
    }
    session.awaitAnswers(Session.GRACE.plusSeconds(REPEAT_SECONDS));
  }

  /** Gives each core a task to run and one to wait, in few enough jobs for a large cluster. */
  private void feed() {
    double length = taskSeconds();
    double sinceFed = session.now() - fedAt;
    ToDoubleFunction<Session.ExecutorState> load =
        state -> session.dispatcher.pendingOn(state.executor) / (double) state.executor.slots();
    if (sinceFed < length / 100
        || (sinceFed < length / 4
            && !lastBatchWasFull
            && session.ready().stream().mapToDouble(load).allMatch(x -> x >= 1))) {
      return;
    }
    fedAt = session.now();
    int room = LARGEST_BATCH;
    for (Session.ExecutorState state :
        session.ready().stream().sorted(comparingDouble(load)).toList()) {
      room -= topUp(state, room, length);
    }
    lastBatchWasFull = room <= 0;
  }

  private int topUp(Session.ExecutorState state, int room, double length) {
    int slots = state.executor.slots();
    int pending = session.dispatcher.pendingOn(state.executor);
    // However short the check, every executor has a task of every test.
    boolean first = !state.test.equals(test.name());
    // Idle cores everywhere come before spare tasks anywhere.
    int depth = pending < slots ? slots : pending <= 1.5 * slots && keepsSpares ? 2 * slots : 0;
    int sent = 0;
    for (; sent < room && (pending + sent < depth || (first && sent == 0)); sent++) {
      double start = state.timetable.nextStart(pending + sent, fedAt);
      double seconds = Math.min(length, to - start);
      if (seconds < length * SHORTEST_SHARE && !(first && sent == 0)) {
        break;
      }
      seconds = Math.max(seconds, length * SHORTEST_SHARE);
      state.test = test.name();
      state.timetable.add(start + seconds);
      send(state, seconds, false);
    }
    return sent;
  }

  private void send(Session.ExecutorState state, double seconds, boolean repeat) {
    BurnInResult.Order order =
        new BurnInResult.Order(
            test, session.plan, ++seeds, seconds, Long.MAX_VALUE, drillFor(state.executor));
    session.send(state.executor, seconds, order, lap -> take(state, order, lap, repeat));
  }

  private @Nullable String drillFor(Executor executor) {
    boolean injected =
        session.injects(Plan.SLOW, executor)
            || test.drills().stream()
                .anyMatch(
                    drill ->
                        drill.equals(IntegerWorkload.ZERO)
                            ? session.injects(drill, executor)
                            : session.injectsOnce(drill, executor));
    return injected ? session.plan.drill() : null;
  }

  private void take(
      Session.ExecutorState state, BurnInResult.Order order, BurnInResult lap, boolean repeat) {
    String host = session.hostOf(state.executor);
    String id = state.executor.id();
    state.timetable.answered(session.now());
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
              if (state.reruns++ < MOST_RERUNS) {
                String lasting = IntegerWorkload.ZERO.equals(order.drill()) ? order.drill() : null;
                BurnInResult.Order again =
                    new BurnInResult.Order(
                        test,
                        session.plan,
                        order.seed(),
                        5 * order.seconds(),
                        lap.steps(),
                        lasting);
                session.send(
                    state.executor,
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
                + 20 * Math.min(Dispatcher.MOST_OWN_JOBS, session.cluster.watch().count()));
    return Math.max(1, Math.min(needed, session.plan.duration().toSeconds() / 8.0));
  }
}
