package dev.nimsum.check.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.junit.jupiter.api.Test;

class YarnNodesTest {
  private static NodeReport node(String host, int port, NodeState state, String health) {
    return NodeReport.newInstance(
        NodeId.newInstance(host, port), state, "", "", null, null, 0, health, 0);
  }

  private static NodeReport heardAt(int minute, String host, NodeState state) {
    NodeReport node = node(host, minute, state, "");
    node.setLastHealthReportTime(minute * 60_000L);
    return node;
  }

  @Test
  void aNodeIsExpectedOnlyIfItWasLostLately() {
    YarnNodes nodes =
        YarnNodes.of(
            List.of(
                heardAt(600, "well", NodeState.RUNNING),
                heardAt(10, "well", NodeState.LOST),
                heardAt(570, "lately", NodeState.LOST),
                heardAt(500, "spot", NodeState.LOST)));
    assertThat(nodes.hosts()).containsExactly("lately", "well");
    assertThat(nodes.longLost()).containsExactly("spot");
  }

  @Test
  void lostAndUnhealthyNodesAreExpectedUnlessTheyAreBack() {
    YarnNodes nodes =
        YarnNodes.of(
            List.of(
                node("back", 2, NodeState.RUNNING, ""),
                node("back", 1, NodeState.LOST, ""),
                node("gone", 1, NodeState.LOST, ""),
                node("full", 1, NodeState.UNHEALTHY, "1/1 local-dirs are bad")));
    assertThat(nodes.hosts()).containsExactly("back", "full", "gone");
    assertThat(nodes.complaints())
        .isEqualTo(
            Map.of(
                "gone",
                "YARN lists it as LOST",
                "full",
                "YARN lists it as UNHEALTHY: 1/1 local-dirs are bad"));
  }
}
