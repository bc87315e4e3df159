package dev.nimsum.check.workload;

import static dev.nimsum.base.Figures.metric;
import static dev.nimsum.base.Figures.plural;

import dev.nimsum.check.verdict.Counter;
import dev.nimsum.check.verdict.Observation;
import dev.nimsum.check.verdict.Subject;
import dev.nimsum.check.verdict.Traffic;
import dev.nimsum.spark.Block;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.math3.util.Precision;
import org.jspecify.annotations.Nullable;

/** Keeps what crossed each link, and makes each host's measurements of that. */
final class LinkLog {
  /** A link this many times slower than the best of both its ends is worth a word. */
  private static final double SLOW_LINK = 5;

  /** One direction between two hosts. */
  private static final class Link {
    boolean bad;
    double shuffleRate;
    double rate;
    double seconds;
    double segments;
    double retransmits;
  }

  private final Plan plan;
  private final Consumer<Observation> observer;
  private final Map<String, Map<String, Link>> bySender = new TreeMap<>();
  private final Map<String, Map<String, Link>> byReceiver = new TreeMap<>();

  /** The pairs between which a transfer failed. */
  private final Set<List<String>> dead = new HashSet<>();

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
      dead.addAll(
          List.of(
              List.of(transfer.from(), transfer.to()), List.of(transfer.to(), transfer.from())));
    }
    return link;
  }

  void addShuffled(
      Observation.Transfer transfer, ShuffleRounds.Receipt receipt, double secondsSoFar) {
    Link link = add(transfer);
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

  boolean isDead(List<String> pair) {
    return dead.contains(pair);
  }

  boolean wasTimed(String from, String to) {
    return timed(bySender, from).containsKey(to);
  }

  /** Reports the hosts that the shuffle reached. {@code gap} is for those with no timed link. */
  void reportCoverage(@Nullable String gap) {
    bySender
        .keySet()
        .forEach(
            host -> {
              double seconds =
                  Stream.of(bySender, byReceiver)
                      .flatMap(links -> timed(links, host).values().stream())
                      .mapToDouble(link -> link.seconds)
                      .sum();
              observer.accept(
                  Observation.Coverage.of(
                      NetworkWorkload.NAME, host, seconds, List.of(), seconds > 0 ? null : gap));
            });
  }

  /**
   * A slow link may be the other end's fault, so in each direction a host is as good as its best.
   */
  void reportRates(String host, String hardware, boolean repeat) {
    reportRate(
        host, hardware, repeat, "sending", timed(bySender, host), Counter.LOST_SENDING_PERCENT);
    reportRate(
        host,
        hardware,
        repeat,
        "receiving",
        timed(byReceiver, host),
        Counter.LOST_RECEIVING_PERCENT);
  }

  private void reportRate(
      String host,
      String hardware,
      boolean repeat,
      String direction,
      Map<String, Link> links,
      Counter loss) {
    if (!links.isEmpty()) {
      observer.accept(
          new Observation.Measurement(
              NetworkWorkload.NAME,
              host,
              new Subject(direction, hardware, direction, 1, Subject.Role.WHOLE),
              "when %s, on the best of its %s"
                  .formatted(direction, plural(links.size(), "timed link")),
              Math.rint(best(links)),
              LinkTimer.SECONDS,
              1,
              repeat,
              null));
    }
    double[] losses =
        links.values().stream()
            .filter(link -> link.segments > 0)
            .mapToDouble(link -> 100 * link.retransmits / link.segments)
            .sorted()
            .toArray();
    if (losses.length > 1) {
      observer.accept(
          new Observation.Counters(host, Map.of(loss.key(), Precision.round(losses[0], 3))));
    }
  }

  void reportSlowLinks() {
    bySender
        .keySet()
        .forEach(
            host ->
                timed(bySender, host)
                    .forEach(
                        (peer, link) -> {
                          if (SLOW_LINK * link.rate
                              < Math.min(
                                  best(timed(bySender, host)), best(timed(byReceiver, peer)))) {
                            observer.accept(
                                new Observation.Note(
                                    host + " to " + peer + " at " + metric(link.rate, "B/s"),
                                    "slow link between hosts whose other links are fast"));
                          }
                        }));
  }

  private static Map<String, Link> timed(Map<String, Map<String, Link>> links, String host) {
    Map<String, Link> own = new TreeMap<>(links.getOrDefault(host, Map.of()));
    own.values().removeIf(link -> link.rate == 0);
    return own;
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
        (host, links) ->
            senders.add(
                new Traffic.Sender(
                    host,
                    links.keySet().stream()
                        .map(peer -> Collections.binarySearch(names, peer))
                        .toList(),
                    links.values().stream()
                        .map(
                            link ->
                                link.bad
                                    ? 0
                                    : Math.max(
                                        1,
                                        Math.round(link.rate > 0 ? link.rate : link.shuffleRate)))
                        .toList())));
    return new Traffic(
        plan.shuffleBytes(),
        hosts * (hosts - 1L),
        hosts > 1 ? senders.stream().mapToLong(one -> one.to().size()).sum() : 0,
        records,
        shuffledBytes,
        shuffleSeconds,
        senders);
  }
}
