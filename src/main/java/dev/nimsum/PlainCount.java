package dev.nimsum;

import java.util.List;
import java.util.stream.LongStream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;

/** Counts the n in 1..2^k for which the Nim position (n, 2n, 3n) is lost, with plain Spark. */
public final class PlainCount {
  private PlainCount() {}

  static long count(JavaSparkContext spark, int k, int partitions) {
    // 1. Split: each partition holds only its first n.
    long last = 1L << k;
    long width = (last - 1) / partitions + 1;
    List<Long> firsts = LongStream.iterate(1, n -> n <= last, n -> n + width).boxed().toList();

    return spark
        .parallelize(firsts, firsts.size())
        // 2. Filter: an executor tests each n of its partition.
        .map(first -> countLost(first, Math.min(last, first + width - 1)))
        // 3. Reduce: the driver adds up the partitions' counts.
        .reduce(Long::sum);
  }

  private static long countLost(long from, long to) {
    return LongStream.rangeClosed(from, to).filter(n -> (n & (n << 1)) == 0).count();
  }

  static long fibonacci(int index) {
    long current = 0;
    for (long i = 0, next = 1; i < index; i++) {
      next += current;
      current = next - current;
    }
    return current;
  }

  public static void main(String[] args) {
    if (!String.join(" ", args).matches("(([1-5]?[0-9]|6[0-2])( [1-9][0-9]{0,8})?)?")) {
      System.err.println("usage: PlainCount [K [PARTITIONS]], with K from 0 to 62");
      System.exit(2);
    }
    int k = args.length > 0 ? Integer.parseInt(args[0]) : 30;
    JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("PlainCount"));
    int partitions = args.length > 1 ? Integer.parseInt(args[1]) : spark.defaultParallelism();
    long count = count(spark, k, partitions);
    spark.stop();

    // 4. Compare: the total must be the Fibonacci number F(k + 2).
    long exact = fibonacci(k + 2);
    if (count != exact) {
      System.out.println("MISMATCH: counted " + count + ", but F(" + (k + 2) + ") = " + exact);
      System.exit(3);
    }
    System.out.println(count + " = F(" + (k + 2) + "), verified");
  }
}
