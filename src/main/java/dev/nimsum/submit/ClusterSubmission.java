package dev.nimsum.submit;

import static java.lang.ProcessBuilder.Redirect.DISCARD;
import static java.lang.ProcessBuilder.Redirect.INHERIT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.nimsum.job.Monitor;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * A run in cluster deploy mode. spark-submit's exit code says little there, even 0 for a failed
 * driver, so the stored result decides, and only if it carries this run's id.
 */
public record ClusterSubmission(
    SparkSubmit spark, String output, String runId, Duration patience, Monitor monitor) {

  /** Submits {@code command}, waits, prints the result, and returns its exit code. */
  public int run(List<String> command, boolean json, boolean verbose)
      throws IOException, InterruptedException {
    List<String> dryRun = new ArrayList<>(command);
    dryRun.add("--dry-run");
    int refusal =
        spark.errand(dryRun).redirectOutput(DISCARD).redirectError(INHERIT).start().waitFor();
    if (refusal != 0) {
      return refusal;
    }
    monitor.tell("submitting run " + runId + " to " + spark.options().master());
    Process submission = spark.submission(command).redirectErrorStream(true).start();
    SubmissionLog log = new SubmissionLog(submission, verbose ? monitor::tell : line -> {});
    try {
      await(submission, log);
    } finally {
      submission.destroy();
    }
    int code = verify(json).inheritIO().start().waitFor();
    if (code == 1 && !verbose && !hasStarted()) {
      monitor.tell("the driver stored nothing; spark-submit's last words were:");
      log.lastLines().forEach(monitor::tell);
    }
    return code;
  }

  private void await(Process submission, SubmissionLog log)
      throws IOException, InterruptedException {
    long began = System.nanoTime();
    boolean started = false;
    while (!submission.waitFor(SparkSubmit.POLL_MILLIS, TimeUnit.MILLISECONDS)) {
      if (monitor.stopRequested()) {
        throw new IOException("interrupted; " + withdraw(log));
      }
      if (!started && System.nanoTime() - began > patience.toNanos()) {
        started = hasStarted();
        if (!started) {
          throw new IOException(
              "no driver started within %d s (--wait), so the cluster has no room for it; %s"
                  .formatted(patience.toSeconds(), withdraw(log)));
        }
      }
    }
  }

  /** A driver's first act is to store an incomplete result, which verify then prints. */
  private boolean hasStarted() throws IOException {
    Process verify = verify(true).redirectError(DISCARD).start();
    return new String(verify.getInputStream().readAllBytes(), UTF_8).contains("\"runId\"");
  }

  private ProcessBuilder verify(boolean json) {
    List<String> command = new ArrayList<>(List.of("verify", "--run-id=" + runId));
    command.addAll(json ? List.of("--json", "--", output) : List.of("--", output));
    return spark.errand(command);
  }

  /** Kills the driver, so that it does not start or run on unwatched, and says how that went. */
  private String withdraw(SubmissionLog log) throws IOException, InterruptedException {
    String id = log.submissionId();
    if (id != null) {
      ProcessBuilder kill =
          id.startsWith("driver")
              ? spark.tool(
                  "org.apache.spark.deploy.Client", List.of("kill", spark.options().master(), id))
              : spark.tool(
                  "org.apache.hadoop.yarn.client.cli.ApplicationCLI",
                  List.of("application", "-kill", id));
      Process killing = kill.redirectOutput(DISCARD).redirectError(DISCARD).start();
      if (killing.waitFor(1, TimeUnit.MINUTES) && killing.exitValue() == 0) {
        return id + " was withdrawn";
      }
      killing.destroy();
    }
    return "the driver may still be queued or running: end it in the cluster manager";
  }
}
