package dev.nimsum.count;

import dev.nimsum.benchmark.SimulatedCluster;
import dev.nimsum.benchmark.Sleeper;
import dev.nimsum.kernel.KernelChoice;
import dev.nimsum.kernel.Strategy;
import dev.nimsum.range.Family;
import dev.nimsum.range.Range;
import dev.nimsum.result.CountResult;
import dev.nimsum.run.Application;
import dev.nimsum.spark.Cluster;
import dev.nimsum.spark.Monitor;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.task.Workload;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The real job, audit and ledger on Spark's scheduler, with sleeping tasks. Takes CORES SECONDS.
 */
final class SimulatedCount {
  private SimulatedCount() {}

  public static void main(String[] args) throws Exception {
    int cores = Integer.parseInt(args[0]);
    Range range = Range.of(1, (long) (Sleeper.RATE * cores * Integer.parseInt(args[1])));
    CountRequest request =
        new CountRequest(
            "simulated",
            range,
            new Workload(Family.CLASSIC, Strategy.SCAN, KernelChoice.AUTO),
            null,
            cores,
            null);
    SparkSettings settings = SimulatedCluster.settingsFor(cores);
    Checkpoint ledger =
        Checkpoint.open(
            settings.locate(Files.createTempDirectory(Path.of("target"), "ledger").toString()),
            request);
    Scorecard score =
        new Scorecard(
            request,
            Application.environmentOf(settings),
            ledger.earlier(),
            new Monitor() {},
            List.of(ledger));
    try (Cluster cluster = SimulatedCluster.start(settings)) {
      CountResult result = new CountJob(request, new Sleeper(Strategy.SCAN), score).run(cluster);
      SimulatedCluster.report(
          "count",
          cores,
          result.timing().computeSeconds(),
          result.totals().partitions() + " tasks, " + result.verdict());
    }
  }
}
