package dev.nimsum.check.cluster;

import dev.nimsum.base.Daemons;
import dev.nimsum.spark.UnfinishedException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;

/**
 * The nodes that are in YARN's service, or ought to be.
 *
 * @param complaints for each that can take no container, YARN's own words for why
 * @param longLost those that are not expected, since YARN lists a reclaimed machine for ever
 */
public record YarnNodes(List<String> hosts, Map<String, String> complaints, List<String> longLost) {
  private static final Duration LATELY = Duration.ofHours(1);
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  static YarnNodes ask(Configuration hadoop) throws UnfinishedException, InterruptedException {
    try {
      return of(Daemons.callWithin("yarn-nodes", PATIENCE, () -> reportsFrom(hadoop)));
    } catch (ExecutionException | TimeoutException e) {
      throw new UnfinishedException(
          "YARN's resource manager did not list its nodes ("
              + UnfinishedException.reasonOf(e)
              + "); name the hosts to check, or with Kerberos use client mode");
    }
  }

  private static List<NodeReport> reportsFrom(Configuration hadoop)
      throws IOException, YarnException {
    try (YarnClient client = YarnClient.createYarnClient()) {
      client.init(new YarnConfiguration(hadoop));
      client.start();
      return client.getNodeReports(NodeState.RUNNING, NodeState.UNHEALTHY, NodeState.LOST);
    }
  }

  static YarnNodes of(List<NodeReport> nodes) {
    // The running nodes tell the time, since a site may have them report their health seldom.
    long lately =
        nodes.stream()
                .filter(node -> node.getNodeState() == NodeState.RUNNING)
                .mapToLong(NodeReport::getLastHealthReportTime)
                .min()
                .orElse(0)
            - LATELY.toMillis();
    Map<String, String> complaints = new TreeMap<>();
    Set<String> longLost = new TreeSet<>();
    for (NodeReport node : nodes) {
      if (node.getNodeState() == NodeState.LOST && node.getLastHealthReportTime() < lately) {
        longLost.add(node.getNodeId().getHost());
        continue;
      }
      String report =
          StringUtils.isBlank(node.getHealthReport())
              ? ""
              : ": " + StringUtils.abbreviate(node.getHealthReport(), 400);
      complaints.put(
          node.getNodeId().getHost(), "YARN lists it as " + node.getNodeState() + report);
    }
    List<String> hosts = List.copyOf(complaints.keySet());
    hosts.forEach(longLost::remove);
    // A node manager that came back on another port is also still listed as lost.
    nodes.stream()
        .filter(node -> node.getNodeState() == NodeState.RUNNING)
        .forEach(node -> complaints.remove(node.getNodeId().getHost()));
    return new YarnNodes(hosts, complaints, List.copyOf(longLost));
  }
}
