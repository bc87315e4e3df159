package dev.nimsum.spark;

import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.ExceptionFailure;
import org.apache.spark.ExecutorLostFailure;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskFailedReason;
import org.apache.spark.TaskKilled;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerExecutorAdded;
import org.apache.spark.scheduler.SparkListenerExecutorExcluded;
import org.apache.spark.scheduler.SparkListenerExecutorMetricsUpdate;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import org.apache.spark.scheduler.SparkListenerNodeExcluded;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.apache.spark.scheduler.TaskInfo;
import org.apache.spark.scheduler.cluster.ExecutorInfo;
import org.apache.spark.status.api.v1.ExecutorSummary;

/** Passes Spark's events on to the two watches. */
final class SparkEvents extends SparkListener {
  /** The local property that holds a job's tag. The job group is left to the caller. */
  static final String JOB = "nimsum.job";

  private final ExecutorWatch executors;
  private final TaskWatch attempts;
  private final SparkSettings settings;
  private final long stepsId;
  private final String tagPrefix = "nimsum-" + UUID.randomUUID() + "-";
  private final Map<Integer, String> jobByStage = new ConcurrentHashMap<>();

  SparkEvents(ExecutorWatch executors, TaskWatch attempts, SparkSettings settings, long stepsId) {
    this.executors = executors;
    this.attempts = attempts;
    this.settings = settings;
    this.stepsId = stepsId;
  }

  /** Starts to listen, and learns from Spark's own records who came before that. */
  void attachTo(SparkContext spark) {
    if (settings.master().isKubernetes()) {
      KubernetesInternals.followPods(
          spark,
          executors::launched,
          id -> executors.removed(id, "its pod was evicted or deleted"));
    }
    spark.addSparkListener(this);
    SparkInternals.drainEvents(spark);
    for (ExecutorSummary known : SparkInternals.executorsOf(spark)) {
      // The driver is listed too, with cores only in local mode.
      if (known.totalCores() > 0) {
        String address = StringUtils.substringBeforeLast(known.hostPort(), ":");
        add(known.id(), address, known.totalCores(), known.attributes());
      }
    }
  }

  /** Returns the tag under which a job's tasks are followed. */
  String tagOf(String job) {
    return tagPrefix + job;
  }

  @Override
  public void onExecutorAdded(SparkListenerExecutorAdded event) {
    ExecutorInfo info = event.executorInfo();
    add(event.executorId(), info.executorHost(), info.totalCores(), info.attributes());
  }

  private void add(
      String id, String address, int cores, scala.collection.Map<String, String> attributes) {
    // Without our pod template, only the API server knows a pod's node.
    String known =
        settings.master().isKubernetes() ? executors.hostOfLaunch(id).orElse(address) : address;
    String host = attributes.get(Executor.NODE_ATTRIBUTE).getOrElse(() -> known);
    executors.added(new Executor(id, host, address, settings.slotsOfExecutor(cores)));
  }

  @Override
  public void onExecutorRemoved(SparkListenerExecutorRemoved event) {
    executors.removed(event.executorId(), event.reason());
    attempts.forget(event.executorId());
  }

  @Override
  public void onExecutorExcluded(SparkListenerExecutorExcluded event) {
    executors.excluded(one -> one.id().equals(event.executorId()));
  }

  @Override
  public void onNodeExcluded(SparkListenerNodeExcluded event) {
    executors.excluded(one -> one.address().equals(event.hostId()));
  }

  @Override
  public void onStageSubmitted(SparkListenerStageSubmitted event) {
    String tag = event.properties() == null ? "" : event.properties().getProperty(JOB, "");
    if (tag.startsWith(tagPrefix)) {
      jobByStage.put(event.stageInfo().stageId(), tag.substring(tagPrefix.length()));
    }
  }

  @Override
  public void onStageCompleted(SparkListenerStageCompleted event) {
    jobByStage.remove(event.stageInfo().stageId());
  }

  @Override
  public void onTaskStart(SparkListenerTaskStart event) {
    TaskInfo task = event.taskInfo();
    String job = jobByStage.get(event.stageId());
    if (job != null) {
      Executor unknown = new Executor(task.executorId(), task.host(), 0);
      Executor executor = executors.find(task.executorId()).orElse(unknown);
      attempts.started(task.taskId(), job, task.index(), executor);
    }
  }

  @Override
  public void onTaskEnd(SparkListenerTaskEnd event) {
    long attempt = event.taskInfo().taskId();
    if (event.reason() instanceof TaskKilled) {
      attempts.cancelled(attempt);
    } else if (event.reason() instanceof TaskFailedReason failure) {
      boolean lost = failure instanceof ExecutorLostFailure;
      attempts.failed(
          attempt, lost ? Incident.Type.TASK_LOST : Incident.Type.TASK_FAILED, reasonOf(failure));
    } else {
      attempts.succeeded(attempt);
    }
  }

  private static String reasonOf(TaskFailedReason failure) {
    String text =
        failure instanceof ExceptionFailure thrown && thrown.exception().isDefined()
            ? ExceptionUtils.getRootCause(thrown.exception().get()).toString()
            : failure.toErrorString();
    return text.lines().findFirst().orElse("");
  }

  @Override
  public void onExecutorMetricsUpdate(SparkListenerExecutorMetricsUpdate heartbeat) {
    attempts.heartbeat(heartbeat.execId(), SparkInternals.countersIn(heartbeat, stepsId));
  }
}
