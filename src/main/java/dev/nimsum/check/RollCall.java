package dev.nimsum.check;

import dev.nimsum.check.workload.Session;
import dev.nimsum.spark.Cluster;
import dev.nimsum.spark.Demand;
import dev.nimsum.spark.UnfinishedException;
import java.util.List;

/** Waits for the hosts and cores that a check expects, for as long as the user's patience lasts. */
final class RollCall {
  private RollCall() {}

  static void hold(Demand demand, int minHosts, Roster roster, Cluster cluster, Session session)
      throws UnfinishedException, InterruptedException {
    // A listed name may be one that only the executor there knows, so each is asked as it comes.
    cluster.await(
        "the expected hosts",
        demand,
        session::turn,
        () -> {
          List<String> absent = roster.absent();
          cluster.askFor(absent);
          return absent.isEmpty()
              && cluster.slots() >= demand.cores()
              && Math.max(roster.count(), 1) >= minHosts
              && cluster.hasSettled();
        });
    boolean anyone = cluster.slots() > 0 && session.warmUp();
    roster.close(cluster);
    if (cluster.slots() == 0) {
      throw cluster.starved(demand.cores());
    }
    if (!anyone) {
      throw new UnfinishedException(
          roster.needsControls()
              ? "none of the named hosts was able to run a task"
              : "no executor was able to run a task");
    }
  }
}
