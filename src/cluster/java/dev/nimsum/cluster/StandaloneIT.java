package dev.nimsum.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.nimsum.testing.Cli;
import dev.nimsum.testing.Outcome;
import dev.nimsum.testing.Running;
import dev.nimsum.testing.Shell;
import java.io.File;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** A standalone master and two workers as processes, from the cluster script. */
@Tag("cluster")
@ParameterizedClass
@ValueSource(strings = {"target/spark", "target/spark4"})
class StandaloneIT {
  @TempDir static Path folder;
  private static Shell shell;
  private static String master;
  private static String submit;

  @Parameter String sparkHome;

  @BeforeParameterizedClassInvocation
  static void startCluster(String sparkHome) throws Exception {
    shell =
        QuickJava.shell(folder, sparkHome).with("NIMSUM_CLUSTER_DIR", folder.resolve("cluster"));
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      shell.with("NIMSUM_CLUSTER_PORT", free.getLocalPort());
    }
    Files.copy(Path.of("conf/standalone.conf"), folder.resolve("standalone.conf"));
    master = shell.script("cluster start").expect(0).out().strip();
    submit = "submit --properties-file standalone.conf --master " + master + " ";
  }

  @AfterParameterizedClassInvocation
  static void stopCluster() throws Exception {
    shell.script("cluster stop").expect(0);
    FileUtils.cleanDirectory(folder.toFile());
  }

  @Test
  void clientModeUsesBothWorkersWithKryoAndKeepsTheUsersJavaOptions() throws Exception {
    String options =
        "--conf spark.serializer=org.apache.spark.serializer.KryoSerializer"
            + " --conf spark.kryo.registrationRequired=true"
            + " --conf spark.executor.extraJavaOptions=-Xlog:gc:file="
            + folder.resolve("gc.log");
    Outcome outcome =
        shell.script(submit + options + " -- count -k 36 --min-cores 2 --json").expect(0);
    assertThat(outcome.field("/count")).isEqualTo("39088169");
    assertThat(outcome.json().get("executors").findValuesAsText("kernel"))
        .containsExactly("vector", "vector");
    assertThat(folder.resolve("gc.log")).exists();
    assertThat(outcome.err()).doesNotContain(" INFO ");
  }

  @Test
  void thePlainJobRunsAndRefusesABadArgument() throws Exception {
    String line =
        "$SPARK_HOME/bin/spark-submit --master %s --class dev.nimsum.PlainCount %s "
            .formatted(master, Shell.JAR);
    assertThat(shell.start("sh", "-c", line + "30 8").expect(0).out())
        .isEqualTo("2178309 = F(32), verified\n");
    assertThat(shell.start("sh", "-c", line + "63").expect(2).err()).contains("usage: PlainCount");
  }

  @Test
  void aDrillNamesTheOneWrongExecutor() throws Exception {
    HostsTest.onlyOnce(sparkHome);
    Outcome outcome =
        shell
            .script(submit + "-- count --min-cores 2 --partitions 8 --inject-fault zero --json")
            .expect(3);
    assertThat(outcome.json().get("executors"))
        .hasSize(2)
        .filteredOn(one -> one.get("flags").toString().contains("wrong"))
        .hasSize(1);
    assertThat(outcome.field("/mismatches/0/rerun/repeated")).isEqualTo("true");
  }

  @Test
  void clusterModeExitsWithTheRunsOwnCode() throws Exception {
    HostsTest.onlyOnce(sparkHome);
    String count = submit + "--deploy-mode cluster -- count --output result.json";
    assertThat(shell.script(count + " --run-id today").expect(0).out())
        .startsWith("2178309 = F(32), verified");
    assertThat(shell.script(count + " --run-id today").expect(2).err()).contains("new --run-id");
    // A driver that dies at once leaves the pass of the run before.
    shell
        .script(count.replace(" -- ", " --driver-java-options -javaagent:absent.jar -- "))
        .expect(1);
    assertThat(shell.script(count + " --inject-fault off-by-one --run-id drill").expect(3).out())
        .startsWith("MISMATCH");
    assertThat(shell.script(count + " --run-id drill").expect(3).out()).startsWith("MISMATCH");
  }

  @Test
  void aDroppedSessionWithdrawsTheDriver() throws Exception {
    HostsTest.onlyOnce(sparkHome);
    Path result = folder.resolve("hours.json");
    Running run = shell.script(submit + "--deploy-mode cluster -- count -k 50 --output " + result);
    run.until(() -> Files.exists(result));
    // A terminal sends it to the whole group, spark-submit included.
    List<Long> group =
        ProcessHandle.of(run.pid()).orElseThrow().descendants().map(ProcessHandle::pid).toList();
    shell
        .start("sh", "-c", "kill -HUP " + run.pid() + " " + StringUtils.join(group, ' '))
        .expect(0);
    assertThat(run.expect(1).err()).contains("was withdrawn");
  }

  @Test
  void aJobWithoutResourcesEndsWithADiagnosis() throws Exception {
    HostsTest.onlyOnce(sparkHome);
    assertThat(shell.script(submit + "--executor-memory 64g -- count --wait 3").expect(1).out())
        .contains("gave 0 of 1 cores within 3 s", "64g");
  }

  @Test
  void aSweepSeesBothWorkers() throws Exception {
    HostsTest.onlyOnce(sparkHome);
    Outcome outcome =
        shell
            .script(
                submit
                    + "-- scale --mode strong -k 36 --cores 1,2 --repeats 3 --output sweep --json")
            .expect(0);
    assertThat(outcome.json().get("points").findValuesAsText("concurrency"))
        .containsExactly("1", "2");
  }

  /** Submits the manual's recipe for this Spark, with that Spark's own defaults. */
  private Path submitRecipe(String version, UnaryOperator<String> edit) throws Exception {
    Path shared = Files.createTempDirectory(folder, "shared");
    Files.copy(Shell.JAR, shared.resolve("nimsum.jar"));
    String line =
        edit.apply(Drivers.recipe("Standalone, Spark " + version))
            .replace("spark://HOST:7077", master)
            .replace("/shared/", shared + "/");
    shell.start("bash", "-c", "$SPARK_HOME/bin/" + line).finish();
    return shared;
  }

  private Path submitRecipe(UnaryOperator<String> edit) throws Exception {
    return submitRecipe(sparkHome.endsWith("4") ? "4" : "3.5", edit);
  }

  /** Waits until the master has given the newest driver up, or seen it succeed. */
  private static void awaitDriver(String state) throws Exception {
    String log = Files.readString(folder.resolve("cluster/master.log"));
    String id = StringUtils.substringAfterLast(log, "Launching driver ").split(" ", 2)[0];
    String ended = "Removing driver: " + id;
    Drivers.await(() -> Files.readString(folder.resolve("cluster/master.log")).contains(ended));
    assertThat(shell.start("sh", "-c", "cat cluster/worker-?.log").expect(0).out())
        .contains("Driver " + id + " " + state);
  }

  @Test
  void theRecipesDriverIsKilledAndFinishesItsCount() throws Exception {
    List<ProcessHandle> workers = new ArrayList<>();
    for (String worker : List.of("worker-1", "worker-2")) {
      String pid = Files.readString(folder.resolve("cluster/" + worker + ".pid")).strip();
      workers.add(ProcessHandle.of(Long.parseLong(pid)).orElseThrow());
    }
    Path shared = submitRecipe(line -> line);
    File ledger = shared.resolve("k55").toFile();
    Drivers.kill(
        1,
        () -> ArrayUtils.getLength(ledger.list((in, name) -> name.startsWith("run-"))),
        workers,
        "org.apache.spark.deploy.worker.DriverWrapper");
    awaitDriver("exited successfully");
    Drivers.assertContinued(
        Cli.run("verify", "--json", shared.resolve("k55.json")).json(), 1, "submitted-[0-9]+");
  }

  @Test
  void aMismatchEndsTheRestarts() throws Exception {
    Path shared = submitRecipe(line -> line.replace("-k 41", "-k 26 --inject-fault off-by-one"));
    awaitDriver("was killed");
    Cli.run("verify", shared.resolve("k55.json")).expect(3);
  }

  @Test
  void aSparkThatCannotStartIsExplainedOnce() throws Exception {
    assumeFalse(sparkHome.endsWith("4"));
    Path shared = submitRecipe("4", line -> line);
    awaitDriver("was killed");
    assertThat(Cli.run("verify", shared.resolve("k55.json")).out()).contains("--add-opens");
  }

  @Test
  void aSubmissionThroughTheRestServerIsKnownAsOne() throws Exception {
    assumeTrue(sparkHome.endsWith("4"));
    String log = Files.readString(folder.resolve("cluster/master.log"));
    String port =
        StringUtils.substringBetween(log, "submitting applications on 127.0.0.1 with port ", "\n");
    String request =
        """
        {"action": "CreateSubmissionRequest", "clientSparkVersion": "", "environmentVariables": {},
         "appResource": "%s", "mainClass": "dev.nimsum.cli.Main", "appArgs": ["count", "--ledger", "mine"],
         "sparkProperties": {"spark.driver.supervise": "true"}}
        """
            .formatted(Shell.JAR);
    HttpClient.newHttpClient()
        .send(
            HttpRequest.newBuilder(
                    URI.create("http://127.0.0.1:" + port + "/v1/submissions/create"))
                .POST(HttpRequest.BodyPublishers.ofString(request))
                .build(),
            HttpResponse.BodyHandlers.discarding());
    awaitDriver("was killed");
    assertThat(shell.start("sh", "-c", "cat cluster/worker-?/driver-*/stderr").expect(0).out())
        .contains("mine lies in this driver's own folder");
  }
}
