package dev.nimsum.spark;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.toMap;

import dev.nimsum.base.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.SparkConf;

/**
 * Spark and its clock, in the caller's thread. Time passes only while the product waits, and jumps
 * from one event to the next.
 */
public class FakeSpark implements Spark, Clock {
  private static final int MOST_FAILURES = 4;

  /** What the machines make of a task. Until they answer or fail it, it holds its slot. */
  public interface Machines {
    void start(Task<?> task, Attempt attempt);
  }

  private record Event(double at, long order, Runnable action) {}

  private static final class FakeJob {
    final String name;
    final Listener listener;
    int left;

    FakeJob(String name, Listener listener, int left) {
      this.name = name;
      this.listener = listener;
      this.left = left;
    }
  }

  private record Waiting(FakeJob job, int index, Placed placed, int failures) {}

  private static final class Node {
    final Executor executor;
    final Queue<Waiting> waiting = new ArrayDeque<>();
    final Set<Attempt> running = new LinkedHashSet<>();

    Node(Executor executor) {
      this.executor = executor;
    }
  }

  /** A task on an executor. */
  public final class Attempt {
    private final long id = order++;
    private final Waiting task;
    private final Node node;
    private boolean moves = true;

    private Attempt(Waiting task, Node node) {
      this.task = task;
      this.node = node;
    }

    public Executor executor() {
      return node.executor;
    }

    public Task.Context context() {
      return new Task.Context(node.executor.id(), node.executor.host(), () -> {});
    }

    public boolean isFirst() {
      return task.failures == 0;
    }

    /** Stops its heartbeat. */
    public void hang() {
      moves = false;
    }

    public void answerAfter(double seconds, Object answer) {
      after(seconds, () -> answer(answer));
    }

    public void answer(Object answer) {
      if (node.running.remove(this)) {
        attempts.succeeded(id);
        task.job.listener.answered(task.index, () -> answer);
        if (--task.job.left == 0) {
          end(task.job, null);
        }
        launch(node);
      }
    }

    public void fail(String reason) {
      after(0.1, () -> fail(Incident.Type.TASK_FAILED, reason));
    }

    private void fail(Incident.Type type, String reason) {
      if (node.running.remove(this)) {
        attempts.failed(id, type, reason);
        if (task.failures + 1 < MOST_FAILURES) {
          queue(new Waiting(task.job, task.index, task.placed, task.failures + 1));
        } else {
          end(task.job, new IllegalStateException(reason));
        }
        launchAll();
      }
    }
  }

  private final PriorityQueue<Event> agenda =
      new PriorityQueue<>(comparingDouble(Event::at).thenComparingLong(Event::order));
  private final ExecutorWatch executors = new ExecutorWatch(this);
  private final TaskWatch attempts = new TaskWatch(executors, this);
  private final Map<String, Node> nodes = new LinkedHashMap<>();
  private final Map<String, FakeJob> jobs = new HashMap<>();
  private final Queue<Waiting> unplaced = new ArrayDeque<>();
  private final SparkConf conf = new SparkConf(false).setMaster("spark://fake:7077");
  private Machines machines = (task, attempt) -> runHere(task, attempt, 0.01);
  private long order;
  private double now;
  private double stalled;

  public FakeSpark() {
    heartbeats();
  }

  /** Has hosts h0, h1 and so on. */
  public static FakeSpark of(int hosts, int slotsEach) {
    FakeSpark spark = new FakeSpark();
    IntStream.range(0, hosts).forEach(i -> spark.add("h" + i, slotsEach));
    return spark;
  }

  public FakeSpark with(Machines behaviour) {
    machines = behaviour;
    return this;
  }

  public FakeSpark with(String setting, String value) {
    conf.set(setting, value);
    return this;
  }

  /** Runs a task for real, and answers after so much made-up time. */
  public static void runHere(Task<?> task, Attempt attempt, double seconds) {
    try {
      attempt.answerAfter(seconds, task.run(attempt.context()));
    } catch (Exception e) {
      attempt.fail(e.toString());
    }
  }

  public Cluster cluster() {
    return new Cluster(this, true, Duration.ofMinutes(2), new Monitor() {});
  }

  public Executor add(String host, int slots) {
    Executor executor = new Executor(String.valueOf(executors.changes()), host, slots);
    nodes.put(executor.id(), new Node(executor));
    executors.added(executor);
    launchAll();
    return executor;
  }

  public void remove(Executor executor, String reason) {
    Node node = nodes.remove(executor.id());
    if (node != null) {
      executors.removed(executor.id(), reason);
      node.waiting.forEach(this::queue);
      List.copyOf(node.running).forEach(one -> one.fail(Incident.Type.TASK_LOST, reason));
      launchAll();
    }
  }

  /** Has the driver stand still. Its clock leaves that time out. */
  public void stall(double seconds) {
    stalled += seconds;
  }

  public void after(double seconds, Runnable action) {
    agenda.add(new Event(now + seconds, order++, action));
  }

  private void heartbeats() {
    nodes.forEach(
        (id, node) ->
            attempts.heartbeat(
                id,
                node.running.stream()
                    .filter(one -> one.moves)
                    .collect(toMap(one -> one.id, one -> order))));
    after(10, this::heartbeats);
  }

  @Override
  public void start(String name, String description, List<Placed> tasks, Listener listener) {
    FakeJob job = new FakeJob(name, listener, tasks.size());
    jobs.put(name, job);
    IntStream.range(0, tasks.size()).forEach(i -> queue(new Waiting(job, i, tasks.get(i), 0)));
    launchAll();
  }

  private void queue(Waiting task) {
    Node node = task.placed.place() == null ? null : nodes.get(task.placed.place().id());
    (node == null ? unplaced : node.waiting).add(task);
  }

  private void launchAll() {
    nodes.values().forEach(this::launch);
  }

  private void launch(Node node) {
    while (node.running.size() < node.executor.slots()
        && !(node.waiting.isEmpty() && unplaced.isEmpty())) {
      Waiting task = (node.waiting.isEmpty() ? unplaced : node.waiting).remove();
      if (jobs.containsKey(task.job.name)) {
        Attempt attempt = new Attempt(task, node);
        node.running.add(attempt);
        attempts.started(attempt.id, task.job.name, task.index, node.executor);
        if (!task.placed.mayRunOn(node.executor.id())) {
          attempt.answerAfter(0.001, null);
        } else {
          machines.start(task.placed.task(), attempt);
        }
      }
    }
  }

  private void end(FakeJob job, Throwable failure) {
    if (jobs.remove(job.name) != null) {
      job.listener.ended(failure);
    }
  }

  /** As in Spark, a task that hangs never hears of it. */
  @Override
  public void cancel(String name) {
    FakeJob job = jobs.get(name);
    if (job != null) {
      end(job, new IllegalStateException("cancelled"));
      for (Node node : nodes.values()) {
        List<Attempt> gone =
            node.running.stream().filter(one -> one.task.job == job && one.moves).toList();
        gone.forEach(node.running::remove);
        gone.forEach(one -> attempts.cancelled(one.id));
      }
      launchAll();
    }
  }

  @Override
  public <T> T await(BlockingQueue<T> queue, double seconds) {
    double until = now + seconds;
    while (agenda.element().at <= until) {
      // Answers that come close together are taken together, as by a driver that is busy.
      until = queue.isEmpty() ? until : Math.min(until, now + 0.01);
      if (agenda.element().at <= until) {
        Event next = agenda.remove();
        now = next.at;
        next.action.run();
      }
    }
    now = queue.isEmpty() ? until : now;
    return queue.poll();
  }

  @Override
  public double seconds() {
    return now;
  }

  @Override
  public double stalledSeconds() {
    return stalled;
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
  public void catchUp() {}

  @Override
  public SparkSettings settings() {
    return new SparkSettings(conf, Hadoop.SETTINGS);
  }

  /** Has every fake find a scheme's URIs on a new instance of this class. */
  public static void addFileSystem(String scheme, Class<? extends FileSystem> type) {
    Hadoop.SETTINGS.setClass("fs." + scheme + ".impl", type, FileSystem.class);
    Hadoop.SETTINGS.setBoolean("fs." + scheme + ".impl.disable.cache", true);
  }

  private static final class Hadoop {
    static final Configuration SETTINGS = new Configuration(false);
  }

  @Override
  public String applicationId() {
    return "fake";
  }

  @Override
  public boolean isRunning() {
    return true;
  }

  @Override
  public Clock clock() {
    return this;
  }

  @Override
  public void close() {}
}
