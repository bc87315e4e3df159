package dev.nimsum.cluster;

import static dev.nimsum.cluster.TestHosts.address;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nimsum.testing.Outcome;
import dev.nimsum.testing.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * One real run for each kind of fault. The rules' finer points are in VerdictTest and ReplayTest.
 */
class CheckOnHostsIT extends HostsTest {
  /** Four hosts share two cores here, so their rates differ more than real ones' would. */
  private static final String CHECK = "-- check --tolerance 40 --json --hosts-file workers ";

  private static final String LINKS =
      "-- check --json --min-hosts 4 --tests network --tolerance 80";

  @BeforeEach
  void listHosts() throws IOException {
    Files.writeString(
        hosts.file("workers"),
        "\uFEFF# The test hosts\r\nW1\r\nw2.test\r\n\r\nw3\r\n10.77.0.14\r\n");
  }

  /**
   * Returns the problems of the unfit hosts, after checking that they are drained unless most are.
   */
  private static Map<String, String> unfit(Outcome outcome) throws IOException {
    Map<String, String> problems = byHost(outcome.json().get("hosts"), "problems");
    problems.values().removeIf(String::isEmpty);
    assertThat(outcome.json().get(problems.size() > 2 ? "withheld" : "drain"))
        .as(outcome.out())
        .map(JsonNode::asText)
        .containsExactlyInAnyOrderElementsOf(problems.keySet());
    return problems;
  }

  private static String cause(Outcome outcome, int worker, String test) throws IOException {
    return StreamSupport.stream(outcome.json().get("hosts").spliterator(), false)
        .filter(host -> host.get("host").asText().equals(address(worker)))
        .map(host -> host.at("/tests/" + test + "/cause").asText())
        .collect(joining());
  }

  @Test
  @Tag("alone")
  void healthyHostsPassInClusterMode() throws Exception {
    onlyOn(sparkHome, "spark4");
    Outcome outcome =
        hosts
            .submit(
                "--deploy-mode cluster -- check --tolerance 60 --duration 12 --min-hosts 3 --output healthy --json")
            .expect(0);
    assertThat(outcome.field("/shuffle/pairsCovered")).isEqualTo("6");
    assertThat(outcome.json().at("/shuffle/bytesCrossed").asLong())
        .isCloseTo(96L << 20, withinPercentage(2));
    assertThat(outcome.json().get("hosts"))
        .hasSize(3)
        .allMatch(host -> host.get("rate").asDouble() > 0 && !host.get("cpus").isEmpty());
    assertThat(outcome.json().get("hosts").findValuesAsText("outcome"))
        .hasSize(15)
        .doesNotContain("untested", "failed");
    assertThat(hosts.file("healthy/drain.txt")).isEmptyFile();
  }

  @Test
  void aMissingACrashLoopingAndAFailingHostAreNamed() throws Exception {
    hosts.kill(1);
    hosts.crashAtLaunch(2);
    hosts.failEveryTask(3);
    Outcome outcome = hosts.submit(CHECK + "--tests integer --duration 2 --wait 20").expect(4);
    assertThat(unfit(outcome))
        .isEqualTo(Map.of("W1", "missing", address(2), "lost", address(3), "failing"));
  }

  @Test
  void aHostThatWasNotOfferedIsUntested() throws Exception {
    onlyOnce(sparkHome);
    Outcome outcome =
        hosts
            .submit("--total-executor-cores 1 " + CHECK + "--tests integer --duration 1 --wait 12")
            .expect(1);
    assertThat(unfit(outcome)).isEmpty();
    assertThat(outcome.field("/error"))
        .contains("only 1 of 4 nodes were tested", "its worker is alive, with 1 core");
  }

  @Test
  void aKilledAndAFrozenHostAreNamedEvenIfTheDriverIsKilled() throws Exception {
    onlyOnce(sparkHome);
    Running run =
        hosts.submit(CHECK + "--tests integer --duration 2d --output week").untilItSays("ETA");
    hosts.kill(1);
    hosts.signalExecutors(2, "STOP");
    run.until(() -> Files.readAllLines(hosts.file("week/drain.txt")).size() > 1).kill();
    Outcome outcome = hosts.script("nimsum verify week --json").expect(4);
    assertThat(unfit(outcome))
        .containsOnlyKeys(address(1), address(2))
        .allSatisfy((host, problems) -> assertThat(problems).contains("lost"));
    assertThat(outcome.field("/error")).contains("killed");
  }

  @Test
  @Tag("alone")
  void aPausedHostIsNamedAndAPausedDriverBlamesNobody() throws Exception {
    onlyOnce(sparkHome);
    hosts.kill(3);
    hosts.kill(4);
    hosts.fault(2, "paused", 50);
    Running run =
        hosts
            .submit("-- check --tests integer --duration 14 --min-hosts 2 --json")
            .untilItSays("ETA");
    String driver =
        ProcessHandle.of(run.pid())
            .orElseThrow()
            .descendants()
            .map(process -> "" + process.pid())
            .collect(joining(" "));
    hosts.shell().start("sh", "-c", "kill -STOP $0; sleep 20; kill -CONT $0", driver).expect(0);
    Outcome outcome = run.expect(4);
    assertThat(unfit(outcome)).isEqualTo(Map.of(address(2), "slow"));
    assertThat(cause(outcome, 2, "integer")).contains("waited for a CPU");
    assertThat(outcome.json().get("findings").toString()).contains("the driver stood still");
  }

  @Test
  @Tag("alone")
  void flippedBitsInMemoryOnADiskAndInAShuffleFileAreWrongAnswers() throws Exception {
    onlyOnce(sparkHome);
    hosts.fault(2, "lying-disk", 1);
    hosts.fault(3, "shuffle-bit", 1);
    Running run =
        hosts
            .submit(CHECK + "--tests memory,disk,network --duration 9 --shuffle 2m")
            .untilItSays("ETA");
    hosts.fault(1, "memory-bit", 1);
    Outcome outcome = run.expect(3);
    assertThat(cause(outcome, 1, "memory")).contains("wrong");
    assertThat(cause(outcome, 2, "disk")).contains("wrong");
    assertThat(cause(outcome, 3, "network")).contains("wrong");
    assertThat(outcome.json().get("mismatches").findValuesAsText("host"))
        .doesNotContain(address(4));
  }

  private static List<String> links(Outcome outcome) throws IOException {
    return StreamSupport.stream(outcome.json().get("links").spliterator(), false)
        .map(
            link ->
                (link.get("from").asText() + ">" + link.get("to").asText())
                    .replace("10.77.0.1", ""))
        .toList();
  }

  @Test
  void aCutPairDrainsNeitherHostAndAFullDiskIsNamed() throws Exception {
    onlyOnce(sparkHome);
    hosts.drop(1, 2);
    hosts.drop(2, 1);
    hosts.run(3, "mount -t tmpfs -o size=8m full " + hosts.file("w3/local"));
    Outcome outcome = hosts.submit(LINKS + " --tests disk").expect(4);
    assertThat(links(outcome)).containsExactly("1>2", "2>1");
    assertThat(unfit(outcome)).isEqualTo(Map.of(address(3), "failing"));
    assertThat(outcome.field("/hosts/0/causes/0"))
        .contains("No space left on device", "w3/local: it has only");
  }

  @Test
  void aHostThatIsCutOffIsBlamedAndALinkThatLosesLargePacketsIsListed() throws Exception {
    onlyOnce(sparkHome);
    for (int peer = 2; peer <= 4; peer++) {
      hosts.drop(1, peer);
    }
    // What host 2 sends to host 3 passes a queue that has no room for a full-sized packet.
    hosts.run(
        2,
        """
        tc qdisc add dev eth0 root handle 1: htb
        tc class add dev eth0 parent 1: classid 1:1 htb rate 10gbit quantum 60000
        tc qdisc add dev eth0 parent 1:1 bfifo limit 1300
        tc filter add dev eth0 parent 1: protocol ip u32 match ip dst 10.77.0.13 flowid 1:1
        """);
    Outcome outcome = hosts.submit(LINKS).expect(4);
    assertThat(unfit(outcome)).isEqualTo(Map.of(address(1), "unreachable"));
    assertThat(links(outcome)).filteredOn(link -> !link.contains("1")).containsExactly("2>3");
  }

  @Test
  @Tag("alone")
  void aSlowLinkAndASlowDiskDoNotPassAndAReadOnlyDirectoryIsDrained() throws Exception {
    onlyOnce(sparkHome);
    hosts.kill(3);
    Path second = Files.createDirectory(hosts.file("w3/second"));
    hosts.heal();
    try {
      hosts.run(3, "mount -t tmpfs -o ro none " + second);
      hosts.fault(1, "link", "100mbit");
      hosts.fault(2, "slow-disk", 10);
      Outcome outcome = hosts.submit(CHECK + "--tests disk,network --shuffle 1m").expect(4);
      // A veth and a FUSE mount hide their hardware, so their hosts are neither passed nor drained.
      assertThat(unfit(outcome)).isEqualTo(Map.of(address(3), "failing"));
      assertThat(outcome.field("/error")).startsWith("2 hosts could not be shown to be fit");
      assertThat(cause(outcome, 1, "network")).contains("too slow to pass");
      assertThat(cause(outcome, 2, "disk"))
          .contains(hosts.file("w2/local").toString(), "too slow to pass");
      assertThat(cause(outcome, 3, "disk")).contains(second.toString(), "Read-only");
    } finally {
      hosts.kill(3);
      hosts.run(3, "umount -l " + second);
      Files.delete(second);
    }
  }

  @Test
  @Tag("alone")
  void aHostThatLosesPacketsIsNamedAndPassesAloneOnceItIsMended() throws Exception {
    onlyOnce(sparkHome);
    String only = "-- check --json --only w2 --tests network --shuffle 1m --tolerance 80";
    hosts.fault(2, "lossy", 3);
    assertThat(cause(hosts.submit(only).expect(4), 2, "network"))
        .contains("of the packets sent to it were lost");
    hosts.heal();
    Outcome outcome = hosts.submit(only).expect(0);
    assertThat(outcome.json().get("controls")).hasSize(3);
    assertThat(outcome.json().get("hosts"))
        .singleElement()
        .matches(
            host ->
                host.at("/counters/segments").asLong() > 1000
                    && host.at("/facts/hardware/card/name").asText().equals("eth0"));
  }
}
