package dev.nimsum.check.workload;

import dev.nimsum.check.verdict.TestSpec;
import dev.nimsum.kernel.KernelChoice;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a check is to do.
 *
 * @param duration that of the burn-in, which its tests share
 * @param shuffleBytes what each host sends through the shuffle
 * @param drill the fault to play, if any
 */
public record Plan(
    String runId,
    List<Workload> tests,
    Duration duration,
    long shuffleBytes,
    KernelChoice kernel,
    @Nullable String drill)
    implements Serializable {
  public static final long MOST_SHUFFLE_BYTES = 1L << 40;

  /** The drill in which one host idles for two thirds of the burn-in. */
  public static final String SLOW = "slow";

  public List<TestSpec> specs() {
    return tests.stream().map(Workload::spec).toList();
  }

  double seconds() {
    return (double) duration.toSeconds();
  }

  /** Returns a test's part of the burn-in. */
  double secondsOf(CoreWorkload test) {
    return seconds() * test.weight() / burnIn().mapToInt(CoreWorkload::weight).sum();
  }

  double startOf(CoreWorkload test) {
    return burnIn().takeWhile(one -> !one.equals(test)).mapToDouble(this::secondsOf).sum();
  }

  Stream<CoreWorkload> burnIn() {
    return tests.stream().filter(CoreWorkload.class::isInstance).map(CoreWorkload.class::cast);
  }
}
