package dev.nimsum.job;

import static dev.nimsum.testing.Samples.big;
import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.holdenkarau.spark.testing.SharedJavaSparkContext;
import dev.nimsum.Nimsum;
import dev.nimsum.kernel.KernelChoice;
import dev.nimsum.kernel.Strategy;
import dev.nimsum.range.Family;
import dev.nimsum.range.Range;
import dev.nimsum.testing.Samples;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.apache.spark.SparkConf;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The job on a real context, from spark-testing-base, with Kryo on. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CountJobTest extends SharedJavaSparkContext {
  private static final Workload SCAN =
      new Workload(Family.CLASSIC, Strategy.SCAN, KernelChoice.AUTO);

  /** Of the eight partitions of 1..2^20, the one that holds no match. */
  private static final Range EMPTY = Range.of((6 << 17) + 1, 7 << 17);

  @Override
  public SparkConf conf() {
    return super.conf()
        .setMaster("local[2]")
        .set("spark.serializer", "org.apache.spark.serializer.KryoSerializer");
  }

  @BeforeAll
  void startSpark() {
    runBefore();
  }

  @AfterAll
  void stopSpark() {
    runAfterClass();
  }

  private CountResult run(CountRequest request, Checkpoint checkpoint, Task task) throws Exception {
    CountJob job = new CountJob(request, checkpoint, new Monitor() {}, task);
    job.run(Cluster.borrow(jsc()));
    return job.result(Timing.NONE, null);
  }

  private CountResult run(CountRequest request) throws Exception {
    return run(request, null, CountTask.of(request));
  }

  private static CountRequest request(Range range, Integer partitions, Fault fault) {
    return new CountRequest(UUID.randomUUID().toString(), range, SCAN, partitions, fault);
  }

  private CountResult runWith(UnaryOperator<Task> sabotage) throws Exception {
    CountRequest request = request(Range.ofExponent(20), 8, null);
    return run(request, null, sabotage.apply(CountTask.of(request)));
  }

  @ParameterizedTest
  @CsvSource({"0, , 1, 1", "2, 9, 4, 3", "20, 7, 7, 17711", "20, 1100, 1100, 17711"})
  void countsWhateverThePartitions(int k, Integer asked, long made, long count) throws Exception {
    CountResult result = run(request(Range.ofExponent(k), asked, null));
    assertThat(result.verdict()).isEqualTo(Verdict.VERIFIED);
    assertThat(result.count()).isEqualTo(count);
    assertThat(result.partitions()).isEqualTo(made);
    assertThat(result.tested()).isEqualTo(1L << k);
  }

  @Test
  void aPrunedRunDoesNotClaimWhatItSkipped() throws Exception {
    Workload prune = new Workload(Family.CLASSIC, Strategy.PRUNE, KernelChoice.AUTO);
    Range range = new Range(big(3).shiftLeft(62), ONE.shiftLeft(64).add(ONE.shiftLeft(30)));
    CountResult result = run(new CountRequest("id", range, prune, 5, null));
    assertThat(result.verdict()).isEqualTo(Verdict.VERIFIED);
    assertThat(result.tested()).isBetween(result.count(), big(2_600_000));
  }

  @Test
  void aWrongKernelIsCaught() throws Exception {
    Workload other = new Workload(Samples.family(1, 4, 5), Strategy.SCAN, KernelChoice.SCALAR);
    CountResult result = runWith(task -> new CountTask("id", other, false, null));
    assertThat(result.verdict()).isEqualTo(Verdict.MISMATCH);
    assertThat(result.mismatches()).hasSize(8).allMatch(wrong -> wrong.rerun().repeated());
    assertThat(result.executors().get(0).flags()).contains(ExecutorReport.Flag.WRONG);
  }

  @ParameterizedTest
  @CsvSource({"0, MISSING", "2, SURPLUS"})
  void aDroppedOrDoubledPartitionIsCaughtThoughTheTotalIsRight(int copies, Mismatch.Kind kind)
      throws Exception {
    CountResult result =
        runWith(
            task ->
                job ->
                    Collections.nCopies(
                        job.range().equals(EMPTY) ? copies : 1, task.call(job).get(0)));
    assertThat(result.count()).isEqualTo(result.expected());
    assertThat(result.verdict()).isEqualTo(Verdict.MISMATCH);
    assertThat(result.mismatches())
        .extracting(Mismatch::kind, Mismatch::from)
        .containsExactly(tuple(kind, EMPTY.from()));
  }

  @Test
  void aTaskThatKeepsFailingEndsTheRunUnfinished() {
    assertThatThrownBy(() -> runWith(task -> job -> task.call(null)))
        .isInstanceOf(UnfinishedException.class)
        .hasMessageContaining("Spark gave up");
  }

  @Test
  void aOneOffStaysAMismatchThoughItsRerunIsRight() throws Exception {
    CountResult result = run(request(Range.ofExponent(20), 4, Fault.OFF_BY_ONE));
    assertThat(result.verdict()).isEqualTo(Verdict.MISMATCH);
    assertThat(result.drill()).isEqualTo("off-by-one");
    assertThat(result.mismatches()).singleElement().matches(wrong -> !wrong.rerun().repeated());
  }

  @Test
  void zeroIsCaughtInARangeWithoutMatches() throws Exception {
    assertThat(run(request(EMPTY, 1, Fault.ZERO)).mismatches())
        .singleElement()
        .matches(wrong -> wrong.kind() == Mismatch.Kind.PROBE && wrong.rerun().repeated());
  }

  private CountResult resume(Path folder, CountRequest request, Fault realFault) throws Exception {
    Checkpoint checkpoint =
        Checkpoint.open(new SparkSettings(null).locate(folder.toString()), SCAN);
    CountResult result = run(request, checkpoint, new CountTask("id", SCAN, false, realFault));
    checkpoint.ledger().save();
    return result;
  }

  @Test
  void aLargerRangeReusesTheLedgerAndTestsOnlyTheRest(@TempDir Path folder) throws Exception {
    resume(folder, request(Range.ofExponent(18), 3, null), null);
    CountResult result = resume(folder, request(Range.ofExponent(20), 5, null), null);
    assertThat(result.verdict()).isEqualTo(Verdict.VERIFIED);
    assertThat(result.resumed()).isEqualTo(1 << 18);
    assertThat(result.tested()).isEqualTo(3 << 18);
  }

  @Test
  void resumingCannotHideAMismatchThatWasNeverDelivered(@TempDir Path folder) throws Exception {
    resume(folder, request(Range.ofExponent(20), 4, null), Fault.OFF_BY_ONE);
    CountResult result = resume(folder, request(Range.ofExponent(20), 4, null), null);
    assertThat(result.verdict()).isEqualTo(Verdict.MISMATCH);
    assertThat(result.tested()).isEqualTo(1 << 18);
  }

  @Test
  void theApiLeavesTheCallersContextRunning() throws Exception {
    Nimsum.Result result = Nimsum.count(jsc(), ONE, big(1 << 20));
    assertThat(result.verified()).isTrue();
    assertThat(result.count()).isEqualTo(17711).isEqualTo(Nimsum.exact(ONE, big(1 << 20)));
    assertThat(jsc().parallelize(List.of(1, 2)).count()).isEqualTo(2);
  }
}
