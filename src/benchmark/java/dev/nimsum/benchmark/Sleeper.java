package dev.nimsum.benchmark;

import dev.nimsum.count.CountRequest;
import dev.nimsum.exact.FibonacciCount;
import dev.nimsum.kernel.Counted;
import dev.nimsum.kernel.Strategy;
import dev.nimsum.result.Cost;
import dev.nimsum.result.Machine;
import dev.nimsum.spark.SparkInternals;
import dev.nimsum.spark.Task;
import dev.nimsum.task.Assignment;
import dev.nimsum.task.Tally;
import java.math.BigInteger;
import java.util.List;

/** Answers by formula, and has its simulated core sleep for the time that the work would take. */
public record Sleeper(Strategy strategy) implements Task<Assignment, Tally> {
  /** Candidates a second, as on a core with AVX2. */
  public static final double RATE = 35e9;

  private static final FibonacciCount EXACT = new FibonacciCount();

  @Override
  public List<Tally> call(Assignment assignment, Runnable checkpoint) {
    BigInteger work = CountRequest.measureOf(strategy).work(assignment.range());
    double seconds = work.doubleValue() / RATE / SimulatedCluster.speed();
    SimulatedCluster.sleep(seconds);
    Machine machine =
        new Machine(
            SparkInternals.thisExecutor(),
            SparkInternals.thisHost(),
            "any",
            "simulated",
            "vector",
            256,
            null);
    Tally.Answer answer =
        new Tally.Answer(
            new Counted(EXACT.count(assignment.range()), work), EXACT.count(assignment.probe()));
    return List.of(
        new Tally(
            assignment.range(),
            assignment.probe(),
            answer,
            machine,
            new Cost(seconds, seconds, 0, 0, 0, List.of(0))));
  }
}
