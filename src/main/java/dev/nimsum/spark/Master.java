package dev.nimsum.spark;

import static java.util.Objects.requireNonNullElse;

import dev.nimsum.base.Daemons;
import dev.nimsum.base.UsageException;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;

/** A Spark master's URL. */
public record Master(String url) {
  /** What spark-submit passes when it was given no master. */
  public static final Master DEFAULT = new Master("local[*]");

  private static final Pattern LOCAL =
      Pattern.compile("local(?:\\[(\\*|[1-9][0-9]{0,3})(?: *, *[1-9][0-9]{0,3})?\\])?");
  private static final String REMOTE =
      "local-cluster\\[.+\\]|yarn|spark://[^:/]+:[0-9]+(,[^:/]+:[0-9]+)*/?|(k8s|mesos)://.+";

  /** Reads what a user typed. A site's own kind of master can only come from spark-submit. */
  public static Master parse(String url) {
    if (!LOCAL.matcher(url).matches() && !url.matches(REMOTE)) {
      throw new UsageException(
          "'" + url + "' is not local[N], spark://HOST:PORT, yarn or k8s://URL");
    }
    return new Master(url);
  }

  public boolean isLocal() {
    return url.equals("local") || url.startsWith("local[");
  }

  public boolean isStandalone() {
    return url.startsWith("spark://");
  }

  /** Tells whether any of a standalone cluster's masters takes a connection. */
  boolean listens() {
    return standaloneUrls().stream().map(URI::create).anyMatch(Master::connects);
  }

  private static boolean connects(URI master) {
    Callable<Boolean> attempt =
        () -> {
          try (Socket socket = new Socket(master.getHost(), master.getPort())) {
            return socket.isConnected();
          }
        };
    return Daemons.askWithin("master-port", Duration.ofSeconds(3), attempt).isPresent();
  }

  /** Returns a URL for each of a standalone cluster's masters. */
  public List<String> standaloneUrls() {
    return isStandalone()
        ? Stream.of(StringUtils.split(url.substring("spark://".length()), ",/"))
            .map(one -> "spark://" + one)
            .toList()
        : List.of();
  }

  public boolean isYarn() {
    return url.equals("yarn");
  }

  public boolean isKubernetes() {
    return url.startsWith("k8s://");
  }

  /** Tells whether the driver and the executors all run on this machine. */
  public boolean isOnThisMachine() {
    return isLocal() || url.matches("spark://(localhost|127\\.[0-9.]+):[0-9]+");
  }

  int localThreads() {
    Matcher local = LOCAL.matcher(url);
    String threads = local.matches() ? requireNonNullElse(local.group(1), "1") : "*";
    return NumberUtils.toInt(threads, Runtime.getRuntime().availableProcessors());
  }

  /** Returns the URL without credentials, as it may be shown and stored. */
  @Override
  public String toString() {
    return url.replaceAll("//[^/]*@", "//").replaceAll("\\?.*", "");
  }
}
