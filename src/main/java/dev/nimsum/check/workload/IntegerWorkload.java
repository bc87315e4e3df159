package dev.nimsum.check.workload;

import dev.nimsum.check.verdict.Component;
import dev.nimsum.check.verdict.HostReport;
import dev.nimsum.check.verdict.TestSpec;
import dev.nimsum.count.CountRequest;
import dev.nimsum.count.Mismatch;
import dev.nimsum.exact.FibonacciCount;
import dev.nimsum.kernel.Kernel;
import dev.nimsum.kernel.Kernels;
import dev.nimsum.kernel.Strategy;
import dev.nimsum.range.Family;
import dev.nimsum.range.Range;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Counts losing positions. A scan shows a bit that is stuck at zero, but nearly every candidate has
 * so many clashes that one flipped bit changes nothing. A pruned range is dense, and shows those.
 *
 * @param loops whether it uses the loop kernel, which only scans, and only within a long
 */
record IntegerWorkload(boolean loops) implements CoreWorkload {
  static final String ZERO = "zero";

  /** A step scans this many numbers, and prunes its way through as many matches. */
  private static final BigInteger HALF_STEP = BigInteger.ONE.shiftLeft(26);

  private static final FibonacciCount EXACT = new FibonacciCount();

  @Override
  public TestSpec spec() {
    double leastWorking = loops ? 2e8 : 4e9;
    return new TestSpec(
        HostReport.FIRST_TEST, "numbers", Component.PROCESSORS, 0, leastWorking, COUNTERS);
  }

  private List<Strategy> strategies() {
    return loops ? List.of(Strategy.SCAN) : List.of(Strategy.values());
  }

  @Override
  public List<String> drills() {
    return List.of("off-by-one", ZERO);
  }

  @Override
  public int weight() {
    return 2;
  }

  @Override
  public double workInAStep() {
    return strategies().size() * HALF_STEP.doubleValue();
  }

  @Override
  public void warmUp(Plan plan, Runnable heartbeat) {
    Kernels.select(plan.kernel()).warmUp(Family.CLASSIC, heartbeat);
    CoreWorkload.super.warmUp(plan, heartbeat);
  }

  @Override
  public Load start(Plan plan, long seed, double seconds) {
    Kernels kernels = Kernels.select(plan.kernel());
    List<Kernel> each =
        strategies().stream().map(strategy -> kernels.create(Family.CLASSIC, strategy)).toList();
    BigInteger[] next = {firstOf(seed), firstOf(seed)};
    long[] counts = new long[each.size()];
    return new Load() {
      private boolean saysZero;

      @Override
      public void step(Runnable heartbeat) {
        for (int i = 0; i < counts.length; i++) {
          Range range = rangeOf(strategies().get(i), next[i], 1);
          counts[i] += each.get(i).count(range, heartbeat).matches().longValue();
          next[i] = range.to().add(BigInteger.ONE);
        }
      }

      @Override
      public void spoil(String drill) {
        saysZero = drill.equals(ZERO);
        counts[0]++;
      }

      @Override
      public long[] answer() {
        return saysZero ? new long[counts.length] : counts;
      }
    };
  }

  @Override
  public Optional<Mismatch> compare(long seed, long steps, long[] answer) {
    return IntStream.range(0, answer.length)
        .mapToObj(i -> compare(strategies().get(i), seed, steps, answer[i]))
        .flatMap(one -> one.ifWrong().stream())
        .findFirst();
  }

  Mismatch compare(Strategy strategy, long seed, long steps, long count) {
    Range range = rangeOf(strategy, firstOf(seed), steps);
    return Mismatch.of(
        Mismatch.Kind.PARTITION, range, EXACT.count(range), BigInteger.valueOf(count));
  }

  /** With the seed's bits spread out, a range starts on a match, so that zero is never right. */
  private BigInteger firstOf(long seed) {
    return new BigInteger(Long.toBinaryString(loops ? seed % 2048 : seed), 4)
        .shiftLeft(loops ? 41 : 72);
  }

  private static Range rangeOf(Strategy strategy, BigInteger first, long steps) {
    return CountRequest.measureOf(strategy)
        .holding(first, HALF_STEP.multiply(BigInteger.valueOf(steps)));
  }
}
