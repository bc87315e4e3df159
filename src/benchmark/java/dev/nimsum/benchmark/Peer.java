package dev.nimsum.benchmark;

import static java.math.BigInteger.ONE;

import dev.nimsum.Nimsum;
import dev.nimsum.PlainJob;
import java.math.BigInteger;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;

/** The usual ways to do the count. As a program, prints one's warm rate in candidates a second. */
enum Peer {
  RDD(29),
  SQL(33),
  PLAIN(34);

  private static final int CORES = Runtime.getRuntime().availableProcessors();

  /** Chosen so that each takes a few seconds. */
  private final int exponent;

  Peer(int exponent) {
    this.exponent = exponent;
  }

  private long count(SparkSession spark, long last) {
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    return switch (this) {
      case RDD ->
          spark
              .sparkContext()
              .range(1, last + 1, 1, CORES)
              .toJavaRDD()
              .filter(n -> ((Long) n & ((Long) n << 1)) == 0)
              .count();
      case SQL -> spark.range(1, last + 1, 1, CORES).filter("(id & shiftleft(id, 1)) = 0").count();
      case PLAIN -> PlainJob.count(context, exponent, CORES);
    };
  }

  private double rate(SparkSession spark) {
    long last = 1L << exponent;
    long began = System.nanoTime();
    long count = count(spark, last);
    double seconds = (System.nanoTime() - began) / 1e9;
    if (count != Nimsum.exact(ONE, BigInteger.valueOf(last)).longValue()) {
      throw new IllegalStateException(this + " counted " + count);
    }
    return last / seconds;
  }

  public static void main(String[] args) {
    try (SparkSession spark =
        SparkSession.builder().master("local[*]").config("spark.ui.enabled", false).getOrCreate()) {
      Peer peer = valueOf(args[0]);
      // The first run warms up; it counts only if it is the better one.
      System.out.println(Math.max(peer.rate(spark), peer.rate(spark)));
    }
  }
}
