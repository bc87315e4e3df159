package dev.nimsum.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.nimsum.storage.Location;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.package$;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** The user's Spark settings, with nimsum's defaults wherever the user gave none. */
public final class SparkSettings {
  /** Where the user was; in cluster mode the driver runs somewhere else. */
  public static final String WORKING_DIRECTORY = "spark.nimsum.workingDirectory";

  public static final String ERRAND = "spark.nimsum.errand";

  private static final int PROCESSORS = Runtime.getRuntime().availableProcessors();
  private static final String ALL_LOCAL_CORES = "local[*]";
  private static final String MASTER =
      "local(\\[(\\*|[1-9][0-9]{0,3})( *, *[1-9][0-9]{0,3})?\\])?|local-cluster\\[.+\\]|yarn"
          + "|spark://[^:/]+:[0-9]+(,[^:/]+:[0-9]+)*/?|(k8s|mesos)://.+";

  private final SparkConf conf = new SparkConf();

  /** Takes the settings that spark-submit passed, and {@code --master} if that was given. */
  public SparkSettings(@Nullable String master) {
    if (master != null) {
      chooseMaster(master);
    }
    defaults().forEach(conf::setIfMissing);
    conf.setIfMissing("spark.master", ALL_LOCAL_CORES).setIfMissing("spark.app.name", "nimsum");
    if (isLocal()) {
      conf.setIfMissing("spark.driver.host", "localhost")
          .setIfMissing("spark.driver.bindAddress", "127.0.0.1")
          // The UI would listen on every interface.
          .setIfMissing("spark.ui.enabled", "false");
    } else if (!conf.contains("spark.submit.deployMode")) {
      // Not under spark-submit, which would have shipped the jar.
      conf.setIfMissing("spark.jars", String.join(",", JavaSparkContext.jarOfClass(getClass())));
    }
  }

  private void chooseMaster(String master) {
    if (!master.matches(MASTER)) {
      throw new IllegalArgumentException(
          "--master '" + master + "' is not local[N], spark://HOST:PORT, yarn or k8s://URL");
    }
    // spark-submit passes local[*] when it was given no master.
    String submitted = conf.get("spark.master", ALL_LOCAL_CORES);
    if (!submitted.equals(ALL_LOCAL_CORES) && !submitted.equals(master)) {
      throw new IllegalArgumentException(
          "--master " + master + " contradicts spark-submit's " + submitted + "; give only one");
    }
    conf.setMaster(master);
  }

  /** Finds a file of conf/: in the folder that the scripts name, or else the jar's copy. */
  public static URI confFile(String name) {
    String folder = System.getProperty("nimsum.conf");
    return folder == null
        ? URI.create(String.valueOf(SparkSettings.class.getResource("/dev/nimsum/conf/" + name)))
        : Path.of(folder, name).toUri();
  }

  /** Returns the content of conf/spark-defaults.conf. */
  public static Map<String, String> defaults() {
    try {
      return readProperties(confFile("spark-defaults.conf"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads a properties file as Spark does: in UTF-8, with the values trimmed. */
  public static Map<String, String> readProperties(URI file) throws IOException {
    Properties properties = new Properties();
    try (InputStream in = file.toURL().openStream()) {
      properties.load(new InputStreamReader(in, UTF_8));
    }
    Map<String, String> settings = new TreeMap<>();
    properties.forEach((key, value) -> settings.put(key.toString(), value.toString().strip()));
    return settings;
  }

  public static String sparkVersion() {
    return package$.MODULE$.SPARK_VERSION();
  }

  /** Returns the master as it may be shown and stored. */
  public String master() {
    return withoutCredentials(conf.get("spark.master"));
  }

  static String withoutCredentials(String url) {
    return url.replaceAll("//[^/]*@", "//").replaceAll("\\?.*", "");
  }

  /** Tells whether executors come only when there are tasks for them. */
  public boolean isElastic() {
    return !isLocal() && conf.getBoolean("spark.dynamicAllocation.enabled", false);
  }

  /** Tells whether this JVM only checks something for a driver that will run elsewhere. */
  public boolean isErrand() {
    return conf.contains(ERRAND);
  }

  /** Returns the most tasks that can run at once, as far as the settings tell. */
  public int slotLimit() {
    if (isErrand() || !isLocal()) {
      return conf.getInt("spark.cores.max", Integer.MAX_VALUE);
    }
    String threads = master().replaceAll("local\\[?([0-9*]*).*", "$1");
    return threads.equals("*") ? PROCESSORS : NumberUtils.toInt(threads, 1);
  }

  /** Returns how many of those tasks can have a real core: local[64] does not make 64. */
  public int coreLimit() {
    return isErrand() || !isLocal() ? slotLimit() : Math.min(PROCESSORS, slotLimit());
  }

  public boolean isLocal() {
    return master().matches("local(\\[.*)?");
  }

  public @Nullable String get(String key) {
    return conf.get(key, null);
  }

  /** Resolves a URI as Spark would, with the {@code spark.hadoop.*} settings applied. */
  public Location locate(String uri) {
    Configuration hadoop = new Configuration();
    for (Tuple2<String, String> setting : conf.getAllWithPrefix("spark.hadoop.")) {
      hadoop.set(setting._1(), setting._2());
    }
    // Or Hadoop's shutdown hook could close the file system under the last write.
    hadoop.setBoolean("fs.automatic.close", false);
    return Location.of(uri, hadoop, conf.get(WORKING_DIRECTORY, System.getProperty("user.dir")));
  }

  SparkConf toConf() {
    return conf.clone();
  }
}
