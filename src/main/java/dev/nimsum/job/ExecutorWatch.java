package dev.nimsum.job;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskKilled;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerExecutorAdded;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.TaskInfo;
import org.jspecify.annotations.Nullable;

/**
 * Follows executors as they come and go. Spark itself creates it, from {@code
 * spark.extraListeners}: a listener that is added later misses the first executors.
 */
public final class ExecutorWatch extends SparkListener {
  private static volatile @Nullable ExecutorWatch latest;

  private final int coresPerTask;
  private final Map<String, Integer> slotsByExecutor = new ConcurrentHashMap<>();
  private final AtomicInteger changes = new AtomicInteger();
  private final BlockingQueue<TaskInfo> failedAttempts = new LinkedBlockingQueue<>();

  @SuppressWarnings("StaticAssignmentInConstructor") // Spark does not hand the instance back.
  public ExecutorWatch(SparkConf conf) {
    coresPerTask = conf.getInt("spark.task.cpus", 1);
    latest = this;
  }

  static ExecutorWatch latest() {
    return Objects.requireNonNull(latest);
  }

  @Override
  public void onExecutorAdded(SparkListenerExecutorAdded event) {
    slotsByExecutor.put(event.executorId(), event.executorInfo().totalCores() / coresPerTask);
    changes.incrementAndGet();
  }

  @Override
  public void onExecutorRemoved(SparkListenerExecutorRemoved event) {
    if (slotsByExecutor.remove(event.executorId()) != null) {
      changes.incrementAndGet();
    }
  }

  @Override
  public void onTaskEnd(SparkListenerTaskEnd event) {
    if (event.taskInfo().failed() && !(event.reason() instanceof TaskKilled)) {
      failedAttempts.add(event.taskInfo());
    }
  }

  /** Returns the number of tasks that can run at once. */
  public int slots() {
    return slotsByExecutor.values().stream().mapToInt(Integer::intValue).sum();
  }

  int executors() {
    return slotsByExecutor.size();
  }

  /** Returns how often an executor has come or gone. */
  public int changes() {
    return changes.get();
  }

  /** Returns the attempts that failed since the last call. */
  List<TaskInfo> takeFailedAttempts() {
    List<TaskInfo> taken = new ArrayList<>();
    failedAttempts.drainTo(taken);
    return taken;
  }
}
