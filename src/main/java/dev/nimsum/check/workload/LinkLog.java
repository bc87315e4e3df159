package dev.nimsum.check.workload;

import static dev.nimsum.base.Figures.lowerCase;
import static dev.nimsum.base.Figures.metric;
import static dev.nimsum.base.Figures.plural;
import static dev.nimsum.check.workload.NetworkWorkload.NAME;

import dev.nimsum.check.cluster.Block;
import dev.nimsum.check.verdict.Counter;
import dev.nimsum.check.verdict.Observation;
import dev.nimsum.check.verdict.Observation.Measurement;
import dev.nimsum.check.verdict.Subject;
import dev.nimsum.check.verdict.Traffic;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.commons.math3.util.Precision;
import org.jspecify.annotations.Nullable;

/** Keeps what crossed each link, and makes each host's measurements of that. */
final class LinkLog {
  /** A link this many times slower than the best of both its ends is worth a word. */
  private static final double SLOW_LINK = 5;

  /** One direction between two hosts. */
  private static final class Link {
    boolean bad;
    boolean shuffled;
    double shuffleRate;
    double rate;
    double seconds;
    double segments;
    double retransmits;

    /** Returns the timed rate, or else the shuffle's, or 0 if the link is bad. */
    long shownRate() {
      return bad ? 0 : Math.max(1, Math.round(rate > 0 ? rate : shuffleRate));
    }
  }

  /** Which way the data went, as one host sees it. */
  private enum Direction {
    SENDING(Counter.LOST_SENDING_PERCENT),
    RECEIVING(Counter.LOST_RECEIVING_PERCENT);

    final Counter loss;

    Direction(Counter loss) {
      this.loss = loss;
    }
  }

  private final Plan plan;
  private final Consumer<Observation> observer;
  private final Map<String, Map<String, Link>> bySender = new TreeMap<>();
  private final Map<String, Map<String, Link>> byReceiver = new TreeMap<>();

  /** The pairs between which a transfer failed. */
  private final Set<Pair> dead = new HashSet<>();

  private int hosts;
  private long records;
  private long shuffledBytes;
  private double shuffleSeconds;

  LinkLog(Plan plan, Consumer<Observation> observer) {
    this.plan = plan;
    this.observer = observer;
  }

  void begin(int hostCount) {
    hosts = hostCount;
  }

  private Link add(Observation.Transfer transfer) {
    observer.accept(transfer);
    bySender.computeIfAbsent(transfer.to(), host -> new TreeMap<>());
    Link link =
        bySender
            .computeIfAbsent(transfer.from(), host -> new TreeMap<>())
            .computeIfAbsent(transfer.to(), host -> new Link());
    byReceiver.computeIfAbsent(transfer.to(), host -> new TreeMap<>()).put(transfer.from(), link);
    link.bad |= !transfer.sound();
    if (transfer.failure() != null) {
      dead.add(new Pair(transfer.from(), transfer.to()));
    }
    return link;
  }

  void addShuffled(
      Observation.Transfer transfer, ShuffleRounds.Receipt receipt, double secondsSoFar) {
    Link link = add(transfer);
    link.shuffled = true;
    link.shuffleRate =
        Math.max(link.shuffleRate, receipt.bytes() / Math.max(1e-9, receipt.seconds()));
    records += receipt.records();
    shuffledBytes += receipt.bytes();
    shuffleSeconds = secondsSoFar;
  }

  /** {@code counted} is how the sender's counters grew meanwhile. */
  void addTimed(Observation.Transfer transfer, Block.Fetched fetched, Map<String, Double> counted) {
    Link link = add(transfer);
    link.rate =
        transfer.sound() ? Math.max(link.rate, fetched.bytes() / fetched.seconds()) : link.rate;
    link.seconds += fetched.seconds();
    link.segments += counted.getOrDefault(Counter.SEGMENTS.key(), 0.0);
    link.retransmits += counted.getOrDefault(Counter.RETRANSMITS.key(), 0.0);
  }

  boolean isDead(Pair pair) {
    return dead.contains(pair) || dead.contains(pair.reversed());
  }

  boolean wasTimed(Pair pair) {
    return timed(pair.from(), Direction.SENDING).containsKey(pair.to());
  }

  /** Reports the hosts that the shuffle reached. {@code gap} is for those with no timed link. */
  void reportCoverage(@Nullable String gap) {
    for (String host : bySender.keySet()) {
      double seconds = 0;
      for (Direction direction : Direction.values()) {
        seconds += timed(host, direction).values().stream().mapToDouble(link -> link.seconds).sum();
      }
      String untimed = seconds > 0 ? null : gap;
      String oneWay = "the shuffle did not both send data from it and fetch data to it";
      String why = hasShuffled(bySender, host) && hasShuffled(byReceiver, host) ? untimed : oneWay;
      observer.accept(Observation.Coverage.of(NAME, host, seconds, List.of(), why));
    }
  }

  private static boolean hasShuffled(Map<String, Map<String, Link>> links, String host) {
    return links.getOrDefault(host, Map.of()).values().stream().anyMatch(link -> link.shuffled);
  }

  /** A slow link may be the other end's fault, so each way a host is as good as its best link. */
  void reportRates(String host, String hardware, boolean repeat) {
    for (Direction direction : Direction.values()) {
      Map<String, Link> links = timed(host, direction);
      if (!links.isEmpty()) {
        String way = lowerCase(direction);
        Subject subject = new Subject(way, hardware, way, 1, Subject.Role.WHOLE);
        String where = "when " + way + ", on the best of its " + plural(links.size(), "timed link");
        double rate = Math.rint(best(links));
        observer.accept(
            new Measurement(NAME, host, subject, where, rate, LinkTimer.SECONDS, 1, repeat, null));
      }
      reportLoss(host, direction, links.values());
    }
  }

  /** It takes two links to tell a host's own loss from its peer's. */
  private void reportLoss(String host, Direction direction, Collection<Link> links) {
    DoubleSummaryStatistics percents =
        links.stream()
            .filter(link -> link.segments > 0)
            .mapToDouble(link -> 100 * link.retransmits / link.segments)
            .summaryStatistics();
    if (percents.getCount() > 1) {
      observer.accept(
          new Observation.Counters(
              host, Map.of(direction.loss.key(), Precision.round(percents.getMin(), 3))));
    }
  }

  void reportSlowLinks() {
    for (String host : bySender.keySet()) {
      Map<String, Link> sent = timed(host, Direction.SENDING);
      for (Map.Entry<String, Link> link : sent.entrySet()) {
        double rate = link.getValue().rate;
        double bestOfPeer = best(timed(link.getKey(), Direction.RECEIVING));
        if (SLOW_LINK * rate < Math.min(best(sent), bestOfPeer)) {
          String which = host + " to " + link.getKey() + " at " + metric(rate, "B/s");
          observer.accept(
              new Observation.Note(which, "slow link between hosts whose other links are fast"));
        }
      }
    }
  }

  /** Returns a host's timed links, by the peer at their other end. */
  private Map<String, Link> timed(String host, Direction direction) {
    Map<String, Map<String, Link>> all = direction == Direction.SENDING ? bySender : byReceiver;
    Map<String, Link> links = new TreeMap<>(all.getOrDefault(host, Map.of()));
    links.values().removeIf(link -> link.rate == 0);
    return links;
  }

  private static double best(Map<String, Link> links) {
    return links.values().stream().mapToDouble(link -> link.rate).max().orElse(0);
  }

  @Nullable Traffic traffic() {
    if (plan.tests().stream().noneMatch(NetworkWorkload.class::isInstance)) {
      return null;
    }
    List<String> names = List.copyOf(bySender.keySet());
    List<Traffic.Sender> senders = new ArrayList<>();
    bySender.forEach(
        (host, links) -> {
          List<Integer> receivers =
              links.keySet().stream().map(peer -> Collections.binarySearch(names, peer)).toList();
          List<Long> rates = links.values().stream().map(Link::shownRate).toList();
          senders.add(new Traffic.Sender(host, receivers, rates));
        });
    long pairs = hosts * (hosts - 1L);
    long covered = hosts > 1 ? senders.stream().mapToLong(one -> one.to().size()).sum() : 0;
    return new Traffic(
        plan.shuffleBytes(), pairs, covered, records, shuffledBytes, shuffleSeconds, senders);
  }
}
