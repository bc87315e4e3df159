package dev.nimsum.check;

import dev.nimsum.check.cluster.ClusterServices;
import dev.nimsum.check.cluster.NodeRequests;
import dev.nimsum.check.cluster.YarnNodes;
import dev.nimsum.check.workload.Session;
import dev.nimsum.spark.Cluster;
import dev.nimsum.spark.Demand;
import dev.nimsum.spark.Monitor;
import dev.nimsum.spark.UnfinishedException;
import java.util.List;

/** Waits for the hosts and cores that a check expects, for as long as the user's patience lasts. */
final class RollCall {
  private final Demand demand;
  private final int minHosts;
  private final Roster roster;
  private final Cluster cluster;
  private final NodeRequests requests;
  private final boolean userGaveAList;

  RollCall(Demand demand, int minHosts, Roster roster, Cluster cluster, Monitor monitor) {
    requests = new NodeRequests(cluster, monitor);
    this.demand = demand;
    this.minHosts = minHosts;
    this.roster = roster;
    this.cluster = cluster;
    userGaveAList = roster.hasList();
  }

  void hold(Session session) throws UnfinishedException, InterruptedException {
    if (cluster.settings().master().isYarn()) {
      learnYarnsNodes(session);
    }
    // A listed name may be one that only the executor there knows, so each is asked as it comes.
    // If the wait runs out, those who came are tested, and the verdict names whoever is missing.
    cluster.await("the expected hosts", demand, () -> greetAndAsk(session), this::isComplete);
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

  /** YARN offers only what it is asked for, so those who come say nothing of the others. */
  private void learnYarnsNodes(Session session) throws UnfinishedException, InterruptedException {
    try {
      YarnNodes nodes = ClusterServices.of(cluster.spark()).nodes();
      roster.expect(nodes);
      for (String host : nodes.longLost()) {
        session.note(host, "YARN lost it over an hour ago, so it is expected only if it is listed");
      }
    } catch (UnfinishedException e) {
      // With a list, all that is lost is YARN's reason for an absence.
      if (!userGaveAList) {
        throw e;
      }
    }
  }

  private void greetAndAsk(Session session) throws UnfinishedException, InterruptedException {
    session.turn();
    requests.askFor(roster.absent());
  }

  private boolean isComplete() {
    List<String> absent = roster.absent();

    boolean waitsForHosts = !absent.isEmpty() && (userGaveAList || requests.mayStillBring(absent));
    return !waitsForHosts
        && cluster.slots() >= demand.cores()
        && Math.max(roster.count(), 1) >= minHosts
        && cluster.hasSettled();
  }
}
