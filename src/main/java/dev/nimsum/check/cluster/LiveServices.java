package dev.nimsum.check.cluster;

import dev.nimsum.base.Daemons;
import dev.nimsum.spark.Executor;
import dev.nimsum.spark.LiveSpark;
import dev.nimsum.spark.UnfinishedException;
import java.util.List;
import java.util.Optional;

/** The services of a real Spark. */
record LiveServices(LiveSpark spark) implements ClusterServices {
  @Override
  public Shuffle shuffle(
      Executor sender, int receivers, Shuffle.Source source, String description) {
    return new LiveShuffle(spark, sender, receivers, source, description);
  }

  @Override
  public void requestExecutors(int total, List<String> hosts) {
    ManagerInternals.requestExecutors(spark.context().sc(), total, hosts);
  }

  @Override
  public void release(List<Executor> unwanted) {
    // Spark refuses it under dynamic allocation.
    if (!spark.isBorrowed() && !spark.settings().isElastic()) {
      Daemons.start(
          "release",
          () -> unwanted.forEach(executor -> spark.context().sc().killExecutor(executor.id())));
    }
  }

  @Override
  public Optional<List<Worker>> workers() {
    return spark.settings().master().standaloneUrls().stream()
        .flatMap(url -> Workers.of(url).stream())
        .findFirst();
  }

  @Override
  public YarnNodes nodes() throws UnfinishedException, InterruptedException {
    return YarnNodes.ask(spark.context().hadoopConfiguration());
  }
}
