package dev.nimsum.check.workload;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import dev.nimsum.check.verdict.Counter;
import dev.nimsum.check.verdict.Facts;
import dev.nimsum.check.verdict.Observation;
import dev.nimsum.check.verdict.TestSpec;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.spark.UnfinishedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Proves the links with Spark's shuffle, and then times them with its transport alone. */
record NetworkWorkload() implements Workload {
  static final String NAME = "network";

  /** Two hosts have one link, and either may be what slows it. */
  private static final int FEWEST_ALIKE = 3;

  @Override
  public TestSpec spec() {
    return new TestSpec(
        NAME,
        "bytes",
        0.5,
        FEWEST_ALIKE,
        List.of(
            Counter.LOST_SENDING_PERCENT,
            Counter.LOST_RECEIVING_PERCENT,
            Counter.CARD_ERRORS,
            Counter.CARD_DROPS,
            Counter.CARRIER_CHANGES));
  }

  @Override
  public List<String> drills() {
    return List.of(ShuffleRounds.DRILL);
  }

  @Override
  public Stream<String> hardwareOf(Facts facts) {
    return Stream.of(facts.cardKind());
  }

  @Override
  public void warmUp(Plan plan, Runnable heartbeat) {
    LinkTimer.warmUp(heartbeat);
  }

  @Override
  public void run(Session session) throws UnfinishedException, InterruptedException {
    SparkSettings settings = session.cluster.settings();
    int hosts = session.crew.onePerHost().size();
    if (!settings.shufflesBetweenHosts()) {
      session.observe(
          new Observation.Note(
              null,
              "the shuffle went through another shuffle manager, and so tested no link between hosts; only the bulk transfers did"));
    }
    if (hosts > 1 && settings.retriesFetches()) {
      session.observe(
          new Observation.Note(
              null,
              "spark.shuffle.io.maxRetries is not 0, so a fetch that succeeded on a retry shows only as slowness"));
    }
    session.links.begin(hosts);
    new ShuffleRounds(session).run();
    String untimed = hosts > 1 ? "none of its links could be timed" : null;
    session.links.reportCoverage(untimed);

    Map<String, List<String>> rings = rings(session);
    report(
        session,
        rings,
        LinkTimer.run(
            session, Pairs.together(rings.values().stream().map(Pairs::matchings).toList())),
        false);
    session.links.reportCoverage(untimed);
    session.links.reportSlowLinks();
  }

  @Override
  public void repeat(Session session, List<Observation.Measurement> suspects)
      throws UnfinishedException, InterruptedException {
    Set<String> suspected = suspects.stream().map(Observation.Measurement::host).collect(toSet());
    Map<String, List<String>> rings = rings(session);
    Set<String> timed =
        LinkTimer.run(
            session,
            Pairs.together(
                rings.values().stream()
                    .map(ring -> Pairs.withControls(ring, suspected, session.links::wasTimed))
                    .toList()));
    report(session, rings, timed, true);
  }

  /**
   * Groups the hosts by card, neighbours together. Those that are too few join the largest group.
   */
  private static Map<String, List<String>> rings(Session session) {
    Map<String, List<String>> rings =
        session.crew.onePerHost().values().stream()
            .collect(
                groupingBy(
                    member -> member.introduction.facts().cardKind(),
                    TreeMap::new,
                    mapping(member -> member.host, toCollection(ArrayList::new))));
    rings.values().stream()
        .max(comparingInt(List::size))
        .ifPresent(
            largest -> {
              List<String> few =
                  rings.keySet().stream()
                      .filter(
                          card ->
                              !largest.equals(rings.get(card))
                                  && requireNonNull(rings.get(card)).size() < FEWEST_ALIKE)
                      .toList();
              few.forEach(card -> largest.addAll(requireNonNull(rings.remove(card))));
            });
    rings.values().forEach(ring -> ring.sort(Pairs.NATURAL_ORDER));
    return rings;
  }

  private static void report(
      Session session, Map<String, List<String>> rings, Set<String> hosts, boolean repeat) {
    Map<String, Crew.Member> members = session.crew.onePerHost();
    rings.forEach(
        (ringCard, ring) ->
            ring.stream()
                .filter(hosts::contains)
                .map(members::get)
                .filter(Objects::nonNull)
                .forEach(
                    member -> {
                      String card = member.introduction.facts().cardKind();
                      session.links.reportRates(
                          member.host,
                          card.equals(ringCard) ? card : card + ", against " + ringCard,
                          repeat);
                    }));
  }
}
