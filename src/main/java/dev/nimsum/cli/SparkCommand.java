package dev.nimsum.cli;

import dev.nimsum.job.Fault;
import dev.nimsum.job.SparkSettings;
import dev.nimsum.kernel.KernelChoice;
import dev.nimsum.kernel.Strategy;
import dev.nimsum.storage.Json;
import java.time.Duration;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What the commands that start Spark share. */
abstract class SparkCommand extends Command {
  @Option(
      names = "--strategy",
      paramLabel = "scan|prune",
      order = 10,
      description = "Test every n (the default), or skip those that cannot match.")
  Strategy strategy = Strategy.SCAN;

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
  @Nullable String master;

  @Option(
      names = "--wait",
      paramLabel = "SECONDS",
      order = 22,
      converter = Converters.Positive.class,
      description =
          "Give up after this long without the cores needed; a master gets at least 30 s to answer. Default: 120.")
  int waitSeconds = 120;

  @Option(
      names = "--inject-fault",
      paramLabel = "off-by-one|zero",
      order = 40,
      description = "A drill: make one partition, or one executor, answer wrongly.")
  @Nullable Fault fault;

  @Option(
      names = "--run-id",
      paramLabel = "ID",
      order = 41,
      description = "The result's runId, for 'verify --run-id'. Default: a random one.")
  String runId = UUID.randomUUID().toString();

  @Option(
      names = "--dry-run",
      order = 42,
      description = "Check the options and the storage, and stop before Spark starts.")
  boolean dryRun;

  record DryRun(int schema, boolean dryRun) {}

  /** Returns the URI that the result is stored at, if it is. */
  abstract @Nullable String output();

  final SparkSettings settings() {
    Logging.configure(verbose);
    return new SparkSettings(master);
  }

  final Duration patience() {
    return Duration.ofSeconds(waitSeconds);
  }

  final int endDryRun() {
    print(new DryRun(Json.SCHEMA, true), out -> out.println("ready to run"));
    return ExitCode.OK;
  }
}
