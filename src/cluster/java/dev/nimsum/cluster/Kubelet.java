package dev.nimsum.cluster;

import static dev.nimsum.cluster.TestHosts.address;
import static java.util.Comparator.comparing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.testing.Outcome;
import dev.nimsum.testing.Running;
import dev.nimsum.testing.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Stands in for Kubernetes' scheduler and kubelets. It binds each pod to a test host, and starts it
 * there as a process in the way that the entry point of Spark's image would.
 */
final class Kubelet {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String SPARK = Shell.PROJECT.resolve("target/spark-cloud").toString();

  private final TestHosts hosts;
  private final int nodes;
  private final Map<String, Running> processes = new ConcurrentHashMap<>();
  private final Set<String> ended = new HashSet<>();
  private final Map<String, Integer> nodeByPod = new HashMap<>();

  /** The node on which every executor dies at once, or 0. */
  int brokenNode;

  /** Whether a pod that fails is said to have passed its memory limit. */
  boolean outOfMemory;

  /** The last executor that was started. */
  JsonNode lastPod;

  Kubelet(TestHosts hosts, int nodes) {
    this.hosts = hosts;
    this.nodes = nodes;
  }

  String kubectl(String... words) throws Exception {
    return hosts
        .on("hub", Stream.concat(Stream.of(Platform.tool("kubectl")), Stream.of(words)).toArray())
        .finish()
        .out();
  }

  /** Does what is due. */
  void sync() throws Exception {
    Set<String> listed = new HashSet<>();
    for (JsonNode pod : JSON.readTree(kubectl("get", "pods", "-o", "json")).path("items")) {
      String name = pod.at("/metadata/name").asText();
      Running process = processes.get(name);
      listed.add(name);
      if (pod.get("metadata").has("deletionTimestamp")) {
        if (process == null || !process.isAlive()) {
          kubectl("delete", "pod", name, "--force");
        } else {
          process.interrupt();
        }
      } else if (process == null) {
        start(name, pod);
      } else if (!process.isAlive() && ended.add(name)) {
        Outcome outcome = process.finish();
        Files.writeString(hosts.file(name + "/log"), outcome.out() + outcome.err());
        setStatus(name, statusAfter(pod, outcome.code()));
      }
    }
    for (String name : List.copyOf(processes.keySet())) {
      if (!listed.contains(name)) {
        processes.remove(name).kill();
      }
    }
  }

  private Map<String, Object> statusAfter(JsonNode pod, int code) {
    Object terminated =
        outOfMemory && code != 0
            ? Map.of("exitCode", 137, "reason", "OOMKilled")
            : Map.of("exitCode", code);
    Object container =
        Map.of(
            "name",
            pod.at("/spec/containers/0/name").asText(),
            "image",
            "spark",
            "imageID",
            "",
            "ready",
            false,
            "restartCount",
            0,
            "state",
            Map.of("terminated", terminated));
    return Map.of(
        "phase", code == 0 ? "Succeeded" : "Failed", "containerStatuses", List.of(container));
  }

  private void start(String name, JsonNode pod) throws Exception {
    JsonNode container = pod.at("/spec/containers/0");
    boolean driver = container.at("/args/0").asText().equals("driver");
    int node = driver ? 0 : emptiestNode();
    String address = driver ? "10.77.0.1" : address(node);
    Path root = Files.createDirectories(hosts.file(name));
    UnaryOperator<String> inPod = text -> text.replaceAll("/(opt/spark|var/data)/", root + "/$1/");
    if (!mountConfigMaps(pod, inPod)) {
      return;
    }
    Path binding = root.resolve("binding.json");
    JSON.writeValue(
        binding.toFile(),
        Map.of(
            "apiVersion",
            "v1",
            "kind",
            "Binding",
            "metadata",
            Map.of("name", name),
            "target",
            Map.of("name", "node-" + node)));
    kubectl("create", "-f", binding.toString());
    Map<String, String> fields =
        Map.of("status.podIP", address, "spec.nodeName", "node-" + node, "metadata.name", name);
    Map<String, String> env =
        new TreeMap<>(Map.of("KUBECONFIG", hosts.file("driver.kubeconfig").toString()));
    for (JsonNode variable : container.path("env")) {
      env.put(
          variable.get("name").asText(),
          fields.getOrDefault(
              variable.at("/valueFrom/fieldRef/fieldPath").asText(),
              inPod.apply(variable.path("value").asText())));
    }
    nodeByPod.put(name, node);
    lastPod = driver ? lastPod : pod;
    List<String> command =
        driver
            ? driverCommand(container, inPod)
            : node == brokenNode ? List.of("false") : executorCommand(env);
    processes.put(
        name,
        hosts.on(
            driver ? "hub" : "w" + node,
            env,
            Stream.concat(Stream.of("env", "-C", root.toString()), command.stream()).toList()));
    setStatus(name, Map.of("phase", "Running", "podIP", address));
  }

  /** Spreads pods as the template asks. */
  private int emptiestNode() {
    List<Integer> taken =
        processes.keySet().stream()
            .filter(pod -> processes.get(pod).isAlive())
            .map(nodeByPod::get)
            .toList();
    return IntStream.rangeClosed(1, nodes)
        .boxed()
        .min(comparing(node -> Collections.frequency(taken, node)))
        .orElseThrow();
  }

  /** Tells whether all were there: Spark creates them after the pod. */
  private boolean mountConfigMaps(JsonNode pod, UnaryOperator<String> inPod) throws Exception {
    for (JsonNode volume : pod.at("/spec/volumes")) {
      for (JsonNode mount : pod.at("/spec/containers/0/volumeMounts")) {
        if (volume.has("configMap") && mount.get("name").equals(volume.get("name"))) {
          JsonNode map =
              JSON.readTree(
                  kubectl("get", "configmap", volume.at("/configMap/name").asText(), "-o", "json"));
          if (map.isMissingNode()) {
            return false;
          }
          Path folder =
              Files.createDirectories(Path.of(inPod.apply(mount.get("mountPath").asText())));
          for (JsonNode item : volume.at("/configMap/items")) {
            Files.writeString(
                folder.resolve(item.get("path").asText()),
                inPod.apply(map.at("/data").path(item.get("key").asText()).asText()));
          }
        }
      }
    }
    return true;
  }

  private List<String> driverCommand(JsonNode container, UnaryOperator<String> inPod)
      throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                SPARK + "/bin/spark-submit",
                "--conf",
                "spark.driver.bindAddress=10.77.0.1",
                "--deploy-mode",
                "client"));
    List<String> arguments = JSON.readerForListOf(String.class).readValue(container.get("args"));
    arguments.stream().skip(1).map(inPod).forEach(command::add);
    // In place of the cluster's name server.
    Path settings = Path.of(command.get(command.indexOf("--properties-file") + 1));
    String service = SparkSettings.readProperties(settings.toUri()).get("spark.driver.host");
    Files.writeString(
        hosts.file("etc-hosts"), "10.77.0.1 " + service + "\n", StandardOpenOption.APPEND);
    return command;
  }

  private static List<String> executorCommand(Map<String, String> env) {
    List<String> command = new ArrayList<>(List.of(QuickJava.HOME + "/bin/java"));
    for (int i = 0; env.containsKey("SPARK_JAVA_OPT_" + i); i++) {
      command.add(env.get("SPARK_JAVA_OPT_" + i));
    }
    command.addAll(
        List.of(
            "-Xmx" + env.get("SPARK_EXECUTOR_MEMORY"),
            "-cp",
            SPARK + "/jars/*",
            "org.apache.spark.scheduler.cluster.k8s.KubernetesExecutorBackend"));
    Map.of(
            "--driver-url",
            "DRIVER_URL",
            "--executor-id",
            "EXECUTOR_ID",
            "--cores",
            "EXECUTOR_CORES",
            "--app-id",
            "APPLICATION_ID",
            "--hostname",
            "EXECUTOR_POD_IP",
            "--resourceProfileId",
            "RESOURCE_PROFILE_ID",
            "--podName",
            "EXECUTOR_POD_NAME")
        .forEach(
            (option, variable) -> command.addAll(List.of(option, env.get("SPARK_" + variable))));
    return command;
  }

  private void setStatus(String name, Map<String, ?> status) throws Exception {
    kubectl(
        "patch",
        "pod",
        name,
        "--subresource=status",
        "-p",
        JSON.writeValueAsString(Map.of("status", status)));
  }

  void killAll() throws InterruptedException {
    for (Running process : processes.values()) {
      process.kill();
    }
  }
}
