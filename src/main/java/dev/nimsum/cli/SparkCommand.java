package dev.nimsum.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.nimsum.base.ExitCode;
import dev.nimsum.base.UsageException;
import dev.nimsum.cli.parse.Converters;
import dev.nimsum.kernel.KernelChoice;
import dev.nimsum.spark.Cluster;
import dev.nimsum.spark.Job;
import dev.nimsum.spark.LiveSpark;
import dev.nimsum.spark.Master;
import dev.nimsum.spark.Monitor;
import dev.nimsum.spark.Spark;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.spark.UnfinishedException;
import dev.nimsum.store.Json;
import dev.nimsum.store.Result;
import dev.nimsum.store.ResultStore;
import dev.nimsum.submit.SubmitterLock;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What the commands that start Spark share. */
abstract class SparkCommand<R extends Result, J extends Job<R>> extends Command {
  /** A slow machine may need this long to start Spark, however little the user wants to wait. */
  private static final Duration LEAST_START_UP = Duration.ofSeconds(30);

  @Option(names = "--kernel", paramLabel = "auto|vector|scalar", order = 11)
  KernelChoice kernel = KernelChoice.AUTO;

  @Option(names = "--master", paramLabel = "URL", order = 20)
  @Nullable Master master;

  @Option(
      names = "--wait",
      paramLabel = "SECONDS",
      order = 22,
      converter = Converters.Positive.class)
  int waitSeconds = 120;

  @Option(names = "--run-id", paramLabel = "ID", order = 41)
  String runId = UUID.randomUUID().toString();

  @Option(names = "--dry-run", order = 42)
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

  abstract ResultStore<R> store(SparkSettings settings);

  /** Puts the job together from the options. */
  abstract J plan(SparkSettings settings, ResultStore<R> store, Monitor monitor);

  /** Prints the result, and tells whether it got out. */
  abstract boolean show(R result, Terminal terminal);

  int exitCode(R result) {
    return result.exitCode();
  }

  /** Hears that the result has been stored and shown. */
  void delivered(J job) {}

  @Override
  public final Integer call() throws IOException, InterruptedException {
    SparkSettings settings = settingsFor(chosenMaster()).named(applicationName());
    Terminal terminal = terminal();
    ResultStore<R> store = store(settings);
    J job = plan(settings, store, terminal);
    if (dryRun) {
      job.prepare(store.open(), true);
      endDryRun(job);
      return ExitCode.OK;
    }
    if (main.borrowed == null) {
      Signals.trap();
      Optional.ofNullable(settings.get(SubmitterLock.SETTING))
          .ifPresent(file -> SubmitterLock.follow(file, Signals::raise));
    }

    Optional<R> stored = store.open();
    try {
      Optional<R> stands = job.prepare(stored, true);
      if (stands.isPresent()) {
        terminal.tell(
            "the output holds an earlier attempt's result, which stands; nothing was run");
        return deliver(stands.get(), job, store, terminal);
      }
    } catch (IOException e) {
      return deliver(job.unfinished(String.valueOf(e.getMessage())), job, store, terminal);
    }
    // From here on, whatever happens, an earlier run's result cannot pass for this one's.
    store.save(job.unfinished(Result.NOT_FINISHED));

    try (Spark own =
        main.borrowed != null
            ? null
            : LiveSpark.start(
                settings.meeting(job.demand()),
                ObjectUtils.max(patience(), LEAST_START_UP),
                terminal)) {
      Cluster cluster =
          new Cluster(
              own != null ? own : requireNonNull(main.borrowed), own == null, patience(), terminal);
      // The delivery comes before the context stops: YARN may kill the driver right after.
      return deliver(job.run(cluster), job, store, terminal);
    } catch (UnfinishedException e) {
      return deliver(job.unfinished(e.getMessage()), job, store, terminal);
    }
  }

  /** Shows the result first, so that a store which hangs cannot hide it. */
  private int deliver(R result, J job, ResultStore<R> store, Terminal terminal) {
    store.startSaving(result);
    boolean shown = show(result, terminal);
    if (!awaitSaved(store, terminal)) {
      return Math.max(exitCode(result), ExitCode.UNFINISHED);
    }
    if (shown) {
      delivered(job);
    }
    return exitCode(result);
  }

  /** Adds what a dry run has to tell to its fields, and returns the same in words. */
  abstract String describe(J job, Map<String, Object> fields);

  final void endDryRun(J job) {
    Map<String, Object> result = new LinkedHashMap<>();
    result.put("schema", Json.SCHEMA);
    result.put("dryRun", true);
    String text = describe(job, result);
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
