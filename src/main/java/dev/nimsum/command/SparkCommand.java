package dev.nimsum.command;

import static java.util.Objects.requireNonNullElse;

import dev.nimsum.base.ExitCode;
import dev.nimsum.base.UsageException;
import dev.nimsum.command.parse.Converters;
import dev.nimsum.kernel.KernelChoice;
import dev.nimsum.spark.ClusterDriver;
import dev.nimsum.spark.Job;
import dev.nimsum.spark.Master;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.store.Result;
import dev.nimsum.store.ResultStore;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The options of the commands that start Spark. Each such command puts its job together in its own
 * {@code call}, and hands that to {@link #launch}.
 */
public abstract class SparkCommand extends Command {
  @Option(names = "--kernel", paramLabel = "auto|vector|scalar|loop", order = 11)
  public KernelChoice kernel = KernelChoice.AUTO;

  @Option(names = "--master", paramLabel = "URL", order = 20)
  @Nullable
  public Master master;

  @Option(
      names = "--wait",
      paramLabel = "SECONDS",
      order = 22,
      converter = Converters.Positive.class)
  int waitSeconds = 120;

  @Option(names = "--run-id", paramLabel = "ID", order = 41)
  @Nullable String givenRunId;

  private final String randomRunId = UUID.randomUUID().toString();

  @Option(names = "--dry-run", order = 42)
  public boolean dryRun;

  /** Is set where the command is only checked, before its driver is started on this cluster. */
  public @Nullable Master remoteCluster;

  /** Tells the submit script what it needs, given the words that the user typed. */
  public abstract Submission submission(List<String> words);

  /** Runs a job, or only checks it, and returns the exit code. A dry run prints {@code plan}. */
  protected final <R extends Result> int launch(
      SparkSettings settings,
      Job<R> job,
      ResultStore<R> store,
      Consumer<R> show,
      Supplier<DryRun> plan)
      throws IOException, InterruptedException {
    Launch<R> launch = new Launch<>(this, settings, job, store, show);
    int code = ExitCode.OK;
    if (remoteCluster != null) {
      code = launch.preflight();
    } else if (dryRun) {
      job.prepare(store.open(runId()), true);
    } else {
      try (store) {
        code = launch.run();
      }
    }
    if (dryRun && code == ExitCode.OK) {
      plan.get().printFor(this);
    }
    return code;
  }

  public final SparkSettings sparkSettings() {
    return settingsFor(chosenMaster()).named(applicationName());
  }

  /** By default it names the submission, so that a restarted driver continues the same run. */
  public final String runId() {
    if (givenRunId != null) {
      return givenRunId;
    }
    return program.borrowed() == null
        ? ClusterDriver.ofThisJvm().submission().orElse(randomRunId)
        : randomRunId;
  }

  private Master chosenMaster() {
    Master submitted = submittedMaster();
    if (remoteCluster != null) {
      return remoteCluster;
    }
    boolean open = program.borrowed() == null && submitted.equals(Master.DEFAULT);
    if (master != null && !open && !submitted.equals(master)) {
      throw new UsageException(
          "--master " + master + " contradicts Spark's own " + submitted + "; give only one");
    }
    return requireNonNullElse(master, submitted);
  }

  public final String applicationName() {
    return "nimsum " + spec.name() + " " + runId();
  }

  @Override
  public final Duration patience() {
    return Duration.ofSeconds(waitSeconds);
  }

  /** Refuses more cores than the settings allow, which no waiting would bring. */
  public static void requirePossible(int minCores, SparkSettings settings) {
    if (minCores > settings.slotLimit()) {
      throw new UsageException(
          "--min-cores %d is more than the %d that %s has%s"
              .formatted(
                  minCores, settings.slotLimit(), settings.master(), settings.taskCpusNote()));
    }
  }

  /** Follows a run that did not finish with the flags that may help. */
  public final void explain(@Nullable String error) {
    terminal().clear();
    if (error != null && json) {
      terminal().tell(error);
    }
    if (error != null && !terminal().stopRequested()) {
      terminal().tellRemedies();
    }
  }
}
