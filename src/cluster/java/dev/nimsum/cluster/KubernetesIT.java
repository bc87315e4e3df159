package dev.nimsum.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nimsum.store.Json;
import dev.nimsum.testing.Outcome;
import dev.nimsum.testing.Running;
import dev.nimsum.testing.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Spark's Kubernetes back end against a real API server and etcd, with the shipped files. */
@Tag("platform")
class KubernetesIT {
  private static final String SERVER = "https://10.77.0.1:6443";

  @TempDir static Path folder;
  private static final List<Running> SERVERS = new ArrayList<>();
  private static TestHosts hosts;
  private static Kubelet kubelet;

  @BeforeAll
  static void startKubernetes() throws Exception {
    hosts = TestHosts.start(folder, "target/spark-cloud", 2, "bare");
    hosts.shell().with("KUBECONFIG", kubeconfig("admin", "secret")).with("HOME", folder);
    Files.writeString(folder.resolve("tokens"), "secret,admin,1,system:masters\n");
    hosts.shell().start(Platform.tool("openssl"), "genrsa", "-out", "accounts.key").expect(0);
    SERVERS.add(hosts.on("hub", Platform.tool("etcd"), "--unsafe-no-fsync"));
    SERVERS.add(
        hosts.on(
            "hub",
            Map.of(),
            List.of(
                (Platform.tool("kube-apiserver")
                        + " --etcd-servers=http://127.0.0.1:2379 --advertise-address=10.77.0.1 --cert-dir=certs"
                        + " --token-auth-file=tokens --authorization-mode=RBAC --endpoint-reconciler-type=none"
                        + " --service-account-key-file=accounts.key --service-account-signing-key-file=accounts.key"
                        // The cache serves no watch on an older etcd, and Spark then hears of pods
                        // every 30 s.
                        + " --watch-cache=false"
                        + " --service-account-issuer=test --disable-admission-plugins=ServiceAccount")
                    .split(" "))));
    kubelet = new Kubelet(hosts, 2);
    SERVERS.get(1).until(() -> kubelet.kubectl("get", "namespaces").contains("default"));
    assertThat(kubelet.kubectl("apply", "-f", Shell.PROJECT + "/conf/kubernetes/rbac.yaml"))
        .contains("rolebinding");
    // The driver has only the rights that the manifest gives.
    kubeconfig("driver", kubelet.kubectl("create", "token", "spark").strip());
  }

  private static Path kubeconfig(String user, String token) throws IOException {
    return Files.writeString(
        folder.resolve(user + ".kubeconfig"),
        """
        {"apiVersion": "v1", "kind": "Config", "current-context": "test",
         "clusters": [{"name": "test", "cluster": {"server": "%s", "insecure-skip-tls-verify": true}}],
         "users": [{"name": "test", "user": {"token": "%s"}}],
         "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}]}
        """
            .formatted(SERVER, token));
  }

  @AfterAll
  static void stopKubernetes() throws Exception {
    for (Running server : SERVERS) {
      server.kill();
    }
    kubelet.killAll();
    hosts.stop();
  }

  private static Running submit(String line) throws IOException {
    return hosts.script(
        String.join(
            " ",
            "submit --properties-file "
                + Shell.PROJECT
                + "/conf/kubernetes.conf --master k8s://"
                + SERVER,
            "--conf spark.kubernetes.driver.master=" + SERVER,
            "--conf spark.nimsum.jar=local://" + Shell.JAR,
            "--driver-java-options -XX:TieredStopAtLevel=1 --conf spark.ui.enabled=false",
            "--conf spark.executor.instances=2 --conf spark.executor.cores=1",
            line));
  }

  private static Running syncUntil(Running run, Callable<Boolean> condition) throws Exception {
    return run.until(
        () -> {
          Thread.sleep(1000);
          kubelet.sync();
          return condition.call();
        });
  }

  private static Outcome finish(Running run, int code) throws Exception {
    return syncUntil(run, () -> !run.isAlive()).expect(code);
  }

  @Test
  void aCountThatIsNotWaitedForStillGivesItsResultAndNamesTheNodes() throws Exception {
    Outcome outcome =
        finish(
            submit(
                "--conf spark.kubernetes.submission.waitAppCompletion=false -- count -k 34 --min-cores 2 --output count.json --json"),
            0);
    assertThat(outcome.json().get("executors").findValuesAsText("host"))
        .containsExactlyInAnyOrder("node-1", "node-2");
    assertThat(outcome.json().get("executors").findValuesAsText("kernel")).containsOnly("vector");
  }

  @Test
  void aCrashLoopingNodeIsCordonedAndOneThatGotNoPodIsNot() throws Exception {
    Files.writeString(folder.resolve("nodes"), "NODE-1\nnode-2\nnode-3\n");
    kubelet.brokenNode = 2;
    Outcome outcome;
    try {
      outcome =
          finish(
              submit(
                  "-- check --tests integer --duration 2 --wait 35 --hosts-file nodes --drain-as listed --output check --json"),
              4);
    } finally {
      kubelet.brokenNode = 0;
    }
    assertThat(HostsTest.byHost(outcome.json().get("hosts"), "problems"))
        .isEqualTo(Map.of("node-1", "", "node-2", "lost", "node-3", ""));
    assertThat(outcome.field("/hosts/0/causes/0"))
        .as("more deaths than Spark allows by default, in %s", outcome.out())
        .containsPattern("([5-9]|[0-9]{2}) executors died");
    assertThat(outcome.field("/error"))
        .contains("node-3: the cluster manager placed no executor there");
    assertThat(kubelet.lastPod.get("spec").toString())
        .contains(
            "{\"key\":\"metadata.name\",\"operator\":\"In\",\"values\":[\"node-3\"]}",
            "\"matchLabelKeys\":[\"spark-app-selector\"]");

    Path node =
        Files.writeString(
            folder.resolve("node.json"),
            "{\"apiVersion\": \"v1\", \"kind\": \"Node\", \"metadata\": {\"name\": \"node-2\"}}");
    kubelet.kubectl("create", "-f", node.toString());
    hosts
        .on("hub", "sh", "-c", "xargs -r \"$0\" cordon <check/drain.txt", Platform.tool("kubectl"))
        .expect(0);
    assertThat(kubelet.kubectl("get", "nodes")).containsPattern("node-2 .*SchedulingDisabled");
  }

  @Test
  void anEvictedPodIsNotItsNodesFault() throws Exception {
    // A site's own template does not tell executors their node, and neither does a plain
    // spark-submit.
    Files.writeString(
        folder.resolve("site.yaml"),
        "apiVersion: v1\nkind: Pod\nspec: {containers: [{name: executor}]}\n");
    Running run =
        submit(
            "--conf spark.kubernetes.executor.podTemplateFile=site.yaml -- check --tests integer --duration 16 --tolerance 90 --min-hosts 2 --output evicted --json");
    Path results = folder.resolve("evicted/results.json");
    syncUntil(
        run,
        () ->
            Files.exists(results)
                && Json.parse(Files.readString(results)).get("seconds").asDouble() > 0);
    kubelet.kubectl("delete", "pod", kubelet.lastPod.at("/metadata/name").asText(), "--wait=false");
    Outcome outcome = syncUntil(run, () -> !run.isAlive()).finish();
    assertThat(outcome.code()).as(outcome.out()).isIn(0, 1);
    assertThat(HostsTest.byHost(outcome.json().get("hosts"), "problems"))
        .isEqualTo(Map.of("node-1", "", "node-2", ""));
  }

  @Test
  void aPodThatRunsOutOfMemoryLeavesItsNodeUntested() throws Exception {
    kubelet.brokenNode = 2;
    kubelet.outOfMemory = true;
    Outcome outcome;
    try {
      outcome =
          finish(
              submit(
                  "-- check --tests integer --duration 1 --wait 15 --hosts node-1,node-2 --output limit --json"),
              1);
    } finally {
      kubelet.brokenNode = 0;
      kubelet.outOfMemory = false;
    }

    assertThat(outcome.field("/error"))
        .contains("node-2", "exit code 137", "raise spark.executor.memoryOverhead");
  }

  @Test
  void anInterruptWithdrawsTheDriversPod() throws Exception {
    Running run =
        submit("--conf spark.kubernetes.driver.pod.name=hours -- count -k 50 --output hours.json");
    syncUntil(run, () -> Files.exists(folder.resolve("hours.json"))).interrupt();
    assertThat(finish(run, 1).err()).contains("hours was withdrawn");
    assertThat(kubelet.kubectl("get", "pods")).doesNotContain("hours ");
    assertThat(folder.resolve("hours.json")).content().contains("interrupted");
  }
}
