package dev.nimsum.check.verdict;

import dev.nimsum.check.verdict.Observation.Transfer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What has been seen of the links. */
final class LinkEvidence {
  /**
   * One direction between two hosts.
   *
   * @param worst its first bad transfer, or else any
   * @param rate that of its best timed transfer, or 0
   */
  record Link(Transfer worst, double rate, double shuffleRate, boolean repeated) {
    Link and(Link later) {
      return new Link(
          worst.wrong() == null && (worst.isSound() || later.worst.wrong() != null)
              ? later.worst
              : worst,
          Math.max(rate, later.rate),
          Math.max(shuffleRate, later.shuffleRate),
          repeated || later.repeated);
    }
  }

  private final Map<String, Map<String, Link>> bySender = new TreeMap<>();
  private final Map<String, Double> secondsByHost = new HashMap<>();
  private long records;
  private long shuffledBytes;
  private double shuffledUntil;

  void add(Transfer transfer) {
    double rate =
        transfer.isSound() && transfer.seconds() > 0 ? transfer.bytes() / transfer.seconds() : 0;
    boolean timed = transfer.records() == 0;
    bySender.computeIfAbsent(transfer.to(), host -> new TreeMap<>());
    bySender
        .computeIfAbsent(transfer.from(), host -> new TreeMap<>())
        .merge(
            transfer.to(),
            new Link(transfer, timed ? rate : 0, timed ? 0 : rate, transfer.repeat()),
            Link::and);
    Stream.of(transfer.from(), transfer.to())
        .distinct()
        .forEach(host -> secondsByHost.merge(host, timed ? transfer.seconds() : 0, Double::sum));
    records += transfer.records();
    shuffledBytes += timed ? 0 : transfer.bytes();
    shuffledUntil = timed ? shuffledUntil : transfer.at();
  }

  /** Returns one transfer for each link: a bad one, if it had any. */
  List<Transfer> transfers() {
    return bySender.values().stream()
        .flatMap(links -> links.values().stream())
        .map(Link::worst)
        .toList();
  }

  boolean tookPart(String host) {
    return secondsByHost.containsKey(host);
  }

  double secondsOf(String host) {
    return secondsByHost.getOrDefault(host, 0.0);
  }

  /** Returns the rate with each peer that has one both ways, in the slower direction. */
  Map<String, Double> ratesOf(String host) {
    Map<String, Double> rates = new TreeMap<>();
    bySender
        .getOrDefault(host, Map.of())
        .forEach(
            (peer, out) -> {
              Link back = bySender.getOrDefault(peer, Map.of()).get(host);
              if (back != null && Math.min(out.rate, back.rate) > 0) {
                rates.put(peer, Math.min(out.rate, back.rate));
              }
            });
    return rates;
  }

  boolean wasRepeated(String host) {
    return bySender.getOrDefault(host, Map.of()).values().stream().anyMatch(Link::repeated);
  }

  Traffic traffic(long bytesPerHost, long hosts, double began) {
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
                                link.worst.isSound()
                                    ? Math.max(
                                        1, Math.round(link.rate > 0 ? link.rate : link.shuffleRate))
                                    : 0)
                        .toList())));
    return new Traffic(
        bytesPerHost,
        hosts * (hosts - 1),
        transfers().stream().filter(link -> !link.from().equals(link.to())).count(),
        records,
        shuffledBytes,
        Math.max(0, shuffledUntil - began),
        senders);
  }
}
