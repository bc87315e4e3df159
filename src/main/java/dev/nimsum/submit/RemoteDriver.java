package dev.nimsum.submit;

import dev.nimsum.base.Timer;
import dev.nimsum.spark.Master;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/** A driver that spark-submit has handed to the cluster manager. */
final class RemoteDriver {
  private static final Pattern POD_LIVES = Pattern.compile("phase: (Pending|Running|Unknown)");
  private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(15);

  /** A pod is given 30 s to end. */
  private static final Duration LONGEST_WITHDRAWAL = Duration.ofSeconds(60);

  private final SparkSubmit spark;
  private final Process submission;
  private final SubmissionLog log;
  private final Timer age = Timer.start();
  private Timer sinceAnswer = Timer.start();
  private double askAgainAt;

  RemoteDriver(SparkSubmit spark, Process submission, SubmissionLog log) {
    this.spark = spark;
    this.submission = submission;
    this.log = log;
  }

  /**
   * Tells whether the driver has ended. On Kubernetes spark-submit's watch can break, so it only
   * submits, and the pod is asked after: less and less often, and through an outage.
   */
  boolean hasEnded(BooleanSupplier stopRequested) throws IOException, InterruptedException {
    if (submission.isAlive()) {
      sinceAnswer = Timer.start();
      return false;
    }
    if (!spark.options().master().isKubernetes() || submission.exitValue() != 0) {
      return true;
    }
    if (age.seconds() < askAgainAt) {
      return false;
    }
    Tool.Said status = Tool.run(spark.aboutPod("--status"), stopRequested);
    askAgainAt = age.seconds() + Math.min(60, 3 + age.seconds() / 10);
    if (status.succeeded()) {
      sinceAnswer = Timer.start();
    } else if (sinceAnswer.isPast(LONGEST_OUTAGE)) {
      throw new IOException(
          "Kubernetes has not answered for %d minutes; the pod %s may still be running"
              .formatted(LONGEST_OUTAGE.toMinutes(), spark.options().pod()));
    }
    return status.succeeded() && !POD_LIVES.matcher(status.text()).find();
  }

  /** Kills the driver, so that it does not start or run on unwatched, and says how that went. */
  String withdraw() throws IOException, InterruptedException {
    Master master = spark.options().master();
    String id = master.isKubernetes() ? spark.options().pod() : log.awaitSubmissionId();
    submission.destroyForcibly().waitFor();
    return id != null
            && Tool.run(killer(master, id), () -> false).succeeded()
            && (!master.isKubernetes() || podGoes())
        ? id + " was withdrawn"
        : "the driver may still be queued or running: end it in the cluster manager";
  }

  /** Kubernetes only takes the order, where other managers wait until the driver has ended. */
  private boolean podGoes() throws IOException, InterruptedException {
    for (Timer timer = Timer.start(); !timer.isPast(LONGEST_WITHDRAWAL); ) {
      Tool.Said status = Tool.run(spark.aboutPod("--status"), () -> false);
      if (status.succeeded() && !POD_LIVES.matcher(status.text()).find()) {
        return true;
      }
    }
    return false;
  }

  private ProcessBuilder killer(Master master, String id) {
    if (master.isKubernetes()) {
      return spark.aboutPod("--kill");
    }
    return master.isStandalone()
        ? spark.tool("org.apache.spark.deploy.Client", List.of("kill", master.url(), id))
        : spark.tool(
            "org.apache.hadoop.yarn.client.cli.ApplicationCLI",
            List.of("application", "-kill", id));
  }
}
