package dev.nimsum.check.verdict;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Tells bad hosts from bad links, as a person would. */
final class LinkBlame {
  /** A host that has a bad link with {@code bad} of its {@code peers}. */
  record Score(int bad, int peers) {
    double share() {
      return (double) bad / peers;
    }
  }

  private LinkBlame() {}

  /**
   * Returns the hosts that fail with most of their peers, and with more than one. The worst are
   * blamed first, and their links then count against nobody else.
   */
  static Map<String, Score> among(
      Collection<Observation.Transfer> links, Predicate<Observation.Transfer> isBad) {
    Map<String, Map<String, Boolean>> badByPeer = new HashMap<>();
    for (Observation.Transfer link : links) {
      String from = link.from();
      String to = link.to();
      badByPeer
          .computeIfAbsent(from, host -> new HashMap<>())
          .merge(to, isBad.test(link), Boolean::logicalOr);
      badByPeer
          .computeIfAbsent(to, host -> new HashMap<>())
          .merge(from, isBad.test(link), Boolean::logicalOr);
    }
    Map<String, Score> blamed = new TreeMap<>();
    while (true) {
      Map<String, Score> suspects = new HashMap<>();
      badByPeer.forEach(
          (host, peers) -> {
            Score score = scoreOf(peers, blamed.keySet());
            // A host that is its own peer is alone, and has nobody to share the blame with.
            if (!blamed.containsKey(host)
                && (score.bad > 1 || peers.containsKey(host))
                && score.share() > 0.5) {
              suspects.put(host, score);
            }
          });
      double worst = suspects.values().stream().mapToDouble(Score::share).max().orElse(0);
      suspects.values().removeIf(score -> score.share() < worst);
      if (suspects.isEmpty()) {
        return blamed;
      }
      suspects
          .keySet()
          .forEach(
              host -> blamed.put(host, scoreOf(badByPeer.getOrDefault(host, Map.of()), Set.of())));
    }
  }

  private static Score scoreOf(Map<String, Boolean> badByPeer, Set<String> leftOut) {
    List<Boolean> counted =
        badByPeer.entrySet().stream()
            .filter(peer -> !leftOut.contains(peer.getKey()))
            .map(Map.Entry::getValue)
            .toList();
    return new Score(Collections.frequency(counted, true), counted.size());
  }
}
