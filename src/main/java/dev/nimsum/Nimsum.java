package dev.nimsum;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.nimsum.cli.MainCommand;
import dev.nimsum.count.CountJob;
import dev.nimsum.count.CountRequest;
import dev.nimsum.count.CountResult;
import dev.nimsum.count.Mismatch;
import dev.nimsum.count.Search;
import dev.nimsum.exact.ExactCount;
import dev.nimsum.kernel.KernelChoice;
import dev.nimsum.kernel.Strategy;
import dev.nimsum.range.Family;
import dev.nimsum.range.Range;
import dev.nimsum.spark.Cluster;
import dev.nimsum.spark.LiveSpark;
import dev.nimsum.spark.Monitor;
import dev.nimsum.spark.Spark;
import dev.nimsum.store.Json;
import dev.nimsum.store.Verdict;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.math.BigInteger;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.output.TeeWriter;
import org.apache.commons.text.StringTokenizer;
import org.apache.commons.text.matcher.StringMatcherFactory;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/** Counts the n for which the Nim position (n, 2n, 3n) is lost, from your own program. */
public final class Nimsum {
  private Nimsum() {}

  /**
   * The outcome of a count.
   *
   * @param count what the executors found
   * @param expected the exact answer
   * @param mismatches a line for each failed check, with its host; at most 200
   */
  public record Result(BigInteger count, BigInteger expected, List<String> mismatches) {
    /** Tells whether every check held: each partition, each probe, the tiling and the total. */
    public boolean verified() {
      return mismatches.isEmpty();
    }
  }

  /**
   * How a command ended.
   *
   * @param exitCode as the command line would give it
   * @param json the command's JSON, or for one that was refused an object with an {@code error}
   */
  public record Outcome(int exitCode, String json) {}

  /**
   * Runs any command line, such as {@code check --duration 10m}, on your context, which stays as it
   * was. Quotes keep words together. Progress goes to standard error, and an interrupt or
   * cancelling your job group ends it.
   */
  public static Outcome run(JavaSparkContext spark, String line) {
    StringMatcherFactory matchers = StringMatcherFactory.INSTANCE;
    List<String> words =
        new ArrayList<>(
            new StringTokenizer(line, matchers.splitMatcher(), matchers.quoteMatcher())
                .getTokenList());
    if (!words.isEmpty() && !words.contains("--json")) {
      words.add(1, "--json");
    }
    StringWriter out = new StringWriter();
    StringWriter said = new StringWriter();
    PrintWriter err =
        new PrintWriter(new TeeWriter(said, new OutputStreamWriter(System.err, UTF_8)), true);
    int code;
    try (Spark borrowed = LiveSpark.borrow(spark)) {
      code = MainCommand.runOn(borrowed, words.toArray(String[]::new), new PrintWriter(out), err);
    }
    String printed = out.toString();
    return new Outcome(
        code,
        printed.startsWith("{")
            ? printed
            : Json.write(Map.of("schema", Json.SCHEMA, "error", (printed + said).strip())));
  }

  /**
   * Returns the count for {@code from..to}, both included, by formula. Needs no Spark.
   *
   * @throws IllegalArgumentException unless 0 &lt;= from &lt;= to &lt;= 2^100000
   */
  public static BigInteger exact(BigInteger from, BigInteger to) {
    return ExactCount.of(Family.CLASSIC).count(new Range(from, to));
  }

  /** The same for a range that fits a long. */
  public static BigInteger exact(long from, long to) {
    return exact(BigInteger.valueOf(from), BigInteger.valueOf(to));
  }

  /**
   * Tests every n in {@code from..to} on your context, which stays as it was. An interrupt cancels
   * the tasks, and so does cancelling your job group.
   *
   * @throws IllegalArgumentException as {@link #exact} does, and for more than 2^72 numbers
   * @throws IllegalStateException if the job is cancelled or Spark cannot finish it, and no answer
   *     was wrong
   */
  public static Result count(JavaSparkContext spark, BigInteger from, BigInteger to)
      throws InterruptedException {
    Search scan = new Search(Family.CLASSIC, Strategy.SCAN, KernelChoice.AUTO);
    CountRequest request = new CountRequest("api", new Range(from, to), scan, null, 0, null, null);
    Monitor silent = new Monitor() {};
    try (Spark borrowed = LiveSpark.borrow(spark)) {
      CountResult result =
          new CountJob(request, borrowed.settings(), silent)
              .run(new Cluster(borrowed, true, ChronoUnit.FOREVER.getDuration(), silent));
      if (result.verdict() == Verdict.INCOMPLETE) {
        throw new IllegalStateException(result.status().error());
      }
      List<String> wrong = result.details().mismatches().stream().map(Mismatch::describe).toList();
      return new Result(result.totals().count(), result.totals().expected(), wrong);
    }
  }

  /** The same for a range that fits a long. */
  public static Result count(JavaSparkContext spark, long from, long to)
      throws InterruptedException {
    return count(spark, BigInteger.valueOf(from), BigInteger.valueOf(to));
  }

  /**
   * Returns the n in {@code from..to}, both included, whose position is lost. The RDD is lazy and
   * in ascending order, and its partitions hold about equally many.
   *
   * @throws IllegalArgumentException unless 0 &lt;= from &lt;= to
   */
  public static JavaRDD<Long> matches(JavaSparkContext spark, long from, long to) {
    return MatchesRdd.of(spark, Range.of(from, to));
  }
}
