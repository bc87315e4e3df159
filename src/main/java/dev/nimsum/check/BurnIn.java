package dev.nimsum.check;

import static java.util.Comparator.comparingDouble;

import dev.nimsum.count.Splitter;
import dev.nimsum.executor.Executor;
import dev.nimsum.range.Range;
import dev.nimsum.spark.Cluster;
import dev.nimsum.spark.Dispatcher;
import dev.nimsum.spark.Task;
import dev.nimsum.spark.Timer;
import dev.nimsum.spark.UnfinishedException;
import dev.nimsum.spark.Work;
import dev.nimsum.task.BurnTask;
import dev.nimsum.task.Tally;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.apache.commons.lang3.ObjectUtils;

/** Keeps every core counting until the time is up. Each task is placed, and sized for its place. */
final class BurnIn {
  /** Tasks are cut to end on time, so one that is this late will not come. */
  static final Duration GRACE = Duration.ofSeconds(15);

  /** The work in a task before its executor's rate is known. */
  private static final double FIRST_WORK = 1 << 28;

  /** Spark's scheduler does nothing else while it starts a job's tasks. */
  private static final int LARGEST_BATCH = 2048;

  /** Of the usual length, for a task at the end. */
  private static final double SHORTEST_SHARE = 0.15;

  /** Executors fetch a job's code from one another, so a shared job spreads one's bad link. */
  private static final int MOST_OWN_JOBS = 64;

  private final CheckRequest request;
  private final Cluster cluster;
  private final CheckLog log;
  private final Stints stints;
  private final Map<String, Double> rateByExecutor = new HashMap<>();
  private final Map<Executor, Timetable> timetables = new HashMap<>();
  private final Timer clock = Timer.start();
  private boolean lastBatchWasFull;
  private double fedAt = Double.NEGATIVE_INFINITY;

  BurnIn(CheckRequest request, Cluster cluster, CheckLog log) {
    this.request = request;
    this.cluster = cluster;
    this.log = log;
    stints = new Stints(request.fault());
  }

  void run(Task<BurnTask.Stint, BurnTask.Lap> task, Runnable everyMoment)
      throws UnfinishedException, InterruptedException {
    // In a short check, an executor's first task may still be loading its classes at the end.
    Duration latest = ObjectUtils.max(request.duration(), GRACE).plus(GRACE);
    Work<BurnTask.Stint, BurnTask.Lap> work =
        new Work<>(task, this::describe, stint -> 2 * taskSeconds());
    try (Dispatcher<BurnTask.Stint, BurnTask.Lap> tasks = new Dispatcher<>(cluster, work)) {
      while (!clock.isPast(request.duration()) || (tasks.pending() > 0 && !clock.isPast(latest))) {
        feed(tasks);
        for (BurnTask.Lap lap : tasks.poll()) {
          String executor = lap.scan().machine().executor();
          rateByExecutor.put(executor, lap.work() / lap.sum(Tally.Cost::seconds));
          Optional<Executor> same = cluster.watch().find(executor);
          same.map(timetables::get).ifPresent(timetable -> timetable.answered(clock.seconds()));
          if (log.add(lap, clock.seconds()) && !clock.isPast(request.duration())) {
            same.ifPresent(there -> tasks.submit(Map.of(there, List.of(Stints.rerunOf(lap)))));
          }
        }
        log.tick(cluster, clock.seconds());
        everyMoment.run();
      }
      tasks.blameOlderThan(GRACE.minusSeconds(5).plusSeconds((long) (2 * taskSeconds())));
    }
  }

  /** Gives each core a task to run and one to wait, in few enough jobs for a large cluster. */
  private void feed(Dispatcher<BurnTask.Stint, BurnTask.Lap> tasks) {
    double length = taskSeconds();
    double sinceFed = clock.seconds() - fedAt;
    if (sinceFed < length / 100) {
      return;
    }
    ToDoubleFunction<Executor> load = one -> tasks.pendingOn(one) / (double) one.slots();
    List<Executor> executors = cluster.watch().usable();
    boolean hungry = lastBatchWasFull || executors.stream().mapToDouble(load).anyMatch(x -> x < 1);
    if (!hungry && sinceFed < length / 4) {
      return;
    }
    fedAt = clock.seconds();
    Map<Executor, List<BurnTask.Stint>> batch = new LinkedHashMap<>();
    int room = LARGEST_BATCH;
    for (Executor executor : executors.stream().sorted(comparingDouble(load)).toList()) {
      List<BurnTask.Stint> own = topUp(executor, tasks.pendingOn(executor), room, length);
      batch.put(executor, own);
      room -= own.size();
    }
    lastBatchWasFull = room <= 0;
    if (executors.size() <= MOST_OWN_JOBS) {
      batch.forEach((executor, own) -> tasks.submit(Map.of(executor, own)));
    } else {
      tasks.submit(batch);
    }
  }

  private List<BurnTask.Stint> topUp(Executor executor, int pending, int room, double length) {
    Double rate = rateByExecutor.get(executor.id());
    int slots = executor.slots();
    Timetable timetable = timetables.computeIfAbsent(executor, unused -> new Timetable(slots));
    // Idle cores everywhere come before spare tasks anywhere.
    int depth = pending < slots ? slots : pending <= 1.5 * slots ? 2 * slots : 0;
    // Until its rate is known, an executor's tasks are too short to be worth one for each core.
    int wanted = rate == null ? Math.min(1, slots) : Math.min(depth, pending + room);
    List<BurnTask.Stint> own = new ArrayList<>();
    for (int place = pending; place < wanted; place++) {
      double start = timetable.nextStart(place, fedAt);
      double seconds = Math.min(length, request.duration().toSeconds() - start);
      if (seconds < length * SHORTEST_SHARE) {
        break;
      }
      own.add(stints.next(rate == null ? FIRST_WORK : rate * seconds, executor.host()));
      timetable.add(rate == null ? start : start + seconds);
    }
    return own;
  }

  /** A second, or as much longer as the driver needs to keep up; but always several to a check. */
  private double taskSeconds() {
    double needed =
        Splitter.easySeconds(
            cluster.slots() + 20 * Math.min(MOST_OWN_JOBS, cluster.watch().count()));
    return Math.max(1, Math.min(needed, request.duration().toSeconds() / 8.0));
  }

  private String describe(List<BurnTask.Stint> job) {
    return "nimsum run %s: burn-in, n in %s"
        .formatted(
            request.runId(),
            new Range(
                job.get(0).scan().range().from(), job.get(job.size() - 1).scan().range().to()));
  }
}
