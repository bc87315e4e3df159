package dev.nimsum.scale;

import static java.util.Objects.requireNonNull;

import dev.nimsum.count.CountRequest;
import dev.nimsum.stats.Interval;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Chooses a ladder's next trial: it climbs as far as the budget allows, and then repeats rungs. */
final class Ladder {
  /** A rung whose repeats take less of the budget gets them at once, so that the noise is known. */
  private static final double CHEAP_SHARE = 0.05;

  /** Without a forecast, the next rung is taken to need this many times the last one's time. */
  private static final double FIRST_GUESS = 2.5;

  /** A trial to run, and for a new rung what it is expected to take. */
  record Step(Planner.Slot slot, @Nullable Interval forecast) {}

  private Ladder() {}

  static Optional<Step> next(Sweep soFar, double secondsLeft) {
    SweepRequest request = soFar.request();
    List<Point> points = soFar.points();
    if (points.isEmpty()) {
      return Optional.of(new Step(new Planner.Slot(soFar.plan().get(0), 1), null));
    }
    Point top = points.get(points.size() - 1);
    if (top.samples().size() < request.repeats()
        && top.medianSeconds() * request.repeats()
            < CHEAP_SHARE * requireNonNull(request.budgetSeconds())
        && fits(top, secondsLeft)) {
      return Optional.of(again(top));
    }
    int exponent = top.exponent() + 1;
    if (exponent <= Setting.MAX_EXPONENT
        && request.workOf(exponent).bitLength() <= CountRequest.MAX_WORK_EXPONENT) {
      TimeModel model = soFar.models().time();
      Interval run =
          points.size() < 2 || model == null
              ? null
              : model.forecast(request.workOf(exponent).doubleValue(), CoreScaling.SAME);
      if ((run == null ? FIRST_GUESS * top.medianSeconds() : run.high()) < secondsLeft) {
        return Optional.of(new Step(new Planner.Slot(new Setting(top.cores(), exponent), 1), run));
      }
    }
    return points.stream()
        .filter(point -> point.samples().size() < request.repeats() && fits(point, secondsLeft))
        .reduce((lower, higher) -> higher)
        .map(Ladder::again);
  }

  private static boolean fits(Point point, double secondsLeft) {
    return 1.1 * Collections.max(point.samples()) < secondsLeft;
  }

  private static Step again(Point point) {
    return new Step(
        new Planner.Slot(new Setting(point.cores(), point.exponent()), point.samples().size() + 1),
        null);
  }
}
