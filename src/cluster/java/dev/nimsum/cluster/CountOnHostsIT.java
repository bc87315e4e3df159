package dev.nimsum.cluster;

import static dev.nimsum.cluster.TestHosts.address;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nimsum.testing.Outcome;
import dev.nimsum.testing.Running;
import dev.nimsum.testing.Shell;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class CountOnHostsIT extends HostsTest {
  @Test
  @Tag("alone")
  void aSmallCountReachesEveryCoreAndShowsItselfInTheEventLog() throws Exception {
    onlyOnce(sparkHome);
    Path events = Files.createDirectory(hosts.file("events"));
    String log = "--conf spark.eventLog.enabled=true --conf spark.eventLog.dir=" + events;
    Outcome outcome = hosts.submit(log + " -- count -k 28 --run-id tonight --json").expect(0);
    assertThat(outcome.json().get("executors").findValuesAsText("tasks"))
        .containsExactly("1", "1", "1", "1");
    assertThat(outcome.json().get("warnings")).isEmpty();
    assertThat(events.resolve(outcome.field("/environment/applicationId")))
        .content()
        .contains(
            "\"App Name\":\"nimsum count tonight\"",
            "k = 28: from 0% to 100% of the range",
            "832040 = F(30), verified");
  }

  @Test
  void crashLoopsAndFailingTasksAreNamedAndDoNotEndTheCount() throws Exception {
    hosts.crashAtLaunch(1);
    hosts.failEveryTask(2);
    hosts.truncateJar(4);
    Outcome outcome = hosts.submit("-- count -k 36 --json").expect(0);
    assertThat(byHost(outcome.json().get("executors"), "flags"))
        .hasEntrySatisfying(
            address(3), flags -> assertThat(flags).doesNotContain("lost", "failing"))
        .containsEntry(address(1), "lost")
        .hasEntrySatisfying(address(4), flags -> assertThat(flags).contains("lost"))
        .containsEntry(address(2), "failing");
    assertThat(outcome.json().get("warnings").toString())
        .containsPattern(
            address(1) + "[^\"]* executors died before registering: Command exited with code 1")
        .containsPattern(address(2) + "[^\"]* tasks failed: [^\"]*InvalidClassException");
  }

  /** Those that come later ask the frozen one for the job's code. */
  @Test
  void aKilledAndAFrozenExecutorAreNamedAndStallNoneThatComesLater() throws Exception {
    onlyOnce(sparkHome);
    hosts.kill(3);
    hosts.kill(4);
    String count = "-- count -k 41 --partitions 200 --min-cores 2 --wait 45 --json";
    Running run = hosts.submit(count).untilItSays("ETA");
    hosts.signalExecutors(2, "STOP");
    hosts.signalExecutors(1, "KILL");
    hosts.startWorker(3);
    Outcome outcome = run.expect(0);
    assertThat(outcome.field("/tested")).isEqualTo(String.valueOf(1L << 41));
    assertThat(byHost(outcome.json().get("executors"), "flags"))
        .hasSize(3)
        .allSatisfy(
            (host, flags) ->
                assertThat(flags.replace("slow", "").strip())
                    .as(host)
                    .isEqualTo(host.matches(".*[12]") ? "lost" : ""));
    assertThat(outcome.json().get("warnings").toString()).contains("heartbeats stopped");
  }

  @Test
  void aCutLinkDoesNotStallTheCountAndSpeculationDoublesNothing() throws Exception {
    onlyOnce(sparkHome);
    hosts.drop(1, 2);
    hosts.drop(2, 1);
    String speculation =
        "--conf spark.speculation=true --conf spark.speculation.quantile=0.1 --conf spark.speculation.multiplier=1";
    Outcome outcome = hosts.submit(speculation + " -- count -k 38 --min-cores 4 --json").expect(0);
    assertThat(outcome.field("/tested")).isEqualTo(String.valueOf(1L << 38));
    assertThat(byHost(outcome.json().get("executors"), "flags").values())
        .hasSize(4)
        .noneMatch(flags -> flags.matches(".*(lost|failing|stuck).*"));
  }

  @Test
  void whenEveryWorkerFailsTheErrorNamesOne() throws Exception {
    onlyOnce(sparkHome);
    hosts.failEveryTask(1);
    for (int worker = 2; worker <= 4; worker++) {
      hosts.crashAtLaunch(worker);
    }
    Outcome outcome = hosts.submit("-- count --json").expect(1);
    assertThat(outcome.field("/error")).contains("Spark gave up on host " + address(1));
    assertThat(byHost(outcome.json().get("executors"), "flags")).hasSize(4);

    hosts.truncateJar(1);
    assertThat(
            hosts.submit("-- count --wait 15 --json").expect(1).json().get("warnings").toString())
        .contains(address(1));
  }

  @Test
  void aSitesWrapperAndItsDynamicAllocationGiveEachCommandItsExecutors() throws Exception {
    Path site = Files.createDirectories(hosts.file("site"));
    Files.writeString(
        site.resolve("spark-defaults.conf"),
        Files.readString(hosts.file("hosts.conf"))
            + """
        spark.dynamicAllocation.enabled true
        spark.dynamicAllocation.executorAllocationRatio 0.1
        spark.dynamicAllocation.maxExecutors 2
        spark.executor.cores 1
        spark.executor.extraJavaOptions -Xlog:gc:file=%s/gc.log -XX:TieredStopAtLevel=1
        """
                .formatted(site));
    Path wrapper =
        Files.writeString(
            site.resolve("spark-submit"),
            "#!/bin/sh\nSPARK_CONF_DIR=%s exec %s/bin/spark-submit \"$@\"\n"
                .formatted(site, Shell.PROJECT.resolve(sparkHome)));
    assertThat(wrapper.toFile().setExecutable(true)).isTrue();
    Files.writeString(hosts.file("mine.conf"), "spark.executor.memory 600m\n");
    List<String> commands =
        List.of(
            "count --min-cores 2",
            "check --duration 1 --shuffle 0",
            "scale --mode weak -k 28 --repeats 1 --output elastic");
    for (String command : commands.subList(0, sparkHome.endsWith("4") ? 1 : 3)) {
      String line =
          "unset SPARK_HOME; PATH=%s:$PATH %s/scripts/submit --properties-file mine.conf -- %s --json"
              .formatted(site, Shell.PROJECT, command);
      JsonNode environment = hosts.on("hub", "sh", "-c", line).expect(0).json().get("environment");
      assertThat(environment.get("machines")).as(command).hasSize(2);
      assertThat(environment.at("/settings/spark.executor.memory").asText()).isEqualTo("600m");
    }
    assertThat(site.resolve("gc.log")).exists();
  }
}
