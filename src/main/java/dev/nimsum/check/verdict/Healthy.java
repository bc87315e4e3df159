package dev.nimsum.check.verdict;

import static java.util.Comparator.comparingDouble;

import java.util.Collection;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * What a healthy host reaches: the value that 15% of the hosts, and at least two, keep up. So
 * neither a sick majority nor one lucky host sets it.
 *
 * @param setter who reached it
 */
public record Healthy<T>(double value, T setter) {
  /** Up to so many hosts, a sick majority may leave a single healthy one. */
  private static final int FEW = 6;

  /** That one may just as well be lucky, by this much. */
  private static final double LUCK = 1.1;

  public static <T> Healthy<T> among(Collection<T> all, ToDoubleFunction<T> valueOf) {
    List<T> bestFirst = all.stream().sorted(comparingDouble(valueOf).reversed()).toList();
    int count = bestFirst.size();
    T best = bestFirst.get(0);
    T upper = bestFirst.get(count <= 2 ? 0 : Math.max(2, (int) Math.ceil(0.15 * count)) - 1);
    return count > FEW || LUCK * valueOf.applyAsDouble(upper) >= valueOf.applyAsDouble(best)
        ? new Healthy<>(valueOf.applyAsDouble(upper), upper)
        : new Healthy<>(valueOf.applyAsDouble(best) / LUCK, best);
  }
}
