package dev.nimsum.spark;

import static java.util.Objects.requireNonNullElse;

import dev.nimsum.executor.Executor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkContext$;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.deploy.SparkSubmitArguments;
import org.apache.spark.executor.TempShuffleReadMetrics;
import org.apache.spark.launcher.JavaModuleOptions;
import org.apache.spark.rdd.RDD;
import org.apache.spark.scheduler.AccumulableInfo;
import org.apache.spark.scheduler.SparkListenerExecutorMetricsUpdate;
import org.apache.spark.shuffle.ShuffleHandle;
import org.apache.spark.status.api.v1.ExecutorSummary;
import scala.Product;
import scala.Product2;
import scala.Tuple2;

/**
 * Every use of Spark's private API. Where a signature differs between Spark 3.5 and 4, or between
 * their Scala versions, the call goes by name.
 */
public final class SparkInternals {
  private SparkInternals() {}

  static Optional<SparkContext> activeContext() {
    // Loading SparkContext looks up the host's name, which commands without Spark must not need.
    return SparkEnv.get() == null
        ? Optional.empty()
        : Optional.ofNullable(SparkContext$.MODULE$.getActive().getOrElse(() -> null));
  }

  /** Returns the host of the executor that this code runs on. */
  public static String thisHost() {
    return requireNonNullElse(
        System.getenv("SPARK_EXECUTOR_ATTRIBUTE_" + Executor.NODE_ATTRIBUTE),
        SparkEnv.get().blockManager().blockManagerId().host());
  }

  static List<ExecutorSummary> executorsOf(SparkContext spark) {
    return listOf(call(spark.statusStore(), "executorList", true), ExecutorSummary.class);
  }

  /** Waits a moment for the listeners to hear what Spark has still to tell. */
  static void drainEvents(SparkContext spark) {
    try {
      spark.listenerBus().waitUntilEmpty(2000);
    } catch (TimeoutException ignored) {
      // Someone's listener is slow, or their jobs never pause.
    }
  }

  /** Returns one accumulator's value in each task that a heartbeat speaks of. */
  static Map<Long, Long> countersIn(SparkListenerExecutorMetricsUpdate heartbeat, long id) {
    Map<Long, Long> byTask = new HashMap<>();
    // For each task: its id, its stage, the stage's attempt, and its accumulators.
    for (Product task : listOf(call(heartbeat, "accumUpdates"), Product.class)) {
      for (AccumulableInfo counter : listOf(task.productElement(3), AccumulableInfo.class)) {
        if (counter.id() == id && counter.update().get() instanceof Long value) {
          byTask.put((Long) task.productElement(0), value);
        }
      }
    }
    return byTask;
  }

  static ShuffleDependency<?, ?, ?> shuffleOf(RDD<?> shuffled) {
    return listOf(call(shuffled, "dependencies"), ShuffleDependency.class).get(0);
  }

  static Object writeShuffle(SparkContext spark, ShuffleDependency<?, ?, ?> shuffle)
      throws Exception {
    return spark.submitMapStage(shuffle).get();
  }

  /** Reads one partition, and returns the bytes that came over the network. */
  static long readShuffle(
      ShuffleHandle shuffle, int partition, TaskContext task, Consumer<byte[]> records) {
    TempShuffleReadMetrics metrics = task.taskMetrics().createTempShuffleReadMetrics();
    scala.collection.Iterator<Product2<Integer, byte[]>> fetched =
        SparkEnv.get()
            .shuffleManager()
            .<Integer, byte[]>getReader(shuffle, partition, partition + 1, task, metrics)
            .read();
    while (fetched.hasNext()) {
      records.accept(fetched.next()._2());
    }
    return metrics.remoteBytesRead();
  }

  static void removeShuffle(ShuffleDependency<?, ?, ?> shuffle) {
    SparkEnv.get().blockManager().master().removeShuffle(shuffle.shuffleId(), false);
  }

  /** Has Spark apply its default logging now, and silently. */
  public static void initializeLogging() {
    new SparkConf(false).initializeLogIfNecessary(false, true);
  }

  /** Returns what spark-submit takes from its site's files and variables. */
  public static Map<String, String> submitDefaults() {
    SparkSubmitArguments defaults =
        new org.apache.spark.deploy.SparkSubmit()
            .parseArguments(new String[] {"--master", "local", "--class", "any", "any.jar"});
    Map<String, String> settings = new HashMap<>();
    for (Tuple2<String, String> setting :
        defaults.toSparkConf(scala.Option.apply(new SparkConf(false))).getAll()) {
      settings.put(setting._1(), setting._2());
    }
    settings.compute("spark.submit.deployMode", (key, any) -> defaults.deployMode());
    return settings;
  }

  /** Returns the Java options that open the modules which Spark needs. */
  public static String moduleOptions() {
    return JavaModuleOptions.defaultModuleOptions();
  }

  private static Object call(Object target, String method, Object... arguments) {
    try {
      return MethodUtils.invokeMethod(target, method, arguments);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Spark's " + method + " failed", e);
    }
  }

  private static <T> List<T> listOf(Object scalaCollection, Class<T> element) {
    List<T> list = new ArrayList<>();
    ((scala.collection.Iterable<?>) scalaCollection).foreach(one -> list.add(element.cast(one)));
    return list;
  }
}
