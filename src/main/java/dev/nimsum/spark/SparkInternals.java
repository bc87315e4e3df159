package dev.nimsum.spark;

import static java.util.Objects.requireNonNullElse;

import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkContext$;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.StorageLevels;
import org.apache.spark.deploy.SparkHadoopUtil$;
import org.apache.spark.deploy.SparkSubmitArguments;
import org.apache.spark.deploy.master.MasterMessages;
import org.apache.spark.executor.TempShuffleReadMetrics;
import org.apache.spark.launcher.JavaModuleOptions;
import org.apache.spark.network.buffer.ManagedBuffer;
import org.apache.spark.network.client.TransportClient;
import org.apache.spark.network.client.TransportClientFactory;
import org.apache.spark.network.shuffle.BlockFetchingListener;
import org.apache.spark.network.shuffle.OneForOneBlockFetcher;
import org.apache.spark.network.util.TransportConf;
import org.apache.spark.rdd.RDD;
import org.apache.spark.rpc.RpcAddress$;
import org.apache.spark.scheduler.AccumulableInfo;
import org.apache.spark.scheduler.SparkListenerExecutorMetricsUpdate;
import org.apache.spark.shuffle.ShuffleHandle;
import org.apache.spark.status.api.v1.ExecutorSummary;
import org.apache.spark.storage.BlockManager;
import org.apache.spark.storage.TestBlockId;
import org.apache.spark.util.Utils$;
import org.apache.spark.util.io.ChunkedByteBuffer;
import scala.Product;
import scala.Product2;
import scala.Tuple2;
import scala.reflect.ClassTag;
import scala.runtime.BoxedUnit;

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

  public static String thisExecutor() {
    return SparkEnv.get().executorId();
  }

  /** Returns the host of the executor that this code runs on. */
  public static String thisHost() {
    return requireNonNullElse(
        System.getenv("SPARK_EXECUTOR_ATTRIBUTE_" + Executor.NODE_ATTRIBUTE), thisAddress());
  }

  /** Returns the name or address at which other executors reach this one. */
  public static String thisAddress() {
    return SparkEnv.get().blockManager().blockManagerId().host();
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

  static List<String> localDirectories(SparkConf conf) {
    return List.of((String[]) call(Utils$.MODULE$, "getConfiguredLocalDirs", conf));
  }

  /**
   * Returns Hadoop's settings as a context would have them, with what Spark takes from variables.
   */
  static Configuration hadoopSettings(SparkConf conf) {
    return (Configuration) call(SparkHadoopUtil$.MODULE$, "newConfiguration", conf);
  }

  /** Offers bytes to other executors, without telling the driver. */
  static Block putBlock(String name, ByteBuffer bytes, long checksum) {
    BlockManager blocks = SparkEnv.get().blockManager();
    List<Object> arguments =
        new ArrayList<>(
            List.of(
                new TestBlockId(name),
                new ChunkedByteBuffer(bytes),
                StorageLevels.MEMORY_ONLY_SER,
                false,
                ClassTag.apply(byte[].class)));
    if (Stream.of(BlockManager.class.getMethods())
        .anyMatch(
            one ->
                one.getName().equals("putBytes") && one.getParameterCount() > arguments.size())) {
      // Spark 4.3 also takes a checksum, and whether to verify it.
      arguments.addAll(4, List.of(scala.Option.empty(), false));
    }
    call(blocks, "putBytes", arguments.toArray());
    return new Block(
        name,
        blocks.blockManagerId().host(),
        blocks.blockManagerId().port(),
        thisExecutor(),
        checksum);
  }

  static void removeBlock(String name) {
    SparkEnv.get().blockManager().removeBlock(new TestBlockId(name), false);
  }

  /**
   * Opens a connection of its own to another executor, with Spark's authentication and encryption.
   */
  static TransportClient connect(String host, int port) throws IOException, InterruptedException {
    return transportField("clientFactory", TransportClientFactory.class)
        .createUnmanagedClient(host, port);
  }

  /** Fetches a block, and has {@code check} read it where it lies, on the transport's thread. */
  static void fetchBlock(
      TransportClient connection,
      Block block,
      Predicate<ByteBuffer[]> check,
      Consumer<Future<Boolean>> onDone) {
    BlockFetchingListener listener =
        new BlockFetchingListener() {
          @Override
          public void onBlockFetchSuccess(String id, ManagedBuffer data) {
            try {
              ByteBuf bytes = (ByteBuf) data.convertToNetty();
              boolean intact = check.test(bytes.nioBuffers());
              bytes.release();
              onDone.accept(CompletableFuture.completedFuture(intact));
            } catch (IOException e) {
              onBlockFetchFailure(id, e);
            }
          }

          @Override
          public void onBlockFetchFailure(String id, Throwable failure) {
            onDone.accept(CompletableFuture.failedFuture(failure));
          }
        };
    new OneForOneBlockFetcher(
            connection,
            SparkEnv.get().conf().getAppId(),
            block.executor(),
            new String[] {new TestBlockId(block.name()).name()},
            listener,
            transportField("transportConf", TransportConf.class))
        .start();
  }

  private static <T> T transportField(String name, Class<T> type) {
    try {
      return type.cast(
          FieldUtils.readField(SparkEnv.get().blockManager().blockTransferService(), name, true));
    } catch (IllegalAccessException e) {
      throw new IllegalStateException("Spark's transport has no " + name, e);
    }
  }

  /** Asks a standalone master for the port of its web pages. */
  static int webPortOf(String master) {
    return SparkEnv.get()
        .rpcEnv()
        .setupEndpointRef(RpcAddress$.MODULE$.fromSparkURL(master), "Master")
        .<MasterMessages.BoundPortsResponse>askSync(
            MasterMessages.BoundPortsRequest$.MODULE$,
            ClassTag.apply(MasterMessages.BoundPortsResponse.class))
        .webUIPort();
  }

  /** Sets the number of executors, and tells YARN where new ones are wanted. */
  static void requestExecutors(SparkContext spark, int total, List<String> hosts) {
    Object wanted = scala.collection.immutable.Map$.MODULE$.empty();
    for (String host : hosts) {
      wanted = call(wanted, "updated", host, 1);
    }
    call(
        spark,
        "requestTotalExecutors",
        total,
        hosts.size() * spark.getConf().getInt("spark.executor.cores", 1),
        wanted);
  }

  /**
   * Tells of each executor's pod that has started, with its node, and of each that is deleted while
   * it runs. No listener hears of the first, and of the second only up to a minute later.
   */
  static void followPods(
      SparkContext spark, BiConsumer<String, String> started, Consumer<String> deleted) {
    scala.Function1<Object, BoxedUnit> subscriber =
        snapshots -> {
          for (Object snapshot : listOf(snapshots, Object.class)) {
            for (Product entry : listOf(call(snapshot, "executorPods"), Product.class)) {
              Object state = entry.productElement(1);
              String id = entry.productElement(0).toString();
              String phase = state.getClass().getSimpleName();
              Object pod = call(state, "pod");
              if (phase.matches("Pod(Running|Terminating)")
                  && call(call(pod, "getMetadata"), "getDeletionTimestamp") != null) {
                deleted.accept(id);
              } else if (phase.matches("Pod(Running|Failed|Succeeded)")
                  && call(call(pod, "getSpec"), "getNodeName") instanceof String node) {
                started.accept(id, node);
              }
            }
          }
          return BoxedUnit.UNIT;
        };
    try {
      call(
          FieldUtils.readField(spark.schedulerBackend(), "snapshotsStore", true),
          "addSubscriber",
          100L,
          subscriber);
    } catch (IllegalAccessException | IllegalArgumentException ignored) {
      // With a vendor's own back end, a pod that dies early has no known node.
    }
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
