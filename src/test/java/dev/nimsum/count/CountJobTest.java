package dev.nimsum.count;

import static dev.nimsum.testing.Samples.big;
import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.holdenkarau.spark.testing.JavaRDDComparisons;
import dev.nimsum.kernel.KernelChoice;
import dev.nimsum.kernel.Strategy;
import dev.nimsum.range.Family;
import dev.nimsum.range.Range;
import dev.nimsum.spark.FakeSpark;
import dev.nimsum.spark.Monitor;
import dev.nimsum.spark.Task;
import dev.nimsum.store.Location;
import dev.nimsum.store.Verdict;
import dev.nimsum.testing.Samples;
import dev.nimsum.testing.SparkTest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.LongStream;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import scala.Tuple2;

class CountJobTest extends SparkTest {
  private static final Search SCAN = new Search(Family.CLASSIC, Strategy.SCAN, KernelChoice.AUTO);

  /** Of the eight partitions of 1..2^20, the one that holds no match. */
  private static final Range EMPTY = Range.of((6 << 17) + 1, 7 << 17);

  private static CountResult run(CountRequest request, FakeSpark spark) throws Exception {
    CountJob job = new CountJob(request, spark.settings(), SILENT);
    job.prepare(Optional.empty(), true);
    return job.run(spark.cluster());
  }

  private CountResult run(CountRequest request) throws Exception {
    return run(settings -> new CountJob(request, settings, SILENT));
  }

  private static CountRequest request(Range range, Integer partitions, Fault fault) {
    return new CountRequest(UUID.randomUUID().toString(), range, SCAN, partitions, 1, fault, null);
  }

  /** Has two hosts run another task in the place of each. */
  private static FakeSpark sabotaged(BiFunction<CountTask, FakeSpark.Attempt, Task<?>> sabotage) {
    return FakeSpark.of(2, 1)
        .with(
            (task, attempt) ->
                FakeSpark.runHere(sabotage.apply((CountTask) task, attempt), attempt, 1));
  }

  private static CountResult runWith(BiFunction<CountTask, FakeSpark.Attempt, Task<?>> sabotage)
      throws Exception {
    return run(request(Range.ofExponent(20), 8, null), sabotaged(sabotage));
  }

  @Test
  void aCountOnAThousandCoresThatComeAndGoIsVerified() throws Exception {
    FakeSpark spark = FakeSpark.of(125, 8).with(new FakeCores(where -> 30e9));
    spark.after(
        5,
        () -> spark.remove(spark.executors().executors().get(0), "Command exited with code 137"));
    spark.after(9, () -> spark.add("late", 8));
    CountResult result = run(request(Range.ofExponent(50), null, null), spark);
    assertThat(result.verdict()).isEqualTo(Verdict.VERIFIED);
    assertThat(result.totals().count()).isEqualTo(32_951_280_099L);
    assertThat(result.timing().computeSeconds())
        .isCloseTo(0x1p50 / 30e9 / 1000, withinPercentage(10));
  }

  @Test
  void aPauseOfTheDriverStaysInTheTimeAndIsMarked() throws Exception {
    FakeSpark spark = FakeSpark.of(1, 1).with(new FakeCores(where -> 0x1p30));
    spark.after(5, () -> spark.stall(20));

    CountResult result = run(request(Range.ofExponent(34), null, null), spark);

    assertThat(result.timing().pausedSeconds()).isEqualTo(20);
    assertThat(result.timing().computeSeconds()).isCloseTo(16 + 20, withinPercentage(3));
    assertThat(result.status().warnings()).singleElement().asString().contains("disturbed");
  }

  @Test
  void eachPartitionGetsWhatAPlainSparkFilterFindsInIt() {
    JavaRDD<Tuple2<Long, Long>> ours =
        jsc()
            .parallelize(LongStream.range(0, 64).boxed().toList(), 4)
            .map(
                part -> {
                  Range range = Range.of(part << 10, (part << 10) + 1023);
                  PartitionResult result =
                      new CountTask(
                              SCAN, List.of(new CountPartition(range, range, false)), false, null)
                          .run(new Task.Context("0", "here", () -> {}))
                          .all()
                          .get(0);
                  return new Tuple2<>(part, result.count().longValue());
                })
            .filter(part -> part._2() > 0);
    JavaPairRDD<Long, Long> plain =
        jsc()
            .parallelize(LongStream.range(0, 1 << 16).boxed().toList(), 4)
            .filter(n -> (n & (n << 1)) == 0)
            .mapToPair(n -> new Tuple2<>(n >> 10, 1L))
            .reduceByKey(Long::sum);
    JavaRDDComparisons.assertRDDEquals(plain.map(part -> part), ours);
  }

  @Test
  void aFailedAttemptIsOnItsExecutorsRecord() throws Exception {
    CountResult result =
        runWith(
            (task, attempt) ->
                task.partitions().get(0).first() && attempt.isFirst()
                    ? new CountTask(null, List.of(), false, null)
                    : task);
    assertThat(result.verdict()).isEqualTo(Verdict.VERIFIED);
    assertThat(result.details().executors())
        .extracting(ExecutorReport::failedAttempts)
        .containsExactlyInAnyOrder(1L, 0L);
    assertThat(result.status().warnings())
        .singleElement()
        .asString()
        .contains("executor 0: a task failed: java.lang.NullPointer");
  }

  @ParameterizedTest
  @CsvSource({
    "0, , 1, 1",
    "20, , 2, 17711",
    "2, 9, 4, 3",
    "20, 7, 7, 17711",
    "20, 1100, 1100, 17711"
  })
  void countsWhateverThePartitions(int k, Integer asked, long made, long count) throws Exception {
    CountResult result = run(request(Range.ofExponent(k), asked, null));
    assertThat(result.verdict()).isEqualTo(Verdict.VERIFIED);
    assertThat(result.totals().count()).isEqualTo(count);
    assertThat(result.totals().partitions()).isEqualTo(made);
    assertThat(result.totals().tested()).isEqualTo(1L << k);
  }

  @Test
  void aPrunedRunDoesNotClaimWhatItSkipped() throws Exception {
    Search prune = new Search(Family.CLASSIC, Strategy.PRUNE, KernelChoice.AUTO);
    Range range = new Range(big(3).shiftLeft(62), ONE.shiftLeft(64).add(ONE.shiftLeft(30)));
    CountResult result = run(new CountRequest("id", range, prune, 5, 1, null, null));
    assertThat(result.verdict()).isEqualTo(Verdict.VERIFIED);
    assertThat(result.totals().tested()).isBetween(result.totals().count(), big(2_600_000));
  }

  @Test
  void aWrongKernelIsCaught() throws Exception {
    Search other = new Search(Samples.family(1, 4, 5), Strategy.SCAN, KernelChoice.SCALAR);
    CountResult result =
        runWith((task, attempt) -> new CountTask(other, task.partitions(), false, null));
    assertThat(result.verdict()).isEqualTo(Verdict.MISMATCH);
    assertThat(result.details().mismatches())
        .hasSize(8)
        .allMatch(wrong -> wrong.rerun().repeated());
    assertThat(result.details().executors().get(0).flags()).contains(Problem.WRONG);
  }

  @ParameterizedTest
  @CsvSource({"0, MISSING", "2, SURPLUS"})
  void aDroppedOrDoubledPartitionIsCaughtThoughTheTotalIsRight(int copies, Mismatch.Kind kind)
      throws Exception {
    CountResult result =
        runWith(
            (task, attempt) ->
                context ->
                    new TaskResult(
                        Collections.nCopies(
                            task.partitions().get(0).range().equals(EMPTY) ? copies : 1,
                            task.run(context).all().get(0))));
    assertThat(result.totals().count()).isEqualTo(result.totals().expected());
    assertThat(result.verdict()).isEqualTo(Verdict.MISMATCH);
    assertThat(result.details().mismatches())
        .extracting(Mismatch::kind, Mismatch::from)
        .containsExactly(tuple(kind, EMPTY.from()));
  }

  @Test
  void aTaskThatKeepsFailingEndsTheRunUnfinished() throws Exception {
    CountResult result = runWith((task, attempt) -> new CountTask(null, List.of(), false, null));
    assertThat(result.verdict()).isEqualTo(Verdict.INCOMPLETE);
    assertThat(result.status().error()).contains("Spark gave up");
  }

  @Test
  void aOneOffStaysAMismatchThoughItsRerunIsRight() throws Exception {
    CountResult result = run(request(Range.ofExponent(20), 4, Fault.OFF_BY_ONE));
    assertThat(result.verdict()).isEqualTo(Verdict.MISMATCH);
    assertThat(result.question().drill()).isEqualTo("off-by-one");
    assertThat(result.details().mismatches())
        .singleElement()
        .matches(wrong -> !wrong.rerun().repeated());
  }

  @Test
  void zeroIsCaughtInARangeWithoutMatches() throws Exception {
    assertThat(run(request(EMPTY, 1, Fault.ZERO)).details().mismatches())
        .singleElement()
        .matches(wrong -> wrong.kind() == Mismatch.Kind.PROBE && wrong.rerun().repeated());
  }

  private static CountResult resume(Path folder, int k, int partitions, Fault realFault)
      throws Exception {
    FakeSpark spark =
        sabotaged(
            (task, attempt) ->
                new CountTask(
                    SCAN,
                    task.partitions(),
                    false,
                    realFault == null ? null : new Drill(realFault, "id")));
    return run(
        new CountRequest(
            UUID.randomUUID().toString(),
            Range.ofExponent(k),
            SCAN,
            partitions,
            1,
            null,
            spark.settings().locate(folder.toString())),
        spark);
  }

  @Test
  void aLargerRangeReusesTheLedgerAndTestsOnlyTheRest(@TempDir Path folder) throws Exception {
    resume(folder, 18, 3, null);
    CountResult result = resume(folder, 20, 5, null);
    assertThat(result.verdict()).isEqualTo(Verdict.VERIFIED);
    assertThat(result.totals().resumed()).isEqualTo(1 << 18);
    assertThat(result.totals().tested()).isEqualTo(3 << 18);
    assertThat(result.history().runs()).map(RunShare::share).containsExactly(0.25, 0.75);
    assertThat(result.history().totalComputeSeconds()).isCloseTo(2 + 3, within(0.2));
  }

  @Test
  void resumingCannotHideAMismatchThatWasNeverDelivered(@TempDir Path folder) throws Exception {
    resume(folder, 20, 4, Fault.OFF_BY_ONE);
    CountResult result = resume(folder, 20, 4, null);
    assertThat(result.verdict()).isEqualTo(Verdict.MISMATCH);
    assertThat(result.totals().tested()).isEqualTo(1 << 18);
  }

  @Test
  void aDrillThatTheLedgerLeftNothingForDoesNotPass(@TempDir Path folder) throws Exception {
    resume(folder, 20, 4, null);
    FakeSpark spark = FakeSpark.of(1, 1);
    assertThat(
            run(
                    new CountRequest(
                        "id",
                        Range.ofExponent(20),
                        SCAN,
                        null,
                        1,
                        Fault.OFF_BY_ONE,
                        spark.settings().locate(folder.toString())),
                    spark)
                .verdict())
        .isEqualTo(Verdict.INCOMPLETE);
  }

  @Test
  void progressStartsWhereTheLedgerEndsAndEstimatesOnlyFromASettledRate(@TempDir Path folder)
      throws Exception {
    List<String> jobs = new ArrayList<>();
    FakeSpark spark =
        new FakeSpark() {
          @Override
          public void start(
              String name, String description, List<Placed> tasks, Listener listener) {
            jobs.add(description);
            super.start(name, description, tasks, listener);
          }
        };
    // Its first task is cold.
    spark.with(new FakeCores(where -> jobs.size() == 1 ? 0x1p35 : 0x1p37)).add("h0", 1);
    Location ledger = spark.settings().locate(folder.toString());
    run(new CountRequest("a", Range.of(1, 3L << 43), SCAN, null, 1, null, ledger), spark);
    jobs.clear();

    List<Monitor.Progress> seen = new ArrayList<>();
    CountJob job =
        new CountJob(
            new CountRequest("b", Range.ofExponent(45), SCAN, null, 1, null, ledger),
            spark.settings(),
            new Monitor() {
              @Override
              public void progress(Progress progress) {
                seen.add(progress);
              }
            });
    job.prepare(Optional.empty(), true);
    job.run(spark.cluster());

    assertThat(seen.get(0).done() / seen.get(0).total()).isEqualTo(0.75);
    assertThat(seen)
        .filteredOn(one -> one.seconds() < 2)
        .allMatch(one -> one.secondsLeft().isEmpty());
    assertThat(jobs)
        .hasSize(3)
        .first()
        .isEqualTo("k = 45: from 75% to 75% of the range (nimsum run b)");
    assertThat(jobs.get(2))
        .matches("k = 45: from 7.% to 100% of the range, with .* s left at its start .*");
  }
}
