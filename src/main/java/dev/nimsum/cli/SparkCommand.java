package dev.nimsum.cli;

import static java.util.Objects.requireNonNullElse;

import dev.nimsum.cli.console.ExitCode;
import dev.nimsum.cli.console.Signals;
import dev.nimsum.cli.console.Terminal;
import dev.nimsum.cli.parse.Converters;
import dev.nimsum.kernel.KernelChoice;
import dev.nimsum.run.Application;
import dev.nimsum.run.Run;
import dev.nimsum.spark.Master;
import dev.nimsum.spark.Monitor;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.storage.Json;
import dev.nimsum.submit.SubmitterLock;
import dev.nimsum.usage.UsageException;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What the commands that start Spark share. */
abstract class SparkCommand<R> extends Command {

  @Option(
      names = "--kernel",
      paramLabel = "auto|vector|scalar",
      order = 11,
      description = "Default: auto, the Vector API on each executor where it is fast.")
  KernelChoice kernel = KernelChoice.AUTO;

  @Option(
      names = "--master",
      paramLabel = "URL",
      order = 20,
      description = "The Spark master. Default: spark-submit's, or local[*].")
  @Nullable Master master;

  @Option(
      names = "--wait",
      paramLabel = "SECONDS",
      order = 22,
      converter = Converters.Positive.class,
      description =
          "Give up after this long without the cores needed; a master gets at least 30 s to answer. Default: 120.")
  int waitSeconds = 120;

  @Option(
      names = "--run-id",
      paramLabel = "ID",
      order = 41,
      description = "The result's runId, for 'verify --run-id'. Default: a random one.")
  String runId = UUID.randomUUID().toString();

  @Option(
      names = "--dry-run",
      order = 42,
      description =
          "Check the options and the storage, and stop before Spark starts. A count or a sweep also estimates its cost, and a check lists its hosts.")
  boolean dryRun;

  /** Returns the URI that the result is stored at, if it is. */
  abstract @Nullable String output();

  /** Returns the URI that the driver reads or writes beside the output, if there is one. */
  @Nullable String otherStore() {
    return null;
  }

  /** Returns the command's words as a driver on another machine needs them. */
  List<String> forDriver(List<String> words) {
    return words;
  }

  /** Returns the hosts on which executors are wanted. */
  List<String> wantedHosts() {
    return List.of();
  }

  /** Puts the run together from the options. */
  abstract Run<R> plan(SparkSettings settings, Monitor monitor) throws IOException;

  /** Prints the result, and tells whether it got out. */
  abstract boolean show(R result, Terminal terminal);

  abstract int exitCode(R result);

  @Override
  public final Integer call() throws IOException, InterruptedException {
    SparkSettings settings = settingsFor(chosenMaster()).named(applicationName());
    Terminal terminal = terminal();
    Run<R> run = plan(settings, terminal);
    if (dryRun) {
      run.preflight();
      run.requireFitDriver();
      endDryRun(run);
      return ExitCode.OK;
    }
    if (main.borrowed == null) {
      Signals.trap();
      Optional.ofNullable(settings.get(SubmitterLock.SETTING))
          .ifPresent(file -> SubmitterLock.follow(file, Signals::raise));
    }
    return exitCode(
        new Application(settings, patience(), terminal)
            .execute(run, result -> show(result, terminal)));
  }

  /** Adds what a dry run has to tell to its fields, and returns the same in words. */
  abstract String describe(Run<?> run, Map<String, Object> fields);

  final void endDryRun(Run<?> run) {
    Map<String, Object> result = new LinkedHashMap<>();
    result.put("schema", Json.SCHEMA);
    result.put("dryRun", true);
    String text = describe(run, result);
    print(result, out -> out.print("ready to run\n" + text));
  }

  final String applicationName() {
    return "nimsum " + spec.name() + " " + runId;
  }

  private Master chosenMaster() {
    Master submitted = submittedMaster();
    boolean open = main.borrowed == null && submitted.equals(Master.DEFAULT);
    if (master != null && !open && !submitted.equals(master)) {
      throw new UsageException(
          "--master " + master + " contradicts Spark's own " + submitted + "; give only one");
    }
    return requireNonNullElse(master, submitted);
  }

  /** Refuses more cores than the settings allow, which no waiting would bring. */
  static void requirePossible(int minCores, SparkSettings settings) {
    if (minCores > settings.slotLimit()) {
      throw new UsageException(
          "--min-cores %d is more than the %d that %s has%s"
              .formatted(
                  minCores, settings.slotLimit(), settings.master(), settings.taskCpusNote()));
    }
  }

  final Duration patience() {
    return Duration.ofSeconds(waitSeconds);
  }

  /** Follows a run that did not finish with the flags that may help. */
  final void explain(@Nullable String error, Terminal terminal) {
    terminal.clear();
    if (error != null && json) {
      terminal.tell(error);
    }
    if (error != null && !terminal.stopRequested()) {
      terminal.tell(
          "--verbose shows Spark's log, and --wait sets how long to wait for the cluster");
    }
  }
}
