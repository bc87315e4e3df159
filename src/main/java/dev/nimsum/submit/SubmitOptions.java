package dev.nimsum.submit;

import static java.util.stream.Collectors.joining;

import dev.nimsum.base.UsageException;
import dev.nimsum.spark.Master;
import dev.nimsum.spark.SetupInternals;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The user's spark-submit options, and what conf/ adds to them without overriding any. */
public final class SubmitOptions {
  private static final String DRIVER_OPTIONS = "spark.driver.extraJavaOptions";

  private static final String POD = "spark.kubernetes.driver.pod.name";
  private static final String POD_TEMPLATE = "spark.kubernetes.executor.podTemplateFile";
  private static final String NODE_NAME = "[a-z0-9]+([-.]+[a-z0-9]+)*";
  private static final String INSTANCES = "spark.executor.instances";
  private static final String TOKENS_FOR = "spark.kerberos.access.hadoopFileSystems";
  private static final Pattern JAVA_OPTION =
      Pattern.compile("(?:[^\\s\"']++|\"[^\"]*+\"|'[^']*+')++");
  private static final Pattern FILE_SYSTEM = Pattern.compile("(?!file:)[a-zA-Z][\\w+.-]*://[^/]+");

  /** Finds the site's settings, given the master that the user has chosen, if any. */
  public interface Survey {
    Map<String, String> settings(@Nullable String master) throws IOException, InterruptedException;
  }

  /** The few options that matter here. spark-submit gets them all, as they were typed. */
  private static final class Known {
    @Option(names = {"--conf", "-c"})
    Map<String, String> conf = new HashMap<>();

    @Option(names = "--properties-file")
    @Nullable Path propertiesFile;

    @Option(names = "--master")
    @Nullable String master;

    @Option(names = "--deploy-mode")
    @Nullable String deployMode;

    @Option(names = "--driver-java-options")
    @Nullable String driverJavaOptions;

    @Option(names = "--supervise")
    boolean supervise;
  }

  private final List<String> typed;
  private final Map<String, String> settings = new HashMap<>();

  /** Lays the user's file, --conf and flags over the site's settings. */
  public SubmitOptions(List<String> typed, Survey site) throws IOException, InterruptedException {
    this.typed = new ArrayList<>(typed);
    Known known = new Known();
    new CommandLine(known)
        .setUnmatchedArgumentsAllowed(true)
        .setOverwrittenOptionsAllowed(true)
        .setPosixClusteredShortOptionsAllowed(false)
        .setExpandAtFiles(false)
        .parseArgs(typed.toArray(String[]::new));
    if (known.propertiesFile != null && !Files.isRegularFile(known.propertiesFile)) {
      throw new UsageException("no properties file at " + known.propertiesFile);
    }
    Map<String, String> file =
        known.propertiesFile == null
            ? Map.of()
            : SparkSettings.readProperties(known.propertiesFile.toUri());
    String inSettings = known.conf.getOrDefault("spark.master", file.get("spark.master"));
    settings.putAll(site.settings(known.master != null ? known.master : inSettings));
    if (known.propertiesFile != null) {
      settings.putAll(file);
      // Given the user's own file, Spark would drop the site's, and misread a byte order mark.
      this.typed.addAll(List.of("--properties-file", PrivateFile.of(settings).toString()));
    }
    settings.putAll(known.conf);
    override("spark.master", known.master);
    override("spark.submit.deployMode", known.deployMode);
    override(DRIVER_OPTIONS, known.driverJavaOptions);
    if (known.supervise) {
      settings.put("spark.driver.supervise", "true");
    }
  }

  private void override(String key, @Nullable String value) {
    if (value != null) {
      settings.put(key, value);
    }
  }

  public Master master() {
    return new Master(settings.getOrDefault("spark.master", Master.DEFAULT.url()));
  }

  public boolean isClusterMode() {
    return Objects.equals(settings.get("spark.submit.deployMode"), "cluster");
  }

  boolean isSupervised() {
    return Boolean.parseBoolean(settings.get("spark.driver.supervise"));
  }

  /** Adds what a driver on the cluster needs before it starts. It will use {@code uris}. */
  public void prepareDriver(String name, List<String> uris) {
    if (!settings.containsKey("spark.app.name")) {
      typed.addAll(0, List.of("--name", name));
    }
    // A driver has Kerberos tokens only for the default file system, and for these.
    Stream<String> stores =
        uris.stream().map(FILE_SYSTEM::matcher).filter(Matcher::lookingAt).map(Matcher::group);
    String all =
        Stream.concat(Stream.ofNullable(settings.get(TOKENS_FOR)), stores)
            .distinct()
            .collect(joining(","));
    if (!all.isEmpty()) {
      set(TOKENS_FOR, all);
    }
    // Only on Kubernetes can a driver be asked after once spark-submit has returned.
    set("spark.standalone.submit.waitAppCompletion", "true");
    set("spark.yarn.submit.waitAppCompletion", "true");
    if (master().isKubernetes()) {
      set("spark.kubernetes.submission.waitAppCompletion", "false");
      String pod = "nimsum-" + UUID.randomUUID().toString().substring(0, 13) + "-driver";
      set(POD, settings.getOrDefault(POD, pod));
    }
  }

  /** Asks YARN or Kubernetes for executors on these hosts, where the user's settings allow it. */
  public void wantHosts(List<String> hosts) throws IOException {
    if (hosts.size() > 2
        && (master().isYarn() || master().isKubernetes())
        && !settings.containsKey(INSTANCES)
        && typed.stream().noneMatch(word -> word.startsWith("--num-executors"))) {
      set(INSTANCES, String.valueOf(hosts.size()));
    }
    if (!hosts.isEmpty() && master().isKubernetes() && !settings.containsKey(POD_TEMPLATE)) {
      Path template = Files.createTempFile("nimsum", ".yaml");
      template.toFile().deleteOnExit();
      String shipped =
          Files.readString(Path.of(SparkSettings.confFile("kubernetes/executor.yaml")));
      Files.writeString(template, shipped + affinityFor(hosts));
      set(POD_TEMPLATE, template.toString());
    }
  }

  /** Prefers nodes by their name, which their hostname label need not match. */
  private static String affinityFor(List<String> hosts) {
    List<Object> terms = new ArrayList<>();
    for (String host : hosts) {
      String node = host.toLowerCase(Locale.ROOT);
      // Kubernetes refuses a name that no node could have, and allows one name in a term.
      if (node.matches(NODE_NAME)) {
        Object named = Map.of("key", "metadata.name", "operator", "In", "values", List.of(node));
        terms.add(Map.of("weight", 100, "preference", Map.of("matchFields", List.of(named))));
      }
    }
    Object affinity =
        Map.of("nodeAffinity", Map.of("preferredDuringSchedulingIgnoredDuringExecution", terms));
    return terms.isEmpty() ? "" : "\n  affinity: " + Json.line(affinity) + "\n";
  }

  private void set(String key, String value) {
    settings.put(key, value);
    typed.addAll(List.of("--conf", key + "=" + value));
  }

  /** Returns options for a question about the driver's pod: spark-submit's --status or --kill. */
  List<String> aboutPod(String action) {
    // Without it, Spark looks in another namespace than the one that it submitted to.
    String namespace = settings.getOrDefault("spark.kubernetes.namespace", "default");
    return Stream.concat(
            typed.stream(), Stream.of("--master", master().url(), action, namespace + ":" + pod()))
        .toList();
  }

  String pod() {
    return settings.getOrDefault(POD, "");
  }

  /** Returns the jar's place on the cluster, if the user put it there. */
  @Nullable String remoteJar() {
    return settings.get("spark.nimsum.jar");
  }

  /** Returns the user's options, followed by the defaults that they leave room for. */
  List<String> withDefaults() {
    Map<String, String> defaults = SparkSettings.defaults();
    defaults.put(SparkSettings.WORKING_DIRECTORY, System.getProperty("user.dir"));
    defaults.put(SparkSettings.HOME, SparkSettings.home());
    if (master().isKubernetes()) {
      defaults.put(POD_TEMPLATE, SparkSettings.confFile("kubernetes/executor.yaml").getPath());
    }
    defaults.keySet().removeAll(settings.keySet());

    List<String> options = new ArrayList<>(typed);
    defaults.forEach((key, value) -> options.addAll(List.of("--conf", key + "=" + value)));
    // Spelled out, or spark-env.sh could pick cluster mode, where the exit code means nothing.
    options.addAll(
        List.of("--deploy-mode", settings.getOrDefault("spark.submit.deployMode", "client")));
    if (isClusterMode() && master().isStandalone()) {
      // Spark 3.5 forgets these for such a driver, which then cannot start on Java 17.
      String driver =
          SetupInternals.moduleOptions() + " " + settings.getOrDefault(DRIVER_OPTIONS, "");
      options.addAll(List.of("--driver-java-options", driver.strip()));
    }
    return options;
  }

  /** Returns options that run a small command on this machine, with the user's storage set-up. */
  List<String> forThisMachine(String jvmOption) {
    List<String> options = new ArrayList<>(typed);
    options.addAll(List.of("--master", "local[1]", "--deploy-mode", "client"));

    // The driver's properties may name a truststore or krb5.conf. Its agents may not work here.
    String properties =
        JAVA_OPTION
            .matcher(settings.getOrDefault(DRIVER_OPTIONS, ""))
            .results()
            .map(MatchResult::group)
            .filter(option -> option.matches("(?s)[\"']?-D.*"))
            .collect(joining(" "));
    String quiet = "-Dlog4j2.configurationFile=" + SparkSettings.confFile("log4j2.properties");
    options.addAll(
        List.of("--driver-java-options", properties + " " + jvmOption + " \"" + quiet + "\""));
    return options;
  }
}
