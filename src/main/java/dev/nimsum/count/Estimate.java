package dev.nimsum.count;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import dev.nimsum.base.Daemons;
import dev.nimsum.base.Timer;
import dev.nimsum.kernel.Kernel;
import dev.nimsum.kernel.KernelChoice;
import dev.nimsum.kernel.Kernels;
import dev.nimsum.kernel.Strategy;
import dev.nimsum.range.Measure;
import dev.nimsum.range.Range;
import java.math.BigInteger;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.Failable;

/**
 * What a count would cost, by a brief measurement on this machine.
 *
 * @param work the candidates to test, or for prune the matches
 */
public record Estimate(Strategy strategy, String kernel, BigInteger work, double coreSeconds) {
  /** The property lets the tests take a shorter sample. */
  public static final double SAMPLE_SECONDS = Integer.getInteger("nimsum.sampleMillis", 1000) / 1e3;

  /** All at once, as in a count: a core is slower when its neighbours are busy. */
  public static final int THREADS = Runtime.getRuntime().availableProcessors();

  /** Estimates by each strategy that the family allows, the requested one first. */
  static List<Estimate> of(Search search, List<Range> ranges) {
    return Stream.concat(Stream.of(search.strategy()), Stream.of(Strategy.values()))
        .distinct()
        .filter(strategy -> strategy == Strategy.SCAN || search.isTuned())
        .map(strategy -> of(search, ranges, strategy))
        .toList();
  }

  public static Estimate of(Search search, List<Range> ranges, Strategy strategy) {
    Measure measure = CountRequest.measureOf(strategy);
    // The cluster may have the vector module though this JVM does not.
    Kernels kernels =
        Kernels.select(
            search.kernel() == KernelChoice.VECTOR ? KernelChoice.AUTO : search.kernel());
    kernels.warmUp(search.family(), () -> {});
    Supplier<Kernel> kernel = () -> kernels.create(search.family(), strategy);
    List<Future<Double>> rates =
        Stream.generate(() -> Daemons.ask("estimate", () -> rateOf(kernel.get(), measure)))
            .limit(THREADS)
            .toList();
    double rate = rates.stream().mapToDouble(one -> Failable.call(one::get)).sum() / THREADS;
    BigInteger work = ranges.stream().map(measure::work).reduce(ZERO, BigInteger::add);
    return new Estimate(
        strategy, kernels.name(), work, Math.min(Double.MAX_VALUE, work.doubleValue() / rate));
  }

  /** A shorter sample comes first, as warm-up. */
  private static double rateOf(Kernel kernel, Measure measure) {
    BigInteger step = ONE.shiftLeft(27);
    Range range = measure.holding(ONE, step);
    double rate = 0;
    for (double seconds : List.of(SAMPLE_SECONDS / 2, SAMPLE_SECONDS)) {
      long steps = 0;
      Timer timer = Timer.start();
      for (; timer.seconds() < seconds; steps++) {
        kernel.count(range, () -> {});
      }
      rate = steps * step.doubleValue() / timer.seconds();
    }
    return rate;
  }
}
