package dev.nimsum.spark;

import static java.util.Objects.requireNonNullElse;

import dev.nimsum.executor.Executor;
import dev.nimsum.executor.Incident;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.ExceptionFailure;
import org.apache.spark.ExecutorLostFailure;
import org.apache.spark.TaskFailedReason;
import org.apache.spark.TaskKilled;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerExecutorMetricsUpdate;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.apache.spark.scheduler.TaskInfo;

/** Follows the attempts of one dispatcher's tasks, and whether they are getting anywhere. */
final class TaskWatch extends SparkListener {
  /**
   * A running attempt.
   *
   * @param steps how often it had passed its checkpoint by its executor's last heartbeat
   * @param standstill the time since that number last grew
   */
  record Attempt(
      long id, String job, int index, Executor executor, Timer age, long steps, Timer standstill) {}

  private final String jobPrefix;
  private final long stepsId;
  private final ExecutorWatch executors;
  private final Clock clock;
  private final Map<Integer, String> jobByStage = new ConcurrentHashMap<>();
  private final Map<Long, Attempt> running = new ConcurrentHashMap<>();
  private final Map<String, Timer> sinceHeartbeat = new ConcurrentHashMap<>();
  private final Map<String, Map<Executor, Incident>> failuresByJob = new ConcurrentHashMap<>();

  TaskWatch(String jobPrefix, long stepsId, Cluster cluster) {
    this.jobPrefix = jobPrefix;
    this.stepsId = stepsId;
    executors = cluster.watch();
    clock = cluster.clock();
  }

  @Override
  public void onStageSubmitted(SparkListenerStageSubmitted event) {
    String job =
        event.properties() == null ? "" : event.properties().getProperty("spark.jobGroup.id", "");
    if (job.startsWith(jobPrefix)) {
      jobByStage.put(event.stageInfo().stageId(), job);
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
      Executor executor =
          executors.find(task.executorId()).orElse(new Executor(task.executorId(), task.host(), 0));
      running.put(
          task.taskId(),
          new Attempt(task.taskId(), job, task.index(), executor, clock.start(), 0, clock.start()));
    }
  }

  @Override
  public void onTaskEnd(SparkListenerTaskEnd event) {
    Attempt attempt = running.remove(event.taskInfo().taskId());
    if (attempt == null || event.reason() instanceof TaskKilled) {
      return;
    }
    if (!(event.reason() instanceof TaskFailedReason failure)) {
      executors.trustAgain(attempt.executor.id());
      return;
    }
    Incident incident =
        new Incident(
            attempt.executor,
            failure instanceof ExecutorLostFailure
                ? Incident.Type.TASK_LOST
                : Incident.Type.TASK_FAILED,
            reasonOf(failure));
    executors.report(incident);
    failuresByJob
        .computeIfAbsent(attempt.job, job -> new ConcurrentHashMap<>())
        .put(attempt.executor, incident);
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
    sinceHeartbeat.put(heartbeat.execId(), clock.start());
    SparkInternals.countersIn(heartbeat, stepsId)
        .forEach(
            (task, steps) ->
                running.computeIfPresent(
                    task,
                    (id, was) ->
                        steps > was.steps
                            ? new Attempt(
                                id, was.job, was.index, was.executor, was.age, steps, clock.start())
                            : was));
  }

  @Override
  public void onExecutorRemoved(SparkListenerExecutorRemoved event) {
    sinceHeartbeat.remove(event.executorId());
  }

  Collection<Attempt> running() {
    return running.values();
  }

  boolean isSilent(Executor executor, Duration forHowLong) {
    Timer since = sinceHeartbeat.get(executor.id());
    return since == null || since.isPast(forHowLong);
  }

  /** Returns and forgets a failure for each executor that had one in a job that has ended. */
  Collection<Incident> takeFailures(String job) {
    return requireNonNullElse(failuresByJob.remove(job), Map.<Executor, Incident>of()).values();
  }
}
