package dev.nimsum.check.workload;

import static java.util.Comparator.comparingDouble;

import dev.nimsum.base.Figures;
import dev.nimsum.check.verdict.Observation;
import dev.nimsum.count.Mismatch;
import dev.nimsum.count.Splitter;
import dev.nimsum.spark.Dispatcher;
import dev.nimsum.spark.Incident;
import dev.nimsum.spark.Monitor;
import dev.nimsum.spark.UnfinishedException;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Keeps every core at one test for that test's part of the duration. */
final class BurnIn {
  /** Spark's scheduler does nothing else while it starts a job's tasks. */
  private static final int LARGEST_BATCH = 2048;

  /** Of the usual length, for a task at the end. */
  private static final double SHORTEST_SHARE = 0.15;

  private static final int MOST_RERUNS = 10;

  /** What the repeats of all its tests may take together, which leaves time for disks and links. */
  private static final double REPEATS_SECONDS = 20;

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
    from = session.plan.startOf(test);
    to = from + session.plan.secondsOf(test);
    last = session.plan.burnIn().dropWhile(one -> !one.equals(test)).count() == 1;
    keepsSpares = !session.cluster.growsOnDemand();
  }

  /** The next test's tasks queue up behind this one's last, so that no core waits for another. */
  void run() throws UnfinishedException, InterruptedException {
    do {
      feed();
      session.turn();
      showProgress();
    } while (session.now() < to - (last ? 0 : SHORTEST_SHARE * taskSeconds()) || lastBatchWasFull);
    if (last) {
      session.awaitAnswers(Session.GRACE.plusSeconds((long) taskSeconds()));
      session.burnIn.report();
    }
  }

  private void showProgress() {
    double share = Math.min(1, session.now() / session.plan.seconds());
    // As if this test had run from the start, so that the rate shown is its own.
    double soFar = work / Math.max(1e-3, session.now() - from) * session.now();
    String unit = test.spec().unit();
    session.monitor.progress(Monitor.Progress.steady(soFar, soFar / share, session.now(), unit));
  }

  /** Has some hosts run the whole test again. Anything shorter could not outweigh the first run. */
  void repeat(Set<String> hosts) throws UnfinishedException, InterruptedException {
    if (session.now() + to - from > session.plan.seconds() + REPEATS_SECONDS + taskSeconds()) {
      return;
    }
    Map<String, CoreSums> again = new TreeMap<>();
    for (ExecutorPool.Member member : session.pool.ready()) {
      for (int core = 0; hosts.contains(member.host) && core < member.executor.slots(); core++) {
        CoreSums sums =
            again.computeIfAbsent(member.host, host -> new CoreSums(test, session.plan));
        send(member, to - from, done -> sums.add(done, to));
      }
    }
    session.awaitAnswers(Session.GRACE.plusSeconds((long) (to - from)));
    again.forEach((host, sums) -> session.burnIn.reportRepeat(host, test, sums));
  }

  /** Gives each core a task to run and one to wait, in few enough jobs for a large cluster. */
  private void feed() {
    double length = taskSeconds();
    double sinceFed = session.now() - fedAt;
    ToDoubleFunction<ExecutorPool.Member> load =
        member -> session.dispatcher.pendingOn(member.executor) / (double) member.executor.slots();
    if (sinceFed < length / 100
        || (sinceFed < length / 4
            && !lastBatchWasFull
            && session.pool.ready().stream().mapToDouble(load).allMatch(x -> x >= 1))) {
      return;
    }
    fedAt = session.now();
    int room = LARGEST_BATCH;
    for (ExecutorPool.Member member :
        session.pool.ready().stream().sorted(comparingDouble(load)).toList()) {
      room -= topUp(member, room, length);
    }
    lastBatchWasFull = room <= 0;
  }

  private int topUp(ExecutorPool.Member member, int room, double length) {
    int slots = member.executor.slots();
    int pending = session.dispatcher.pendingOn(member.executor);
    // However short the check, every executor has a task of every test.
    boolean first = !member.test.equals(test.name());
    // Idle cores everywhere come before spare tasks anywhere.
    int depth = pending < slots ? slots : pending <= 1.5 * slots && keepsSpares ? 2 * slots : 0;
    int sent = 0;
    for (; sent < room && (pending + sent < depth || (first && sent == 0)); sent++) {
      double start = member.timetable.nextStart(pending + sent, fedAt);
      double seconds = Math.min(length, to - start);
      if (seconds < length * SHORTEST_SHARE && !(first && sent == 0)) {
        break;
      }
      seconds = Math.max(seconds, length * SHORTEST_SHARE);
      member.test = test.name();
      member.timetable.add(start + seconds);
      send(member, seconds, done -> take(member, done, length));
    }
    return sent;
  }

  private void send(ExecutorPool.Member member, double seconds, Consumer<BurnInTask.Done> onDone) {
    BurnInTask task =
        new BurnInTask(test, session.plan, ++seeds, seconds, Long.MAX_VALUE, drillFor(member.host));
    Consumer<BurnInTask.Done> audit =
        done -> task.compare(done).ifPresent(wrong -> runAgain(member, task, done, wrong));
    session.send(member.executor, seconds, task, onDone.andThen(audit));
  }

  private @Nullable String drillFor(String host) {
    String drill = session.plan.drill();
    if (drill == null || !(drill.equals(Plan.SLOW) || test.drills().contains(drill))) {
      return null;
    }
    boolean lasts = drill.equals(Plan.SLOW) || drill.equals(IntegerWorkload.ZERO);
    boolean strikes =
        lasts ? session.drills.strikes(drill, host) : session.drills.strikesOnce(drill, host);
    return strikes ? drill : null;
  }

  private void take(ExecutorPool.Member member, BurnInTask.Done done, double length) {
    member.timetable.answered(session.now());
    work += done.steps() * test.workInAStep();
    OptionalDouble silence = session.burnIn.add(member, test, done, session.now(), length);
    if (silence.isPresent()) {
      String cause =
          "it gave no answer for " + Figures.duration(silence.getAsDouble()) + " while others did";
      session.observe(new Incident(member.executor, Incident.Type.STUCK, cause));
    }
  }

  /** Reports a wrong answer, and tells a one-off from a repeatable fault. */
  private void runAgain(
      ExecutorPool.Member member, BurnInTask task, BurnInTask.Done done, Mismatch found) {
    Mismatch wrong = found.on(member.host, member.executor.id(), done.cost().cpus());
    session.observe(new Observation.Wrong(test.name(), wrong));
    if (member.reruns++ >= MOST_RERUNS) {
      return;
    }
    String lastingDrill = IntegerWorkload.ZERO.equals(task.drill()) ? task.drill() : null;
    BurnInTask again =
        new BurnInTask(
            test, session.plan, task.seed(), 5 * task.seconds(), done.steps(), lastingDrill);
    session.send(
        member.executor, again.seconds(), again, answer -> takeRerun(member, again, answer, wrong));
  }

  private void takeRerun(
      ExecutorPool.Member member, BurnInTask again, BurnInTask.Done answer, Mismatch wrong) {
    if (session.now() <= session.plan.seconds()) {
      session.burnIn.addTime(member, answer, session.now(), again.seconds());
    }
    boolean repeated = again.compare(answer).isPresent();
    Mismatch.Rerun rerun = new Mismatch.Rerun(repeated, member.host, member.executor.id());
    session.observe(new Observation.Wrong(test.name(), wrong.withRerun(rerun)));
  }

  /** A second, or as much longer as the driver needs to keep up; but always several to a check. */
  private double taskSeconds() {
    int jobs = Math.min(Dispatcher.MOST_OWN_JOBS, session.cluster.watch().count());
    double needed = Splitter.easySeconds(session.pool.slots() + 20 * jobs);
    return Math.max(1, Math.min(needed, session.plan.seconds() / 8));
  }
}
