package dev.nimsum.check.workload;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.nimsum.check.verdict.Component;
import dev.nimsum.check.verdict.Counter;
import dev.nimsum.check.verdict.Facts;
import dev.nimsum.check.verdict.Observation;
import dev.nimsum.check.verdict.Subject;
import dev.nimsum.check.verdict.TestSpec;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.spark.UnfinishedException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Proves the links with Spark's shuffle, and then times them with its transport alone. */
record NetworkWorkload() implements Workload {
  static final String NAME = "network";

  private static final List<Counter> COUNTERS =
      List.of(
          Counter.LOST_SENDING_PERCENT,
          Counter.LOST_RECEIVING_PERCENT,
          Counter.CARD_ERRORS,
          Counter.CARD_DROPS,
          Counter.CARRIER_CHANGES);

  @Override
  public TestSpec spec() {
    return new TestSpec(NAME, "bytes", Component.LINK, 0.5, 50e6, COUNTERS);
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
    int hosts = session.pool.onePerHost().size();
    noteSettingsThatHideFaults(session, hosts);
    session.links.begin(hosts);
    new ShuffleRounds(session).run();
    // Reported now, in case time runs out while the links are timed.
    String untimed = hosts > 1 ? "none of its links could be timed" : null;
    session.links.reportCoverage(untimed);

    Map<String, List<String>> rings = rings(session);
    Set<String> timed = LinkTimer.run(session, Pairs.together(rings.values(), Pairs::matchings));
    report(session, rings, timed, false);
    session.links.reportCoverage(untimed);
    session.links.reportSlowLinks();
  }

  private static void noteSettingsThatHideFaults(Session session, int hosts) {
    SparkSettings settings = session.cluster.settings();
    if (!shufflesBetweenHosts(settings)) {
      session.note(
          null,
          "the shuffle went through another shuffle manager, and so tested no link between hosts; only the bulk transfers did");
    }
    if (hosts > 1 && settings.number("spark.shuffle.io.maxRetries", 3) > 0) {
      session.note(
          null,
          "spark.shuffle.io.maxRetries is not 0, so a fetch that succeeded on a retry shows only as slowness");
    }
  }

  @Override
  public void repeat(Session session, List<Observation.Measurement> suspects)
      throws UnfinishedException, InterruptedException {
    Set<String> suspected = suspects.stream().map(Observation.Measurement::host).collect(toSet());
    Map<String, List<String>> rings = rings(session);
    List<List<Pair>> turns =
        Pairs.together(
            rings.values(), ring -> Pairs.withControls(ring, suspected, session.links::wasTimed));
    report(session, rings, LinkTimer.run(session, turns), true);
  }

  /** Groups the hosts by card, neighbours together. A group that is too small joins the largest. */
  private static Map<String, List<String>> rings(Session session) {
    Map<String, List<String>> rings = new TreeMap<>();
    for (ExecutorPool.Member member : session.pool.onePerHost().values()) {
      rings.computeIfAbsent(member.facts().cardKind(), card -> new ArrayList<>()).add(member.host);
    }
    List<String> largest =
        rings.values().stream().max(comparingInt(List::size)).orElseGet(ArrayList::new);
    for (Iterator<List<String>> all = rings.values().iterator(); all.hasNext(); ) {
      List<String> ring = all.next();
      if (ring.size() < Component.LINK.fewestToCompare() && !ring.equals(largest)) {
        largest.addAll(ring);
        all.remove();
      }
    }
    rings.values().forEach(ring -> ring.sort(Pairs.NATURAL_ORDER));
    return rings;
  }

  private static void report(
      Session session, Map<String, List<String>> rings, Set<String> hosts, boolean repeat) {
    Map<String, ExecutorPool.Member> members = session.pool.onePerHost();
    for (Map.Entry<String, List<String>> ring : rings.entrySet()) {
      for (String host : ring.getValue()) {
        ExecutorPool.Member member = members.get(host);
        if (member != null && hosts.contains(host)) {
          String card = member.facts().cardKind();
          String hardware =
              card.equals(ring.getKey()) ? card : card + Subject.AGAINST + ring.getKey();
          session.links.reportRates(host, hardware, repeat);
        }
      }
    }
  }

  /** Tells whether shuffled data goes from executor to executor, and not through a service. */
  private static boolean shufflesBetweenHosts(SparkSettings settings) {
    return requireNonNullElse(settings.get("spark.shuffle.manager"), "sort")
        .matches("(?i:(tungsten-)?sort)|.*\\.SortShuffleManager");
  }
}
