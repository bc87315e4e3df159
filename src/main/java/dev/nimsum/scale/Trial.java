package dev.nimsum.scale;

import dev.nimsum.base.Figures;
import dev.nimsum.count.ExecutorReport;
import dev.nimsum.count.Mismatch;
import dev.nimsum.stats.Interval;
import dev.nimsum.store.MayBeAbsent;
import dev.nimsum.store.Verdict;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.math.BigInteger;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One count in a sweep.
 *
 * @param order its place among all the trials, from 1
 * @param repeat its round, from 1; 0 for a warm-up, which is kept only if it went wrong
 * @param concurrency the most tasks that were seen to run at once
 * @param tasks when each task ran; kept only for the slowest trial of each point
 * @param forecastSeconds what a ladder expected, for the first trial of a rung
 */
@RecordBuilder
public record Trial(
    int order,
    int repeat,
    Setting setting,
    BigInteger to,
    Verdict verdict,
    @MayBeAbsent @Nullable String error,
    BigInteger count,
    double seconds,
    int concurrency,
    List<Caveat> flags,
    List<ExecutorReport> executors,
    List<Mismatch> mismatches,
    List<Span> tasks,
    @MayBeAbsent @Nullable Interval forecastSeconds)
    implements TrialBuilder.With {
  /** When a task ran, in seconds since its trial began, by the driver's clock. */
  public record Span(String host, String executor, double start, double end) {}

  /** Tells whether this trial counts in the statistics of {@code point}. */
  boolean isSampleOf(Setting point) {
    return verdict == Verdict.VERIFIED && repeat > 0 && setting.equals(point);
  }

  /** Returns the time of all its tasks together, as the executors measured it. */
  public double taskSeconds() {
    return executors.stream().mapToDouble(ExecutorReport::taskSeconds).sum();
  }

  /**
   * Returns the time for which the average core was counting: no scheduling, and no waiting for the
   * slowest.
   */
  double busySeconds() {
    return taskSeconds() > 0
        ? Math.min(seconds, taskSeconds() / Math.max(1, concurrency))
        : seconds;
  }

  /** A ladder has as many rounds as its budget allows. */
  String describe(SweepRequest request) {
    String repeats = (request.budgetSeconds() == null ? "" : "at most ") + request.repeats();
    String outcome =
        verdict == Verdict.VERIFIED
            ? Figures.format("%.2f s", seconds)
            : Objects.requireNonNullElse(error, "MISMATCH");
    String varied =
        setting.partitions() == null
            ? "cores = " + setting.cores()
            : "partitions = " + setting.partitions();
    if (forecastSeconds != null) {
      outcome +=
          Figures.format(
              " (forecast: %.2f to %.2f s)", forecastSeconds.low(), forecastSeconds.high());
    }
    return "round %d of %s, k = %d, %s: %s"
        .formatted(repeat, repeats, setting.exponent(), varied, outcome);
  }

  /** Looks at the tasks' middles, since their ends are blurred by the way to the driver. */
  static int concurrencyOf(List<Span> tasks) {
    double[] starts = tasks.stream().mapToDouble(Span::start).sorted().toArray();
    double[] ends = tasks.stream().mapToDouble(Span::end).sorted().toArray();
    int started = 0;
    int ended = 0;
    int most = 0;
    for (double at :
        tasks.stream().mapToDouble(task -> (task.start + task.end) / 2).sorted().toArray()) {
      while (started < starts.length && starts[started] <= at) {
        started++;
      }
      while (ends[ended] < at) {
        ended++;
      }
      most = Math.max(most, started - ended);
    }
    return most;
  }
}
