package dev.nimsum.cluster;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nimsum.testing.Outcome;
import dev.nimsum.testing.Running;
import dev.nimsum.testing.Shell;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.SafeModeAction;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.MiniYARNCluster;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Ledger and output on HDFS, with the driver and the executors in YARN's containers. */
@Tag("cluster")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class HadoopIT {
  private static final String SUBMIT =
      "submit --properties-file yarn.conf --conf spark.yarn.jars=local:"
          + Shell.PROJECT
          + "/target/spark4/jars/* -- ";

  /** The first request is logged in one way, and each new total after it in another. */
  private static final Pattern REQUEST =
      Pattern.compile("(?:Will request|Driver requested a total number of) (\\d+) executor");

  @TempDir static Path folder;
  private static MiniDFSCluster hdfs;
  private static MiniYARNCluster yarn;
  private static Shell shell;

  @BeforeAll
  static void startHadoop() throws Exception {
    Configuration conf = new YarnConfiguration();
    conf.set("yarn.resourcemanager.hostname", "127.0.0.1");
    conf.set("yarn.resourcemanager.bind-host", "127.0.0.1");
    conf.set("yarn.nodemanager.bind-host", "127.0.0.1");
    conf.set("yarn.nodemanager.disk-health-checker.enable", "false");
    conf.set("yarn.nodemanager.vmem-check-enabled", "false");
    conf.set(
        "yarn.resourcemanager.nodes.exclude-path",
        Files.createFile(folder.resolve("exclude")).toString());
    conf.set("yarn.resourcemanager.am.max-attempts", "3");
    conf.set("yarn.scheduler.capacity.root.queues", "default");
    conf.set("yarn.scheduler.capacity.root.default.capacity", "100");
    conf.set("yarn.scheduler.capacity.maximum-am-resource-percent", "1");
    hdfs = new MiniDFSCluster.Builder(conf, folder.resolve("hdfs").toFile()).build();
    yarn = new MiniYARNCluster("nimsum", 1, 1, 1);
    yarn.init(conf);
    yarn.start();
    assertThat(yarn.waitForNodeManagersToConnect(60_000)).isTrue();

    Path settings = Files.createDirectory(folder.resolve("hadoop"));
    try (OutputStream out = Files.newOutputStream(settings.resolve("core-site.xml"))) {
      Configuration forClients = new Configuration(yarn.getConfig());
      // It names a class that only the mini cluster has.
      forClients.unset("net.topology.node.switch.mapping.impl");
      forClients.writeXml(out);
    }
    Files.copy(settings.resolve("core-site.xml"), settings.resolve("yarn-site.xml"));
    Path javaHome = QuickJava.HOME;
    Files.writeString(
        folder.resolve("yarn.conf"),
        Files.readString(Path.of("conf/yarn.conf"))
            + Stream.of("spark.yarn.appMasterEnv.", "spark.executorEnv.")
                .map(
                    env ->
                        env + "JAVA_HOME " + javaHome + "\n" + env + "SPARK_LOCAL_IP 127.0.0.1\n")
                .collect(joining()));
    shell = QuickJava.shell(folder, "target/spark4").with("HADOOP_CONF_DIR", settings);
  }

  @AfterAll
  static void stopHadoop() {
    yarn.stop();
    hdfs.shutdown();
  }

  @Test
  void aRunIsExtendedOnYarnAndThenResumedWithNothingLeftToDo() throws Exception {
    String stored = " --ledger hdfs:///ledger --output hdfs:///result.json --json";
    shell.script("nimsum count -k 32" + stored).expect(0);

    Outcome extended = shell.script(SUBMIT + "count -k 36 --min-cores 2" + stored).expect(0);
    assertThat(extended.field("/resumed")).isEqualTo(String.valueOf(1L << 32));
    assertThat(extended.json().get("executors").findValuesAsText("kernel"))
        .containsExactly("vector", "vector");

    assertThat(shell.script("nimsum count -k 36" + stored).expect(0).field("/tested"))
        .isEqualTo("0");
    String id = shell.script("nimsum verify hdfs:///result.json --json").expect(0).field("/runId");
    assertThat(id).isNotEqualTo(extended.field("/runId"));
    assertThat(yarn.getResourceManager().getRMContext().getRMApps().values())
        .filteredOn(app -> app.getFinalApplicationStatus() == FinalApplicationStatus.SUCCEEDED)
        .isNotEmpty();
  }

  /** It leaves the cluster without a node. */
  @Test
  @Order(Integer.MAX_VALUE)
  void aWrongNodeGoesIntoTheExcludeFileAndOneThatGotNoExecutorDoesNot() throws Exception {
    Outcome outcome =
        shell
            .script(
                SUBMIT
                    + "check --tests integer --duration 2 --hosts localhost,elsewhere.invalid --wait 45 --drain-as listed --inject-fault zero --output hdfs:///drill --json")
            .expect(3);
    assertThat(outcome.field("/error"))
        .contains("elsewhere.invalid: the cluster manager placed no executor there");
    RMApp application =
        yarn.getResourceManager()
            .getRMContext()
            .getRMApps()
            .get(ApplicationId.fromString(outcome.field("/environment/applicationId")));
    assertThat(
            application
                .getCurrentAppAttempt()
                .getRMAppAttemptMetrics()
                .getTotalAllocatedContainers())
        .as("beside the driver and two executors, one more was asked for")
        .isGreaterThan(3);
    assertThat(outcome.field("/hosts/0/cores"))
        .as("and given back, since it came to the same node")
        .isEqualTo("2");
    try (InputStream drain =
        hdfs.getFileSystem().open(new org.apache.hadoop.fs.Path("/drill/drain.txt"))) {
      Files.write(folder.resolve("exclude"), drain.readAllBytes(), StandardOpenOption.APPEND);
    }
    assertThat(folder.resolve("exclude")).hasContent("localhost");
    yarn.getResourceManager().getRMContext().getNodesListManager().refreshNodes(yarn.getConfig());
    for (int tries = 0;
        tries < 100 && yarn.getResourceManager().getRMContext().getInactiveRMNodes().isEmpty();
        tries++) {
      Thread.sleep(100);
    }
    assertThat(yarn.getResourceManager().getRMContext().getInactiveRMNodes().values())
        .extracting(node -> node.getState().name())
        .contains("DECOMMISSIONED");
  }

  @Test
  void aPlainSparkSubmitUnderAPlatformsDefaultsAsksOnlyForWhatItNeeds() throws Exception {
    Outcome count = plainSubmit("emr", "count -k 33", 2);
    assertThat(count.json().get("executors").findValuesAsText("kernel"))
        .contains("vector")
        .doesNotContain("scalar");
  }

  @Test
  void aSweepUnderAPlatformsDefaultsAsksOnlyForItsCores() throws Exception {
    String platform = "emr";
    plainSubmit(
        platform,
        "scale --mode weak -k 32 --cores 1,2 --repeats 1 --output hdfs:///" + platform,
        2);
    assertThat(shell.script("nimsum verify hdfs:///" + platform).expect(0).out())
        .startsWith("Verified");
  }

  @Test
  void aCheckUnderAPlatformsDefaultsAsksOnlyForTheNodes() throws Exception {
    String platform = "dataproc";
    Outcome check =
        plainSubmit(
            platform,
            "check --tests integer --duration 2 --output file:" + folder.resolve(platform),
            2);
    assertThat(check.field("/hosts/0/listedAs"))
        .as("the node that YARN listed")
        .isEqualTo("localhost");
    assertThat(folder.resolve(platform + "/metrics.prom"))
        .content()
        .containsPattern("cluster=\"yarn://[\\w.-]+:\\d+\"");
  }

  @Test
  void aShortCountWithFixedPartitionsDoesNotGrowTheCluster() throws Exception {
    Outcome count = plainSubmit("dataproc", "count -k 33 --partitions 40", 2);
    assertThat(count.field("/partitions")).isEqualTo("40");
    assertThat(count.json().get("executors").findValuesAsText("kernel")).contains("vector");
  }

  /** {@code -DyarnSpark=DIR} runs it on another Spark. */
  @Test
  void theRecipesDriverIsKilledTwiceAndFinishesItsCount() throws Exception {
    Path spark = Shell.PROJECT.resolve(System.getProperty("yarnSpark", "target/spark4"));
    Path site = Files.createDirectory(folder.resolve("site"));
    Files.writeString(
        site.resolve("spark-defaults.conf"),
        Files.readString(folder.resolve("yarn.conf"))
            + "spark.ui.enabled false\nspark.yarn.jars local:"
            + spark
            + "/jars/*\n");
    Files.copy(Shell.JAR, folder.resolve("nimsum.jar"));
    String line = "SPARK_HOME=%s SPARK_CONF_DIR=%s %1$s/bin/%3$s";
    Running run = shell.start("bash", "-c", line.formatted(spark, site, Drivers.recipe("YARN")));

    FileSystem files = hdfs.getFileSystem();
    Drivers.kill(
        2,
        () ->
            ArrayUtils.getLength(
                files.globStatus(new org.apache.hadoop.fs.Path("/nimsum/k55/run-*"))),
        List.of(ProcessHandle.current()),
        "org.apache.spark.deploy.yarn.ApplicationMaster");
    // The third attempt starts while the store refuses every write.
    hdfs.getFileSystem().setSafeMode(SafeModeAction.ENTER);
    Thread.sleep(10_000);
    hdfs.getFileSystem().setSafeMode(SafeModeAction.LEAVE);
    run.expect(0);
    JsonNode result = shell.script("nimsum verify --json hdfs:///nimsum/k55.json").expect(0).json();
    Drivers.assertContinued(result, 2, "application_[0-9_]+");
  }

  @ParameterizedTest
  @CsvSource({"count -k 26 --inject-fault off-by-one, 3", "count --partitions 0, 2"})
  void aFinalVerdictOrBadUsageFailsTheApplicationInOneAttempt(String command, int code)
      throws Exception {
    start(folder.resolve("yarn.conf"), command).expect(1);

    RMApp last =
        Collections.max(
                yarn.getResourceManager().getRMContext().getRMApps().entrySet(),
                Map.Entry.comparingByKey())
            .getValue();
    assertThat(last.getFinalApplicationStatus()).isEqualTo(FinalApplicationStatus.FAILED);
    assertThat(last.getAppAttempts()).hasSize(1);
    assertThat(last.getDiagnostics()).contains("nimsum ended with exit code " + code);
  }

  /** Starts a plain spark-submit. */
  private static Running start(Path settings, String command) throws IOException {
    List<Object> words =
        new ArrayList<>(
            List.of(
                Shell.PROJECT.resolve("target/spark4/bin/spark-submit"),
                "--properties-file",
                settings,
                "--conf",
                "spark.yarn.jars=local:" + Shell.PROJECT + "/target/spark4/jars/*",
                "--conf",
                "spark.ui.enabled=false"));
    for (String environment : List.of("spark.yarn.appMasterEnv.", "spark.executorEnv.")) {
      words.addAll(
          List.of(
              "--conf",
              environment + "JAVA_HOME=" + QuickJava.HOME,
              "--conf",
              environment + "SPARK_LOCAL_IP=127.0.0.1"));
    }
    words.add(Shell.JAR);
    words.addAll(List.of((command + " --json").split(" ")));
    return shell.start(words.toArray());
  }

  /** Runs a command, and checks that YARN was never asked for more than so many executors. */
  private static Outcome plainSubmit(String platform, String command, int mostExecutors)
      throws Exception {
    Outcome outcome =
        start(Shell.PROJECT.resolve("src/cluster/platforms/" + platform + ".conf"), command)
            .expect(0);
    List<Integer> requests = executorsAskedFor(outcome.field("/environment/applicationId"));
    assertThat(requests.stream().reduce(0, Math::max))
        .as("the largest of the requests %s of %s", requests, command)
        .isBetween(1, mostExecutors);
    return outcome;
  }

  /**
   * Reads the requests from the application master's log. YARN's own count of containers will not
   * do: when a lowered request crosses a grant, YARN grants a spare one, which Spark hands back.
   */
  private static List<Integer> executorsAskedFor(String application) throws IOException {
    ApplicationAttemptId attempt =
        ApplicationAttemptId.newInstance(ApplicationId.fromString(application), 1);
    String container = ContainerId.newContainerId(attempt, 1).toString();
    String logs = yarn.getNodeManager(0).getConfig().get(YarnConfiguration.NM_LOG_DIRS);
    String log = Files.readString(Path.of(logs, application, container, "stderr"));
    return REQUEST.matcher(log).results().map(found -> Integer.valueOf(found.group(1))).toList();
  }
}
