package dev.nimsum;

import org.apache.spark.api.java.JavaSparkContext;

/** Lets the benchmarks run {@link PlainCount} on a warm context. */
public final class PlainJob {
  private PlainJob() {}

  public static long count(JavaSparkContext spark, int k, int partitions) {
    return PlainCount.count(spark, k, partitions);
  }
}
