package dev.nimsum.spark;

import static java.util.Objects.requireNonNullElse;

import dev.nimsum.base.UsageException;
import dev.nimsum.store.Location;
import dev.nimsum.store.StoreWait;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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

  public static final String HOME = "spark.nimsum.home";

  /** A setting whose value is a master, a mode, a number or a switch, and which is in quotes. */
  private static final Pattern QUOTED_VALUE =
      Pattern.compile(
          "\\s*(spark\\.(?:master|submit\\.deployMode|cores\\.max|dynamicAllocation\\.\\w+"
              + "|(?:driver|executor|task)\\.(?:cores|cpus|instances|maxFailures|memory\\w*)))"
              + "[\\s=:]+[\"'\u201C\u2018](.*)[\"'\u201D\u2019]\\s*");

  private final SparkConf conf;

  /** Those of a running context. */
  private final @Nullable Configuration hadoop;

  private @Nullable Configuration loadedHadoopSettings;

  SparkSettings(SparkConf conf, @Nullable Configuration hadoop) {
    this.conf = conf;
    this.hadoop = hadoop;
  }

  /** Returns settings that meet a run's needs. */
  public SparkSettings meeting(Demand demand) {
    SparkConf met = toConf();
    if (isElastic()) {
      demand.applyTo(met, master());
    }
    if (demand.all()) {
      // A copy of a task on another host says nothing of the one that it was meant for.
      met.set("spark.speculation", "false");
    }
    return new SparkSettings(met, hadoop);
  }

  public SparkSettings withDefaults(Map<String, String> defaults) {
    SparkConf more = toConf();
    defaults.forEach(more::setIfMissing);
    return new SparkSettings(more, hadoop);
  }

  /** Returns the master that spark-submit passed. */
  public static Master submittedMaster() {
    return new Master(new SparkConf().get("spark.master", Master.DEFAULT.url()));
  }

  /** Takes the settings that spark-submit passed, for a context on {@code master}. */
  public static SparkSettings of(Master master) {
    NamelessUser.logIn();
    SparkConf conf = new SparkConf().setMaster(master.url());
    defaults().forEach(conf::setIfMissing);
    if (master.isLocal()) {
      conf.setIfMissing("spark.driver.host", "localhost")
          .setIfMissing("spark.driver.bindAddress", "127.0.0.1")
          // The UI would listen on every interface.
          .setIfMissing("spark.ui.enabled", "false");
    } else if (!conf.contains("spark.submit.deployMode")) {
      // Not under spark-submit, which would have shipped the jar.
      conf.setIfMissing("spark.jars", String.join(",", JavaSparkContext.jarOfClass(Master.class)));
    }
    return new SparkSettings(conf, null);
  }

  /** Takes a running context's settings as they are. */
  static SparkSettings of(JavaSparkContext spark) {
    return new SparkSettings(spark.getConf(), spark.hadoopConfiguration());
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

  /** Reads a properties file as Spark does, trimming the values, but minds a byte order mark. */
  public static Map<String, String> readProperties(URI file) throws IOException {
    String text;
    try (InputStream in = file.toURL().openStream()) {
      text = Location.decode(in);
    }
    refuseQuotedValues(text.lines().toList(), file);
    Properties properties = new Properties();
    properties.load(new StringReader(text));
    Map<String, String> settings = new TreeMap<>();
    properties.forEach((key, value) -> settings.put(key.toString(), value.toString().strip()));
    return settings;
  }

  private static void refuseQuotedValues(List<String> lines, URI file) {
    for (int i = 0; i < lines.size(); i++) {
      Matcher quoted = QUOTED_VALUE.matcher(lines.get(i));
      if (quoted.matches()) {
        throw new UsageException(
            "%s, line %d: Spark would take the quotes for part of the value; write %s %s"
                .formatted(file.getPath(), i + 1, quoted.group(1), quoted.group(2)));
      }
    }
  }

  public static String sparkVersion() {
    return package$.MODULE$.SPARK_VERSION();
  }

  public boolean isOfRunningContext() {
    return hadoop != null;
  }

  public Master master() {
    return new Master(conf.get("spark.master"));
  }

  /** Tells whether executors come only when there are tasks for them. */
  public boolean isElastic() {
    return !master().isLocal() && isOn("spark.dynamicAllocation.enabled");
  }

  /** Returns how long tasks must wait to bring further executors, if they can bring any. */
  public Optional<Duration> growsAfter() {
    String key = "spark.dynamicAllocation.schedulerBacklogTimeout";
    return isElastic() && number(Demand.LEAST, 0) < mostExecutors()
        ? Optional.of(Duration.ofSeconds(conf.getTimeAsSeconds(key, "1s")))
        : Optional.empty();
  }

  /** Returns the most tasks that can run at once, as far as the settings tell. */
  public int slotLimit() {
    int most = (int) number("spark.cores.max", Integer.MAX_VALUE);
    return slotsOf(master().isLocal() ? master().localThreads() : most);
  }

  /** Returns the tasks that an executor with so many cores runs at once. GPUs may limit them. */
  int slotsOfExecutor(int cores) {
    int slots = slotsOf(cores);
    for (Tuple2<String, String> need : conf.getAllWithPrefix("spark.task.resource.")) {
      double each = NumberUtils.toDouble(need._2().strip());
      if (need._1().endsWith(".amount") && each > 0 && !master().isLocal()) {
        double has = number("spark.executor.resource." + need._1(), Integer.MAX_VALUE);
        slots = (int) Math.min(slots, each < 1 ? has * Math.floor(1 / each) : has / each);
      }
    }
    return slots;
  }

  private int slotsOf(int cores) {
    return (int) (cores / coresPerTask() + 1e-9);
  }

  boolean speculates() {
    return isOn("spark.speculation");
  }

  /** Spark trims a value, and reads a switch in any letter case. */
  boolean isOn(String key) {
    return Boolean.parseBoolean(conf.get(key, "").strip());
  }

  public double number(String key, double otherwise) {
    return NumberUtils.toDouble(conf.get(key, "").strip(), otherwise);
  }

  /** Returns the executors that YARN or Kubernetes is asked for at the start. */
  int instances() {
    return !isElastic() && (master().isYarn() || master().isKubernetes())
        ? (int) number("spark.executor.instances", 2)
        : 0;
  }

  /** Returns the most executors that the site or the user allows. */
  public int mostExecutors() {
    return (int) number(Demand.MOST, Integer.MAX_VALUE);
  }

  Duration heartbeat() {
    return Duration.ofMillis(conf.getTimeAsMs("spark.executor.heartbeatInterval", "10s"));
  }

  /** Spark 4.3 allows a fraction. */
  private double coresPerTask() {
    return Math.max(1e-3, number("spark.task.cpus", 1));
  }

  /** Explains, where it applies, why fewer cores count than there are. */
  public String taskCpusNote() {
    return coresPerTask() <= 1
        ? ""
        : " (with spark.task.cpus=%s, only one core in %<s counts)"
            .formatted(get("spark.task.cpus"));
  }

  /** Names the application, unless the user has. Spark's default is the jar or the class. */
  public SparkSettings named(String name) {
    boolean unnamed = conf.get("spark.app.name", "").matches("|.*\\.jar|dev\\.nimsum\\..*");
    return unnamed ? new SparkSettings(toConf().setAppName(name), hadoop) : this;
  }

  /** Returns how many of those tasks can have a real core: local[64] does not make 64. */
  public int coreLimit() {
    return master().isLocal() ? Math.min(Master.DEFAULT.localThreads(), slotLimit()) : slotLimit();
  }

  public @Nullable String get(String key) {
    return conf.get(key, null);
  }

  /** Resolves a URI as Spark would, with the {@code spark.hadoop.*} settings applied. */
  public Location locate(String uri) throws IOException {
    return locate(uri, StoreWait.byDefault());
  }

  public Location locate(String uri, StoreWait wait) throws IOException {
    return Location.of(
        withHome(uri, conf.get(HOME, home())),
        hadoopSettings(),
        conf.get(WORKING_DIRECTORY, System.getProperty("user.dir")),
        wait);
  }

  /** Names the cluster, where its master's URL does not: every YARN cluster's is "yarn". */
  @Nullable String clusterName() {
    return master().isYarn() ? new Yarn(hadoopSettings()).name() : null;
  }

  /** Reads Hadoop's files once, since a report may locate thousands of folders. */
  private synchronized Configuration hadoopSettings() {
    if (loadedHadoopSettings == null) {
      loadedHadoopSettings =
          hadoop == null ? SetupInternals.hadoopSettings(conf) : new Configuration(hadoop);
      // Or Hadoop's shutdown hook could close the file system under the last write.
      loadedHadoopSettings.setBoolean("fs.automatic.close", false);
    }
    return loadedHadoopSettings;
  }

  /** Expands a tilde, which the shell leaves alone after an equals sign. */
  public static String withHome(String path, String home) {
    return path.replaceFirst("^~(?=/|$)", Matcher.quoteReplacement(home));
  }

  public static String home() {
    return requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"));
  }

  SparkConf toConf() {
    return conf.clone();
  }
}
