package dev.nimsum.check.verdict;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.groupingBy;

import dev.nimsum.check.verdict.Observation.Measurement;
import dev.nimsum.check.verdict.Threshold.Consequence;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleBiFunction;
import java.util.function.ToDoubleFunction;

/**
 * Holds each rate against the other hosts, at three grades of likeness. The less alike they are,
 * the further it may fall below them.
 */
final class Likeness {
  /** What a relative must reach of a twin's bar: half of the rate, at the default tolerance. */
  private static final double RELATIVES_SHARE = 0.625;

  /** A part that is below this share of unlike ones is far below them. */
  private static final double STRANGERS_SHARE = 0.25;

  /** The rate that a healthy host shows to be within reach, and that host. */
  private record Reference(double rate, String host) {}

  private final TestSpec test;
  private final Component component;
  private final double tolerance;
  private final BiConsumer<Measurement, Threshold> thresholds;

  Likeness(TestSpec test, double tolerance, BiConsumer<Measurement, Threshold> thresholds) {
    this.test = test;
    this.tolerance = tolerance;
    this.thresholds = thresholds;
    component = test.component();
  }

  void setThresholds(List<Peer> all) {
    Predicate<Peer> isIdentified =
        peer -> component.isIdentified(peer.facts(), peer.subject().part());
    groups(all.stream().filter(isIdentified).toList(), this::twinKindOf)
        .forEach(this::holdAgainstTwins);
    if (component.hasRelatives()) {
      groups(all, peer -> List.of(peer.facts().cpuModel(), peer.subject().part()))
          .forEach(this::holdAgainstRelatives);
    }
    List<Peer> wholes =
        all.stream().filter(peer -> peer.subject().role() == Subject.Role.WHOLE).toList();
    // Links are compared in each direction apart.
    groups(wholes, peer -> component == Component.LINK ? peer.subject().part() : "")
        .forEach(this::holdAgainstStrangers);
    // A link that was timed against smaller machines can be no faster than theirs.
    List<Peer> hidden = all.stream().filter(isIdentified.negate()).toList();
    List<Peer> amongTheirOwn =
        hidden.stream().filter(peer -> peer.otherEnd().equals(peer.subject().hardware())).toList();
    groups(amongTheirOwn, Likeness::hiddenKindOf).forEach(this::holdAgainstHiddenParts);
    groups(hidden, peer -> List.of(hiddenKindOf(peer), peer.otherEnd()))
        .forEach(this::holdAgainstHiddenParts);
    if (component == Component.LINK) {
      holdALoneLink(wholes);
    }
  }

  private List<List<Peer>> groups(List<Peer> peers, Function<Peer, Object> key) {
    return peers.stream().collect(groupingBy(key)).values().stream()
        .filter(group -> group.size() >= component.fewestToCompare())
        .toList();
  }

  /** Eight cores with two threads each are no match for sixteen with one. */
  private Object twinKindOf(Peer peer) {
    return List.of(peer.subject().kind(), component.hasRelatives() ? peer.facts().cores() : 0);
  }

  private static Object hiddenKindOf(Peer peer) {
    return List.of(peer.facts().cpuModel(), peer.shownOfItsPart(), peer.subject().size());
  }

  private void holdAgainstTwins(List<Peer> twins) {
    String why = "has the same " + component.sharedByTwins;
    hold(references(twins, Peer::expectedFromTwin), why, this::tolerated, Consequence.DRAIN);
  }

  /** A host with twins is held against its relatives too, since its twins may share its fault. */
  private void holdAgainstRelatives(List<Peer> relatives) {
    String why = "has the same CPU model (allowing for size and load)";
    DoubleUnaryOperator least = rate -> tolerated(rate) * RELATIVES_SHARE;
    hold(references(relatives, this::expectedOfAnySize), why, least, Consequence.DRAIN);
  }

  /** Older and cheaper parts are much slower, so it takes a rate that no working part has. */
  private void holdAgainstStrangers(List<Peer> strangers) {
    String why = "may have other hardware";
    DoubleUnaryOperator least = rate -> Math.min(test.leastWorking(), rate * STRANGERS_SHARE);
    hold(references(strangers, this::expectedOfAnySize), why, least, Consequence.NO_PASS);
  }

  /** A slow one may just be a cheaper one, so it is not drained. */
  private void holdAgainstHiddenParts(List<Peer> relatives) {
    String why = "has the same CPU model (allowing for size)";
    hold(
        references(relatives, Peer::expectedOfHiddenPart),
        why,
        this::tolerated,
        Consequence.NO_PASS);
  }

  private double tolerated(double expected) {
    return expected * (1 - tolerance);
  }

  /** Two hosts have no other link to go by, and either may be what slows theirs. */
  private void holdALoneLink(List<Peer> ends) {
    long hosts = ends.stream().map(end -> end.measured().host()).distinct().count();
    if (hosts >= component.fewestToCompare()) {
      return;
    }
    double least = test.leastWorking();
    Threshold floor =
        Threshold.of("the least that any working link does", least, least, Consequence.NO_PASS);
    ends.stream()
        .map(Peer::measured)
        .filter(floor::isMissedBy)
        .forEach(end -> thresholds.accept(end, floor));
  }

  private double expectedOfAnySize(Peer peer, Peer other) {
    return peer.expectedFrom(other, component);
  }

  /**
   * Returns the rate that is expected of each in a group. Of ten at 30, 29, 28 and so on, the
   * second is the {@link Healthy} one: 29 is expected of the others, and the next best rate of
   * itself.
   */
  private static Map<Measurement, Reference> references(
      List<Peer> group, ToDoubleBiFunction<Peer, Peer> expectation) {
    Map<Measurement, Reference> references = new HashMap<>();
    for (List<Peer> sameSize : group.stream().collect(groupingBy(Peer::size)).values()) {
      ToDoubleFunction<Peer> expected = other -> expectation.applyAsDouble(sameSize.get(0), other);
      // Those of another size may give only a low bar, which must not hide those of the same.
      Healthy<Peer> usual =
          Collections.max(
              List.of(Healthy.among(sameSize, expected), Healthy.among(group, expected)),
              comparingDouble(Healthy::value));
      for (Peer peer : sameSize) {
        references.put(
            peer.measured(), new Reference(usual.value(), usual.setter().measured().host()));
      }
      if (sameSize.contains(usual.setter())) {
        references.put(usual.setter().measured(), referenceOfPaceMaker(usual, group, expected));
      }
    }
    return references;
  }

  /** The one that sets the bar is itself held against the next. */
  private static Reference referenceOfPaceMaker(
      Healthy<Peer> usual, List<Peer> group, ToDoubleFunction<Peer> expected) {
    Peer next =
        group.stream()
            .filter(peer -> !peer.equals(usual.setter()))
            .min(comparingDouble(peer -> Math.abs(usual.value() - expected.applyAsDouble(peer))))
            .orElseThrow();
    return new Reference(
        Math.min(usual.value(), expected.applyAsDouble(next)), next.measured().host());
  }

  /** {@code least} turns an expected rate into the lowest that passes. */
  private void hold(
      Map<Measurement, Reference> references,
      String why,
      DoubleUnaryOperator least,
      Consequence consequence) {
    references.forEach(
        (measured, expected) -> {
          String against = "the rate expected from %s, which %s".formatted(expected.host, why);
          double bar = least.applyAsDouble(expected.rate) * measured.leeway();
          thresholds.accept(measured, Threshold.of(against, expected.rate, bar, consequence));
        });
  }
}
