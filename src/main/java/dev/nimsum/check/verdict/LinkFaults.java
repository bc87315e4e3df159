package dev.nimsum.check.verdict;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.nimsum.check.verdict.Observation.Transfer;
import dev.nimsum.count.Mismatch;
import dev.nimsum.count.Problem;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;

/** Lays failed and altered transfers at the door of a host or of a link, as a person would. */
final class LinkFaults {
  private final List<Transfer> bad;
  private final Map<String, String> unreachable;
  private final Map<String, String> wrong;

  LinkFaults(Collection<Transfer> links) {
    bad =
        links.stream()
            .filter(link -> !link.sound())
            .sorted(comparing(Transfer::from).thenComparing(Transfer::to))
            .toList();
    unreachable = blame(links, "fetches failed", link -> link.failure() != null);
    wrong =
        blame(
            links.stream().filter(link -> link.failure() == null).toList(),
            "data arrived wrong",
            link -> link.wrong() != null);
  }

  /**
   * Returns the hosts that fail with most of their peers, and with more than one, each with a
   * cause. The worst are blamed first, and their links then count against nobody else.
   */
  private Map<String, String> blame(
      Collection<Transfer> links, String what, Predicate<Transfer> isBad) {
    Map<String, Map<String, Boolean>> badByPeer = new HashMap<>();
    for (Transfer link : bad.isEmpty() ? List.<Transfer>of() : links) {
      badByPeer
          .computeIfAbsent(link.from(), host -> new HashMap<>())
          .merge(link.to(), isBad.test(link), Boolean::logicalOr);
      badByPeer
          .computeIfAbsent(link.to(), host -> new HashMap<>())
          .merge(link.from(), isBad.test(link), Boolean::logicalOr);
    }
    Map<String, String> blamed = new HashMap<>();
    while (true) {
      TreeMap<Double, List<String>> byShare = new TreeMap<>();
      badByPeer.forEach(
          (host, peers) -> {
            List<Boolean> counted =
                peers.entrySet().stream()
                    .filter(peer -> !blamed.containsKey(peer.getKey()))
                    .map(Map.Entry::getValue)
                    .toList();
            int failed = Collections.frequency(counted, true);
            // A host that is its own peer is alone, and has nobody to share the blame with.
            if (!blamed.containsKey(host)
                && (failed > 1 || peers.containsKey(host))
                && 2 * failed > counted.size()) {
              byShare
                  .computeIfAbsent((double) failed / counted.size(), share -> new ArrayList<>())
                  .add(host);
            }
          });
      if (byShare.isEmpty()) {
        return blamed;
      }
      for (String host : byShare.lastEntry().getValue()) {
        Collection<Boolean> peers = requireNonNull(badByPeer.get(host)).values();
        List<Transfer> own =
            bad.stream()
                .filter(isBad)
                .filter(link -> link.from().equals(host) || link.to().equals(host))
                .toList();
        boolean sends = own.stream().anyMatch(link -> link.from().equals(host));
        boolean receives = own.stream().anyMatch(link -> link.to().equals(host));
        blamed.put(
            host,
            "%s with %d of its %d peers, when it %s: %s"
                .formatted(
                    what,
                    Collections.frequency(peers, true),
                    peers.size(),
                    sends && receives ? "sent or received" : sends ? "sent" : "received",
                    causeOf(own.get(0))));
      }
    }
  }

  void addProblems(HostCase host) {
    Optional.ofNullable(unreachable.get(host.name()))
        .ifPresent(cause -> host.addProblem(bad.get(0).test(), Problem.UNREACHABLE, cause, true));
    Optional.ofNullable(wrong.get(host.name()))
        .ifPresent(cause -> host.addProblem(bad.get(0).test(), Problem.WRONG, cause, true));
  }

  /** Returns the bad links, but for those that are only the controls' trouble. */
  List<CheckResult.Link> badLinks(Set<String> controls) {
    Predicate<String> isBadControl =
        host ->
            controls.contains(host) && (unreachable.containsKey(host) || wrong.containsKey(host));
    return bad.stream()
        .filter(
            link ->
                !(controls.contains(link.from()) && controls.contains(link.to()))
                    && !isBadControl.test(link.from())
                    && !isBadControl.test(link.to()))
        .map(link -> new CheckResult.Link(link.from(), link.to(), causeOf(link)))
        .toList();
  }

  private static String causeOf(Transfer link) {
    return "%s (%s)"
        .formatted(
            link.wrong() == null ? link.failure() : link.wrong().describe(),
            HostEvidence.moment(link.at()));
  }

  /** Returns the wrong data, each on its sender unless its receiver is to blame. */
  List<Mismatch> mismatches(Function<String, String> executorOf) {
    List<Mismatch> all = new ArrayList<>();
    for (Transfer link : bad) {
      String end =
          wrong.containsKey(link.to()) && !wrong.containsKey(link.from()) ? link.to() : link.from();
      if (link.wrong() != null) {
        all.add(link.wrong().on(end, executorOf.apply(end), List.of()));
      }
    }
    return all;
  }
}
