package dev.nimsum.check.verdict;

import static dev.nimsum.base.Figures.duration;
import static dev.nimsum.base.Figures.percent;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.nimsum.check.verdict.Observation.Measurement;
import dev.nimsum.check.verdict.TestReport.Bar;
import dev.nimsum.check.verdict.TestReport.Rating;
import dev.nimsum.check.verdict.Threshold.Consequence;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/** Finds what each rate in a test is held against: peers, a baseline, a floor and the clock. */
final class Controls {
  /** A few seconds are little evidence, so the bar for them is low. */
  private static final double LEAST_AT_THE_END = 0.5;

  private final TestSpec test;
  private final Criteria criteria;
  private final double tolerance;
  private final Map<Measurement, List<Threshold>> thresholds = new HashMap<>();

  Controls(
      TestSpec test, Criteria criteria, Baseline baseline, Map<Measurement, HostCase> measured) {
    this.test = test;
    this.criteria = criteria;
    tolerance = criteria.toleranceOf(test);

    List<Peer> peers = new ArrayList<>();
    Map<Measurement, HostCase> wholes = new LinkedHashMap<>();
    measured.forEach(
        (one, host) -> {
          if (one.subject().role() != Subject.Role.SHOWN) {
            peers.add(new Peer(one, requireNonNull(host.seen.facts)));
          }
          if (one.subject().role() == Subject.Role.WHOLE) {
            wholes.put(one, host);
          }
        });
    holdAgainstBaseline(wholes, baseline);
    holdAgainstFloor(wholes);
    Set<Measurement> settled =
        thresholds.keySet().stream().filter(this::isSettled).collect(toSet());
    BiConsumer<Measurement, Threshold> addUnlessSettled =
        (one, threshold) -> {
          if (threshold.consequence() != Consequence.NO_PASS || !settled.contains(one)) {
            add(one, threshold);
          }
        };
    new Likeness(test, tolerance, addUnlessSettled).setThresholds(peers);
    requireASoundEnd(measured);
    holdAgainstUptime(measured.keySet().stream().filter(one -> one.uptime() != null).toList());
  }

  List<Threshold> of(Measurement measurement) {
    return thresholds.getOrDefault(measurement, List.of());
  }

  /**
   * A floor or a baseline says how fast a disk or a link should be, which settles whether it is
   * just cheaper. But a part may have been broken in the baseline too, so only a floor excuses one
   * that barely works.
   */
  private boolean isSettled(Measurement one) {
    boolean hasFloor = criteria.minRates().containsKey(test.test());
    return !test.component().hasRelatives() && (hasFloor || one.rate() >= test.leastWorking());
  }

  /** An earlier night is a control only as far as other hosts show that this one is no busier. */
  private void holdAgainstBaseline(Map<Measurement, HostCase> wholes, Baseline baseline) {
    Map<Measurement, Rating> earlier = new LinkedHashMap<>();
    wholes.forEach(
        (one, host) -> {
          Optional<Rating> rating = baseline.rateOf(host, one, test.component());
          rating.ifPresent(found -> earlier.put(one, found));
          if (rating.isEmpty() && !criteria.baseline().isEmpty()) {
            host.remarks.add(
                "the baseline was not used in the %s test, since it has no rate from the same hardware and kernel"
                    .formatted(test.test()));
          }
        });
    if (earlier.isEmpty()) {
      return;
    }
    double tonight =
        Healthy.among(earlier.entrySet(), one -> shareKeptUp(one.getKey(), one.getValue())).value();
    earlier.forEach(
        (one, rating) -> {
          double reference = one.subject().expected(rating.subject(), rating.rate());
          double least = reference * (1 - tolerance) * one.leeway();
          Consequence consequence = drainIfBelow(one.rate() / reference, tonight);
          add(one, Threshold.of("the baseline's rate", reference, least, consequence));
        });
  }

  /** Here the doubt goes the other way: a witness must not look well for having less to do. */
  private static double shareKeptUp(Measurement now, Rating earlier) {
    return earlier.subject().expected(now.subject(), now.rate()) / earlier.rate();
  }

  private void holdAgainstFloor(Map<Measurement, HostCase> wholes) {
    Double asked = criteria.minRates().get(test.test());
    if (asked == null || wholes.isEmpty()) {
      return;
    }
    Map<Measurement, Double> floors = new LinkedHashMap<>();
    wholes.forEach(
        (one, host) -> floors.put(one, asked / host.seen.crowding(one.subject().load())));
    boolean alone = Set.copyOf(wholes.values()).size() == 1;
    double usual =
        Healthy.among(floors.entrySet(), one -> one.getKey().rate() / one.getValue()).value();
    floors.forEach(
        (one, floor) -> {
          Consequence consequence =
              alone ? Consequence.DRAIN : drainIfBelow(one.rate() / floor, usual);
          add(one, Threshold.of("the floor", floor, floor, consequence));
        });
  }

  /** Time is the same on any hardware, so here every host is a control. */
  private void holdAgainstUptime(List<Measurement> all) {
    if (all.size() < (criteria.slowDrill() ? 1 : 2)) {
      return;
    }
    double usual =
        all.size() == 1
            ? 1
            : Healthy.among(all, one -> requireNonNull(one.uptime()).share()).value();
    String others = all.size() == 1 ? "" : ", against " + percent(1 - usual) + " on a healthy host";
    for (Measurement one : all) {
      Observation.Uptime uptime = requireNonNull(one.uptime());
      double least = (1 - criteria.tolerance()) * Observation.leewayOver(uptime.seconds());
      if (uptime.share() < least * usual) {
        double unpaused = one.rate() * usual / uptime.share();
        String against = "its own rate without the time that it lost";
        Bar bar = new Bar(against, Math.rint(unpaused), Math.rint(unpaused * least));
        String lostTime =
            "it was paused or waited for a CPU %s of its %s under load%s"
                .formatted(percent(1 - uptime.share()), duration(uptime.seconds()), others);
        add(one, new Threshold(bar, Consequence.DRAIN, lostTime));
      }
    }
  }

  /** An average would hide a host that failed only in the last seconds, and may stay that way. */
  private static void requireASoundEnd(Map<Measurement, HostCase> measured) {
    List<Measurement> all =
        measured.keySet().stream().filter(one -> shareAtTheEnd(one) > 0).toList();
    if (all.size() < 2) {
      return;
    }
    double usual = Healthy.among(all, Controls::shareAtTheEnd).value();
    for (Measurement one : all) {
      if (shareAtTheEnd(one) < LEAST_AT_THE_END * usual) {
        requireNonNull(measured.get(one))
            .leaveOpen(
                "in the last seconds under load it ran for only %s of the time, against %s on a healthy host"
                    .formatted(percent(shareAtTheEnd(one)), percent(usual)));
      }
    }
  }

  private static double shareAtTheEnd(Measurement one) {
    return one.uptime() == null ? 0 : one.uptime().atTheEnd();
  }

  private Consequence drainIfBelow(double share, double others) {
    return Consequence.drainIf(share < (1 - tolerance / 2) * others);
  }

  private void add(Measurement one, Threshold threshold) {
    thresholds.computeIfAbsent(one, unused -> new ArrayList<>()).add(threshold);
  }
}
