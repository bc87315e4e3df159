package dev.nimsum.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.nimsum.base.Daemons;
import dev.nimsum.check.verdict.CheckResult;
import dev.nimsum.check.verdict.Component;
import dev.nimsum.check.verdict.Criteria;
import dev.nimsum.check.verdict.DrainPolicy;
import dev.nimsum.check.verdict.Health;
import dev.nimsum.check.verdict.HostReport;
import dev.nimsum.check.verdict.TestSpec;
import dev.nimsum.check.verdict.Traffic;
import dev.nimsum.check.workload.CoreWorkload;
import dev.nimsum.check.workload.Plan;
import dev.nimsum.check.workload.Workload;
import dev.nimsum.count.Mismatch;
import dev.nimsum.count.Problem;
import dev.nimsum.kernel.KernelChoice;
import dev.nimsum.store.Json;
import dev.nimsum.store.ResultStore;
import dev.nimsum.testing.SparkTest;
import java.io.File;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A check on a context that someone else owns. */
@Tag("cluster")
class CheckJobIT extends SparkTest {

  /** Answers 7, or fails. */
  private record Trivial(boolean fails) implements CoreWorkload {
    @Override
    public TestSpec spec() {
      return new TestSpec("trivial", "naps", Component.PROCESSORS, 0, 1, List.of());
    }

    @Override
    public Load start(Plan plan, long seed, double seconds) {
      if (fails) {
        throw new IllegalStateException("broken");
      }
      return naps(1);
    }

    @Override
    public Optional<Mismatch> compare(long seed, long steps, long[] answer) {
      return Optional.of(Mismatch.of("a digit", 8, answer[0]));
    }

    @Override
    public double workInAStep() {
      return 1;
    }

    @Override
    public void warmUp(Plan plan, Runnable heartbeat) {}
  }

  private static CoreWorkload.Load naps(long millis) {
    return new CoreWorkload.Load() {
      @Override
      public void step(Runnable heartbeat) {
        LockSupport.parkNanos(millis * 1_000_000);
      }

      @Override
      public void spoil(String drill) {}

      @Override
      public long[] answer() {
        return new long[] {7};
      }
    };
  }

  private CheckResult run(int minHosts, Workload... tests) throws Exception {
    Plan plan =
        new Plan("id", List.of(tests), Duration.ofSeconds(2), 70 << 20, KernelChoice.AUTO, null);
    Criteria criteria =
        new Criteria(
            plan.specs(),
            0.2,
            Map.of(),
            List.of(),
            minHosts,
            1,
            new DrainPolicy(DrainPolicy.Limit.NONE, DrainPolicy.Naming.SPARK),
            false,
            false);
    return run(
        settings ->
            new CheckJob(
                new CheckRequest(plan, List.of(), false, criteria, null, null, null),
                new ResultStore<>(null, CheckResult::read, Map.of()),
                settings,
                SILENT));
  }

  private static Workload test(String name) {
    return Workload.all().stream().filter(test -> test.name().equals(name)).findAny().orElseThrow();
  }

  @Test
  void aWrongAnswerIsRunAgain() throws Exception {
    CheckResult check = run(1, new Trivial(false));
    assertThat(check.verdict()).isEqualTo(Health.MISMATCH);
    assertThat(check.hosts()).singleElement().returns(List.of(Problem.WRONG), HostReport::problems);
    assertThat(check.details().mismatches().get(0).rerun().repeated()).isTrue();
    assertThat(CheckResult.read(Json.parse(Json.write(check)))).isEqualTo(check);
  }

  @Test
  void aHostWhoseTasksAllFailIsUnfit() throws Exception {
    assertThat(run(1, new Trivial(true)).hosts())
        .singleElement()
        .returns(List.of(Problem.FAILING), HostReport::problems);
  }

  @Test
  void aCheckOfTooFewNeverPasses() throws Exception {
    assertThat(run(2, test("float")).status())
        .returns(Health.INCOMPLETE, CheckResult.Status::verdict)
        .returns("only 1 of the 2 hosts asked for were tested", CheckResult.Status::error);
  }

  @Test
  void theMemoryTestGivesWayToTheContextsOwner() throws Exception {
    FutureTask<CheckResult> check = new FutureTask<>(() -> run(1, test("memory")));
    Daemons.start("check", check);
    while (!check.isDone()) {
      // More than the test leaves free.
      List<byte[]> owners =
          Stream.generate(() -> new byte[1 << 18])
              .limit((Runtime.getRuntime().maxMemory() / 2) >> 18)
              .toList();
      assertThat(owners).isNotEmpty();
      Thread.sleep(700);
    }
    assertThat(check.get().hosts().get(0))
        .returns(true, HostReport::fit)
        .matches(host -> host.tests().get("memory").rate() > 0);
  }

  @Test
  @Timeout(60)
  void oneHostShufflesThroughItsOwnFilesInRoundsAndLeavesNone() throws Exception {
    Traffic shuffle = run(1, test("network")).details().shuffle();
    assertThat(shuffle.records()).isCloseTo((70 << 20) / Long.BYTES, within(3L));
    assertThat(shuffle).returns(0L, Traffic::pairsCovered).returns(0L, Traffic::bytesCrossed);
    File[] folders = sc().env().blockManager().diskBlockManager().localDirs();
    while (FileUtils.sizeOfDirectory(folders[0]) > 0) {
      Thread.sleep(50);
    }
  }
}
