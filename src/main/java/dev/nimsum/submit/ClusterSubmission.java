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
  /** What verify says of a missing file. Its exit code alone does not tell that from a torn one. */
  public static final String ABSENT = "it does not exist";

  /** What verify says of a result with another id. */
  public static final String OTHER_RUN = "it is the result of another run";

  private static final int MOST_CHECKS = 4;

  /** What the output says of this run. A driver's first act is to store an incomplete result. */
  private enum Stored {
    THIS_RUN,
    NOT_THIS_RUN,
    UNREADABLE
  }

  /** Refuses an id that the output already has: that earlier result would pass for this run's. */
  public void requireNewRunId() throws IOException {
    if (stored() == Stored.THIS_RUN) {
      throw new IllegalArgumentException(
          output + " already holds a run with the id " + runId + "; give a new --run-id");
    }
  }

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
    if (code == 1 && !verbose && stored() != Stored.THIS_RUN) {
      monitor.tell("the driver stored nothing; spark-submit's last words were:");
      log.lastLines().forEach(monitor::tell);
    }
    return code;
  }

  private void await(Process submission, SubmissionLog log)
      throws IOException, InterruptedException {
    long began = System.nanoTime();
    boolean started = false;
    for (int check = 1; !submission.waitFor(SparkSubmit.POLL_MILLIS, TimeUnit.MILLISECONDS); ) {
      if (monitor.stopRequested()) {
        throw new IOException("interrupted; " + withdraw(log));
      }
      if (!started && System.nanoTime() - began > check * patience.toNanos()) {
        Stored stored = stored();
        started = stored == Stored.THIS_RUN;
        // A store that is briefly down is no reason to kill a driver.
        if (stored == Stored.NOT_THIS_RUN || (!started && check == MOST_CHECKS)) {
          throw new IOException(
              "no driver started within %d s (--wait): %s is down or has no room for it; %s"
                  .formatted(
                      check * patience.toSeconds(), spark.options().master(), withdraw(log)));
        }
        check++;
      }
    }
  }

  private Stored stored() throws IOException {
    Process verify = verify(true).redirectErrorStream(true).start();
    String answer = new String(verify.getInputStream().readAllBytes(), UTF_8);
    if (answer.contains("\"runId\"")) {
      return Stored.THIS_RUN;
    }
    return answer.contains(ABSENT) || answer.contains(OTHER_RUN)
        ? Stored.NOT_THIS_RUN
        : Stored.UNREADABLE;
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
