package dev.nimsum.scale;

import static dev.nimsum.base.Figures.percent;
import static dev.nimsum.base.Figures.plural;
import static java.util.stream.Collectors.joining;

import dev.nimsum.base.ExitCode;
import dev.nimsum.base.Figures;
import dev.nimsum.store.Verdict;
import java.util.List;
import java.util.stream.Stream;

/**
 * Whether a sweep is slower than another by more than a limit.
 *
 * @param low the least that the slowdown may be, as a share of the first sweep's time
 */
public record Gate(Finding finding, double slowdown, double low, double high, String advice) {

  /** What the measurements show. */
  public enum Finding {
    NOT_SLOWER,
    OPEN,
    SLOWER;

    /** Holds a ratio of times against a limit. */
    static Finding of(Interval time, double limit) {
      return time.low() > 1 + limit ? SLOWER : time.high() <= 1 + limit ? NOT_SLOWER : OPEN;
    }

    public int exitCode() {
      return switch (this) {
        case NOT_SLOWER -> ExitCode.OK;
        case OPEN -> ExitCode.UNFINISHED;
        case SLOWER -> ExitCode.UNFIT;
      };
    }
  }

  /** Takes together the common points that are not flagged, and that ran on equal cores. */
  public static Gate of(Sweep first, Sweep other, double limit) {
    List<Contrast.Pair> common = Contrast.pairs(first, other);
    List<Contrast.Pair> sound =
        common.stream()
            .filter(
                pair ->
                    pair.first().cores() == pair.other().cores()
                        && pair.first().flags().isEmpty()
                        && pair.other().flags().isEmpty())
            .toList();
    if (first.verdict() != Verdict.VERIFIED
        || other.verdict() != Verdict.VERIFIED
        || sound.isEmpty()) {
      String flags =
          common.stream()
              .flatMap(
                  pair ->
                      Stream.concat(pair.first().flags().stream(), pair.other().flags().stream()))
              .distinct()
              .map(Figures::lowerCase)
              .collect(joining(", "));
      return new Gate(
          Finding.OPEN,
          0,
          -1,
          Double.MAX_VALUE,
          "it takes two verified sweeps with a point in common, on equal cores and not flagged"
              + (flags.isEmpty() ? "" : " (here: " + flags + ")"));
    }
    Contrast test = Contrast.of(sound);
    Interval time = Interval.around(test.gap(), test.error());
    Finding finding = Finding.of(time, limit);
    double room =
        Math.pow((test.gap() - Math.log1p(limit)) / 2, 2) - Contrast.DRIFT * Contrast.DRIFT;
    String advice =
        finding != Finding.OPEN
            ? (sound.size() < common.size()
                ? plural(common.size() - sound.size(), "flagged point") + " left out"
                : "")
            : room > 0
                ? "about %.0f times as many trials would settle it"
                    .formatted(Math.max(2, Math.ceil(test.noise() / room)))
                : "more trials cannot settle it, since a machine drifts between sweeps; 'compare' cancels that, and a limit of %s would pass"
                    .formatted(percent(time.high() - 0.995));
    return new Gate(finding, time.estimate() - 1, time.low() - 1, time.high() - 1, advice);
  }

  public String describe() {
    String measured =
        high == Double.MAX_VALUE
            ? ""
            : "; it takes %+.1f%% time (%+.1f%% to %+.1f%%)"
                .formatted(100 * slowdown, 100 * low, 100 * high);
    return switch (finding) {
          case SLOWER -> "SLOWER than the limit";
          case NOT_SLOWER -> "within the limit";
          case OPEN -> "OPEN";
        }
        + measured
        + (advice.isEmpty() ? "" : "; " + advice);
  }
}
