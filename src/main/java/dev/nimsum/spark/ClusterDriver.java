package dev.nimsum.spark;

import dev.nimsum.base.Daemons;
import dev.nimsum.base.ExitCode;
import dev.nimsum.store.Location;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.spark.SparkConf;

/**
 * This JVM as a driver that a cluster manager started, and may start again. Each such attempt gets
 * the same arguments and settings, in a new folder.
 */
public record ClusterDriver(SparkConf conf) {
  /** Kubeflow's operator submits anew for each restart, and keeps only the application's name. */
  private static final String OPERATORS_NAME =
      "spark.kubernetes.driver.label.sparkoperator.k8s.io/app-name";

  private static final Duration LONGEST_GOODBYE = Duration.ofSeconds(30);

  public static ClusterDriver ofThisJvm() {
    return new ClusterDriver(new SparkConf());
  }

  public static ClusterDriver of(SparkSettings settings) {
    return new ClusterDriver(settings.toConf());
  }

  /** Returns a name that all attempts of this submission share, if there can be several. */
  public Optional<String> submission() {
    if (isOnYarn()) {
      return setting("spark.yarn.app.id");
    }
    if (isOnStandalone()) {
      // A driver that moves to another worker gets a new id, but keeps the time.
      return Optional.of(
          setting("spark.app.submitTime").map(time -> "submitted-" + time).orElse(standaloneId()));
    }
    // Apache's operator ends the application's id with the number of the attempt.
    return isOnKubernetes()
        ? setting(OPERATORS_NAME)
            .or(() -> setting("spark.app.id").map(id -> id.replaceFirst("-[0-9]{1,9}$", "")))
        : Optional.empty();
  }

  /** Tells whether a cluster manager started this driver, so that nobody may be watching it. */
  public boolean isOnACluster() {
    return isOnYarn() || isOnStandalone() || isOnKubernetes();
  }

  /** Tells whether a place ends with this attempt. */
  public boolean wouldLose(Location place) throws IOException {
    if (isOnKubernetes()) {
      return place.mountType().equals("overlay");
    }
    Path own = workingDirectory().toRealPath();
    return (isOnYarn() || isOnStandalone())
        && place.localPath().filter(path -> path.startsWith(own)).isPresent();
  }

  /**
   * Only a run that is not settled gains from another attempt. After any other failure this asks
   * the cluster manager to start none, and to count the submission as failed.
   */
  public void endRestartsAfter(int exitCode) {
    if (exitCode > ExitCode.UNFINISHED && !endRestarts("nimsum ended with exit code " + exitCode)) {
      System.err.println(
          "nimsum: the cluster manager may restart this driver, which will do no work");
    }
  }

  private boolean endRestarts(String why) {
    if (isOnYarn()) {
      return succeeds(() -> new Yarn(SetupInternals.hadoopSettings(conf)).failThisApplication(why));
    }
    boolean supervised = isOnStandalone() && conf.getBoolean("spark.driver.supervise", false);
    return !supervised
        || master().standaloneUrls().stream()
            .anyMatch(url -> succeeds(() -> SetupInternals.killDriver(conf, url, standaloneId())));
  }

  private static boolean succeeds(Callable<Boolean> request) {
    return Daemons.askWithin("goodbye", LONGEST_GOODBYE, request).orElse(false);
  }

  /** A submission through the REST server need not name its deploy mode. */
  boolean isOnStandalone() {
    return master().isStandalone()
        && (isClusterMode() || standaloneId().matches("driver-[0-9]{14}-[0-9]+"));
  }

  private boolean isOnYarn() {
    return isClusterMode() && master().isYarn();
  }

  /** In its pod the driver is started in client mode. */
  private boolean isOnKubernetes() {
    return conf.getBoolean("spark.kubernetes.submitInDriver", false);
  }

  private boolean isClusterMode() {
    return conf.get("spark.submit.deployMode", "").equals("cluster");
  }

  private Master master() {
    return new Master(conf.get("spark.master", Master.DEFAULT.url()));
  }

  private Optional<String> setting(String key) {
    return Optional.ofNullable(conf.get(key, null));
  }

  /** A worker names the driver's folder after it. */
  private static String standaloneId() {
    return String.valueOf(workingDirectory().getFileName());
  }

  private static Path workingDirectory() {
    return Path.of("").toAbsolutePath();
  }
}
