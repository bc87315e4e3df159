package dev.nimsum.spark;

import java.util.Collections;
import org.apache.spark.SparkConf;

/**
 * The executors that a run needs. Dynamic allocation adds them only for tasks that are waiting, and
 * a run that waits for its cores has none.
 *
 * @param all whether it measures the executors themselves, and so needs a set that does not change
 */
public record Demand(int cores, int hosts, boolean all) {
  private static final String PREFIX = "spark.dynamicAllocation.";
  public static final String MOST = PREFIX + "maxExecutors";
  static final String LEAST = PREFIX + "minExecutors";
  private static final String INSTANCES = "spark.executor.instances";

  /** Adapts settings with dynamic allocation. Their maximum is a limit, and never a wish. */
  void applyTo(SparkConf conf, Master master) {
    double fit = conf.getInt("spark.executor.cores", 1) / conf.getDouble("spark.task.cpus", 1);
    int slotsEach = Math.max(1, (int) fit);
    int needed =
        Math.max(Math.max(hosts, (cores + slotsEach - 1) / slotsEach), conf.getInt(LEAST, 0));
    int most = conf.getInt(MOST, Integer.MAX_VALUE);
    if (!all) {
      conf.set(LEAST, String.valueOf(Math.min(most, Math.max(1, needed))));
      // A run keeps just one task waiting for each further core that it wants.
      conf.set(PREFIX + "executorAllocationRatio", "1");
    } else if (master.isStandalone() && most < Integer.MAX_VALUE) {
      // A standalone master has only the workers that are there, so this starts no machine.
      conf.set(LEAST, String.valueOf(most));
    } else {
      int instances = conf.getInt(INSTANCES, hosts > 0 ? 1 : 2);
      int initial = Math.max(conf.getInt(PREFIX + "initialExecutors", 0), instances);
      String fixed = String.valueOf(Math.min(most, Math.max(needed, initial)));
      if (master.isStandalone() || master.isYarn() || master.isKubernetes()) {
        conf.set(PREFIX + "enabled", "false").set(INSTANCES, fixed);
      } else {
        // A vendor's own manager, such as Dataproc Serverless, starts machines only by this means.
        conf.set(LEAST, fixed);
      }
    }
  }

  /** Asks a running context to grow, with tasks that hold a core until they are cancelled. */
  void queuePlaceholders(Dispatcher dispatcher, SparkSettings settings) {
    Task<Boolean> hold =
        context -> {
          while (true) {
            context.heartbeat().run();
            Thread.sleep(20);
          }
        };
    SparkConf conf = settings.toConf();
    int tasks = Math.max(cores, hosts * conf.getInt("spark.executor.cores", 1));
    dispatcher.describeAs("nimsum: asking for executors");
    double ratio = conf.getDouble(PREFIX + "executorAllocationRatio", 1);
    dispatcher.submit(
        Collections.nCopies((int) Math.ceil(tasks / ratio), hold),
        task -> Double.POSITIVE_INFINITY,
        never -> {});
  }
}
