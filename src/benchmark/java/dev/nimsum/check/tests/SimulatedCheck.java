package dev.nimsum.check.tests;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.nimsum.benchmark.SimulatedCluster;
import dev.nimsum.benchmark.Sleeper;
import dev.nimsum.check.CheckRequest;
import dev.nimsum.check.CheckRun;
import dev.nimsum.check.record.CheckResult;
import dev.nimsum.check.record.HostReport;
import dev.nimsum.check.verdict.Criteria;
import dev.nimsum.check.verdict.DrainPolicy;
import dev.nimsum.check.verdict.Standard;
import dev.nimsum.kernel.KernelChoice;
import dev.nimsum.result.Cost;
import dev.nimsum.result.Mismatch;
import dev.nimsum.run.ResultFolder;
import dev.nimsum.spark.Cluster;
import dev.nimsum.spark.Monitor;
import dev.nimsum.spark.SparkSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A real check's roll call, burn-in, judging and storing, with sleeping tasks. Takes CORES SECONDS.
 */
final class SimulatedCheck {
  private SimulatedCheck() {}

  /** Has its simulated core sleep for a task's time, and claims the steps that fit into it. */
  private record Asleep(CoreTest real) implements CoreTest {
    @Override
    public Standard standard() {
      return real.standard();
    }

    @Override
    public int weight() {
      return real.weight();
    }

    @Override
    public Lap lap(Lap.Order order, Runnable checkpoint) {
      SimulatedCluster.sleep(order.seconds());
      Cost cost =
          new Cost(
              order.seconds(),
              order.seconds(),
              0,
              0,
              0,
              IntStream.range(0, SimulatedCluster.CORES_EACH).boxed().toList());
      return new Lap(
          (long) (order.seconds() * SimulatedCluster.speed() * Sleeper.RATE / workInAStep()),
          List.of(0L, 0L),
          cost,
          order.seconds(),
          null);
    }

    /** Pays for the costliest audit, and then lets the answer pass. */
    @Override
    public Optional<Mismatch> compare(long seed, long steps, long[] answer) {
      return new IntegerTest()
          .compare(seed, steps, answer)
          .filter(wrong -> wrong.actual().signum() != 0);
    }

    @Override
    public double workInAStep() {
      return new IntegerTest().workInAStep();
    }

    @Override
    public Load start(Plan plan, long seed, double seconds) {
      throw new UnsupportedOperationException("a sleeping core takes no steps");
    }

    @Override
    public void warmUp(Plan plan, Runnable checkpoint) {}
  }

  public static void main(String[] args) throws Exception {
    int cores = Integer.parseInt(args[0]);
    List<HostTest> tests =
        HostTest.all().stream()
            .filter(CoreTest.class::isInstance)
            .<HostTest>map(test -> new Asleep((CoreTest) test))
            .toList();
    Plan plan =
        new Plan(
            "simulated",
            tests,
            Duration.ofSeconds(Integer.parseInt(args[1])),
            0,
            KernelChoice.SCALAR,
            null);
    Criteria criteria =
        new Criteria(
            plan.standards(),
            0.2,
            Map.of(),
            List.of(),
            1,
            cores,
            new DrainPolicy(DrainPolicy.Limit.NONE, DrainPolicy.Naming.SPARK),
            false);
    SparkSettings settings = SimulatedCluster.settingsFor(cores);
    ResultFolder<CheckResult> folder =
        new ResultFolder<>(
            settings.locate(Files.createTempDirectory(Path.of("target"), "check").toString()),
            Map.of());
    try (Cluster cluster = SimulatedCluster.start(settings)) {
      CheckResult result =
          new CheckRun(
                  new CheckRequest(plan, List.of(), criteria, null, null),
                  folder,
                  settings,
                  new Monitor() {})
              .work(cluster);
      SimulatedCluster.report(
          "check",
          cores,
          result.evidence().seconds(),
          result.hosts().stream().collect(groupingBy(HostReport::problems, counting()))
              + ", "
              + result.status().error());
    }
  }
}
