package dev.nimsum.check.verdict;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;

/** Holds each host's rate in one test against its peers', its baseline's and the floor. */
final class Speeds {
  /** A hiccup of this length is forgiven, which matters only in a short check. */
  private static final double HICCUP_SECONDS = 0.5;

  /** Up to so many hosts, a sick majority may leave a single healthy one. */
  private static final int FEW = 6;

  /** That one may just as well be lucky, by this much. */
  private static final double LUCK = 1.1;

  /**
   * A host's speed.
   *
   * @param kind hosts of one kind are peers
   * @param rate what is held against the baseline and the floor
   * @param effective what is held against peers: the rate with all lost time counted in
   */
  record Pace(HostCase host, String kind, double rate, double effective, double seconds) {}

  /** A host's share of some reference, and the least that it may be. */
  record Comparison(String against, double share, double least, boolean othersDidBetter) {
    boolean isSlow() {
      return share < least;
    }
  }

  private final TestSpec test;
  private final Criteria criteria;
  private final Map<String, List<Comparison>> byHost = new HashMap<>();

  Speeds(TestSpec test, Criteria criteria, Baseline baseline, List<Pace> paces) {
    this.test = test;
    this.criteria = criteria;
    // Two hosts have one link, and nothing to hold it against.
    int fewestPeers = test.subject() == TestSpec.Subject.LINKS ? 3 : 2;
    paces.stream().collect(groupingBy(Pace::kind)).values().stream()
        .filter(peers -> peers.size() >= fewestPeers)
        .forEach(
            peers -> {
              double reference = healthyAmong(peers.stream().mapToDouble(Pace::effective));
              compare(peers, "its peers' rate", true, pace -> pace.effective / reference);
            });
    compare(
        paces,
        "the baseline's rate",
        true,
        pace -> pace.rate * crowding(pace) / baseline.rateOf(pace.host, test));
    compare(
        paces,
        "the floor",
        false,
        pace ->
            pace.rate * crowding(pace) / criteria.minRates().getOrDefault(test.test(), Double.NaN));
  }

  private double crowding(Pace pace) {
    return test.isBurnIn() ? pace.host.seen().crowding() : 1;
  }

  /** {@code shareOf} gives NaN where there is no such reference. */
  private void compare(
      List<Pace> paces, String against, boolean tolerant, ToDoubleFunction<Pace> shareOf) {
    List<Pace> compared =
        paces.stream().filter(pace -> !Double.isNaN(shareOf.applyAsDouble(pace))).toList();
    double control =
        compared.size() > 1
            ? healthyAmong(compared.stream().mapToDouble(shareOf))
            : Double.POSITIVE_INFINITY;
    double tolerance = criteria.toleranceOf(test);
    for (Pace pace : compared) {
      double share = shareOf.applyAsDouble(pace);
      double least =
          !tolerant ? 1 : test.isBurnIn() ? leastShare(tolerance, pace.seconds) : 1 - tolerance;
      byHost
          .computeIfAbsent(pace.host.name(), host -> new ArrayList<>())
          .add(new Comparison(against, share, least, share < (1 - tolerance / 2) * control));
    }
  }

  static double leastShare(double tolerance, double seconds) {
    return (1 - tolerance) * (1 - HICCUP_SECONDS / seconds);
  }

  /**
   * Returns what a healthy host reaches. That is the value which 15% of the hosts and at least two
   * keep up, so that neither a sick majority nor one lucky host sets it.
   */
  static double healthyAmong(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    int count = sorted.length;
    if (count <= 2) {
      return sorted[count - 1];
    }
    double upper = sorted[count - Math.max(2, (int) Math.ceil(0.15 * count))];
    return count > FEW ? upper : Math.max(upper, sorted[count - 1] / LUCK);
  }

  /** Returns a host's comparisons, the least favourable first. */
  List<Comparison> of(HostCase host) {
    return byHost.getOrDefault(host.name(), List.of()).stream()
        .sorted(comparingDouble(one -> one.share / one.least))
        .toList();
  }
}
