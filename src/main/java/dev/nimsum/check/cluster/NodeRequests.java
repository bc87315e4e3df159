package dev.nimsum.check.cluster;

import static dev.nimsum.base.Figures.plural;

import dev.nimsum.base.Timer;
import dev.nimsum.spark.Cluster;
import dev.nimsum.spark.Executor;
import dev.nimsum.spark.Monitor;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Gets executors onto the nodes of YARN that have none. */
public final class NodeRequests {
  private static final Duration BETWEEN_REQUESTS = Duration.ofSeconds(15);

  private final Cluster cluster;
  private final Monitor monitor;
  private final Set<String> seen = new HashSet<>();
  private final Set<String> hosts = new HashSet<>();
  private int executorsAskedFor;
  private int absentWhenLastAsked = Integer.MAX_VALUE;
  private Timer sinceLastAsked;

  public NodeRequests(Cluster cluster, Monitor monitor) {
    this.cluster = cluster;
    this.monitor = monitor;
    sinceLastAsked = cluster.clock().start();
  }

  /**
   * Asks YARN for an executor on each of these hosts, once it has placed the earlier ones. YARN
   * takes a host only as a wish, so this asks again for as long as that brings new hosts.
   */
  public void askFor(List<String> absent) {
    releaseSurplus();
    if (mayAskFor(absent)
        && cluster.hasSettled()
        && (executorsAskedFor == 0 || sinceLastAsked.isPast(BETWEEN_REQUESTS))) {
      monitor.tell("asking YARN for executors on " + plural(absent.size(), "node") + " with none");
      executorsAskedFor =
          Math.min(cluster.settings().mostExecutors(), cluster.watch().count() + absent.size());
      absentWhenLastAsked = absent.size();
      cluster.watch().executors().forEach(this::keep);
      sinceLastAsked = cluster.clock().start();
      ClusterServices.of(cluster.spark()).requestExecutors(executorsAskedFor, absent);
    }
  }

  /** YARN may put them all on one node, which crowds it and leaves the others without. */
  private void releaseSurplus() {
    if (executorsAskedFor == 0) {
      return;
    }
    for (Executor executor : cluster.watch().executors()) {
      if (!seen.contains(executor.id()) && !keep(executor)) {
        cluster.watch().avoid(executor.id());
        ClusterServices.of(cluster.spark()).release(List.of(executor));
        executorsAskedFor--;
      }
    }
  }

  /** Notes an executor, and tells whether it is the first on its host. */
  private boolean keep(Executor executor) {
    seen.add(executor.id());
    return hosts.add(executor.host());
  }

  /** Tells whether asking may still bring one of these hosts. */
  public boolean mayStillBring(List<String> absent) {
    releaseSurplus();
    return mayAskFor(absent) || cluster.watch().count() < executorsAskedFor;
  }

  private boolean mayAskFor(List<String> absent) {
    return cluster.settings().master().isYarn()
        && cluster.instances() > 0
        && !absent.isEmpty()
        && absent.size() < absentWhenLastAsked
        && cluster.watch().count() < cluster.settings().mostExecutors();
  }
}
