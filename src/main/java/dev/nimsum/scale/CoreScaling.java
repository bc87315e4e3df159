package dev.nimsum.scale;

import static java.util.Objects.requireNonNull;

import dev.nimsum.stats.Interval;
import java.util.List;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;
import org.apache.commons.math3.linear.SingularValueDecomposition;

/**
 * How much longer or shorter a count takes on other cores than on the most that were measured.
 *
 * <p>Near the measured cores, the estimate follows the law that fits. Its bounds come from a fit
 * with every term that the points allow, since a term that is lost in the noise here may rule at
 * eight times the cores. Further out the data bound nothing, and both estimate and bounds rest on
 * one stated assumption.
 */
public record CoreScaling(List<Point> points) {
  /** Three counts of cores or more bound the time on up to this many times the most of them. */
  public static final int REACH = 8;

  static final Interval SAME = Interval.exactly(1);

  /** What may be lost with each doubling of the cores, beyond any law. */
  private static final double LOSS_IN_A_DOUBLING = 0.1;

  static CoreScaling of(Mode mode, List<Point> points) {
    return new CoreScaling(
        mode.variesCores() ? points : points.subList(points.size() - 1, points.size()));
  }

  Models.Basis basisOn(int cores) {
    if (cores == measured()) {
      return Models.Basis.MEASURED;
    }
    if (coreCounts() < (cores > measured() ? Law.POINTS_FOR_AMDAHL : 2)) {
      return Models.Basis.IDEAL;
    }
    return isBeyondReach(cores) || coreCounts() < Law.POINTS_FOR_USL
        ? Models.Basis.AMDAHL
        : Models.Basis.USL;
  }

  /** Tells whether the bounds hold only if the basis does. */
  boolean isAssumedOn(int cores) {
    return isBeyondReach(cores) || basisOn(cores) == Models.Basis.IDEAL;
  }

  Interval slownessOn(int cores) {
    double ideal = (double) measured() / cores;
    Models.Basis basis = basisOn(cores);
    if (basis == Models.Basis.MEASURED || basis == Models.Basis.IDEAL) {
      return Interval.exactly(ideal);
    }
    boolean assumed = isAssumedOn(cores);
    List<Law.Observation> rates = Law.ratesOf(points);
    Law law = assumed ? requireNonNull(Law.amdahl(rates)) : Law.fitting(rates);
    double estimate = law.rate(measured()) / law.rate(cores);
    Interval bounds =
        Interval.exactly(estimate)
            .including(fittedSlowness(cores, assumed ? 2 : Math.min(3, coreCounts())));
    double margin = assumed ? 1 : Math.exp(-LOSS_IN_A_DOUBLING * Math.log(ideal) / Math.log(2));
    // More cores can at best share the work perfectly, and fewer at worst.
    if (cores > measured()) {
      double low = Math.min(estimate, Math.max(ideal, bounds.low() / margin));
      return new Interval(estimate, low, bounds.high() * margin);
    }
    double low = Math.max(bounds.low(), Math.min(1, estimate)) * margin;
    return new Interval(estimate, low, Math.max(bounds.high(), ideal));
  }

  private boolean isBeyondReach(int cores) {
    return cores > (long) REACH * measured();
  }

  private int measured() {
    return points.get(points.size() - 1).concurrency();
  }

  private int coreCounts() {
    return (int) points.stream().mapToInt(Point::concurrency).distinct().count();
  }

  /** Fits the core-seconds for a unit of work by weighted least squares, and predicts from that. */
  private Interval fittedSlowness(int cores, int terms) {
    int measured = measured();
    double ideal = (double) measured / cores;

    Point last = points.get(points.size() - 1);
    RealMatrix design = MatrixUtils.createRealMatrix(points.size(), terms);
    RealVector costs = new ArrayRealVector(points.size());
    for (int i = 0; i < points.size(); i++) {
      Point point = points.get(i);
      double cost = (point.concurrency() / point.rate()) / (measured / last.rate());
      double deviation = cost * errorOf(point);
      design.setRowVector(i, termsAt(point.concurrency(), measured, terms).mapDivide(deviation));
      costs.setEntry(i, cost / deviation);
    }
    // The prediction is a weighted sum of the costs, each of which now has a deviation of 1.
    RealVector weights =
        new SingularValueDecomposition(design)
            .getSolver()
            .getInverse()
            .preMultiply(termsAt(cores, measured, terms));
    double cost = weights.dotProduct(costs);
    double error = quantile() * weights.getNorm();
    double highest = Math.max(cost, 1) + error;
    double high = cores > measured ? Math.min(highest, highestCostOn(cores)) : highest;
    return new Interval(cost, cost - error, high).times(ideal);
  }

  /**
   * No term is negative, so at worst all the loss that may have been measured grows with the
   * square.
   */
  private double highestCostOn(int cores) {
    Point first = points.get(0);
    Point last = points.get(points.size() - 1);
    double doubt = quantile() * Math.hypot(errorOf(first), errorOf(last));
    double efficiency = last.rate() / last.concurrency() / (first.rate() / first.concurrency());
    double loss = Math.max(0, 1 - efficiency) + doubt;
    double measuredGrowth = Math.pow(last.concurrency(), 2) - Math.pow(first.concurrency(), 2);
    double furtherGrowth = Math.pow(cores, 2) - Math.pow(last.concurrency(), 2);
    return 1 + loss * furtherGrowth / Math.max(1, measuredGrowth);
  }

  /** The Universal Scalability Law makes the cost a polynomial of the cores, of degree two. */
  private static RealVector termsAt(int cores, int measured, int terms) {
    double share = (double) cores / measured;
    return new ArrayRealVector(new double[] {1, share, share * share}, 0, terms);
  }

  /** Returns the standard error of a point's median, as a share. The points pool their spreads. */
  private double errorOf(Point point) {
    double squares =
        points.stream()
            .mapToDouble(one -> (one.samples().size() - 1) * Math.pow(one.spread(), 2))
            .sum();
    double spread = freedom() < 3 ? TimeModel.UNKNOWN_NOISE : Math.sqrt(squares / freedom());
    return Math.max(0.002, 1.25 * spread / Math.sqrt(point.samples().size()));
  }

  private double quantile() {
    return Interval.quantile(TimeModel.CONFIDENCE, Math.max(3, freedom()));
  }

  private int freedom() {
    return points.stream().mapToInt(point -> point.samples().size() - 1).sum();
  }
}
