package dev.nimsum.check.verdict;

import static java.util.Comparator.comparing;

import dev.nimsum.check.verdict.Observation.Transfer;
import dev.nimsum.count.Mismatch;
import dev.nimsum.count.Problem;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.commons.collections4.SetUtils;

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
    List<Transfer> arrived = links.stream().filter(link -> link.failure() == null).toList();
    wrong = blame(arrived, "data arrived wrong", link -> link.wrong() != null);
  }

  /**
   * Returns the hosts that fail with most of their peers, and with more than one, each with a
   * cause. The worst are blamed first, and their links then count against nobody else.
   */
  private Map<String, String> blame(
      Collection<Transfer> links, String what, Predicate<Transfer> isBad) {
    Map<String, String> blamed = new HashMap<>();
    Collection<Peers> hosts = bad.isEmpty() ? List.of() : peersOfEachHost(links, isBad);
    for (List<Peers> worst = worstOf(hosts, blamed.keySet());
        !worst.isEmpty();
        worst = worstOf(hosts, blamed.keySet())) {
      for (Peers peers : worst) {
        blamed.put(peers.host, what + " " + describe(peers, isBad));
      }
    }
    return blamed;
  }

  /** The hosts that one host exchanged data with, and those of them with which that went badly. */
  private record Peers(String host, Set<String> all, Set<String> bad) {
    /** Returns the share of its peers that went badly, or 0 if that is too little for blame. */
    double badShareWithout(Set<String> blamed) {
      int failed = SetUtils.difference(bad, blamed).size();
      int counted = SetUtils.difference(all, blamed).size();
      // A host that is its own peer is alone, and has nobody to share the blame with.
      boolean enough = (failed > 1 || all.contains(host)) && 2 * failed > counted;
      return enough && !blamed.contains(host) ? (double) failed / counted : 0;
    }
  }

  private static Collection<Peers> peersOfEachHost(
      Collection<Transfer> links, Predicate<Transfer> isBad) {
    Map<String, Peers> byHost = new HashMap<>();
    for (Transfer link : links) {
      for (String end : List.of(link.from(), link.to())) {
        String otherEnd = end.equals(link.from()) ? link.to() : link.from();
        Peers peers =
            byHost.computeIfAbsent(end, host -> new Peers(host, new HashSet<>(), new HashSet<>()));
        peers.all.add(otherEnd);
        if (isBad.test(link)) {
          peers.bad.add(otherEnd);
        }
      }
    }
    return byHost.values();
  }

  private static List<Peers> worstOf(Collection<Peers> hosts, Set<String> blamed) {
    double worst =
        hosts.stream().mapToDouble(peers -> peers.badShareWithout(blamed)).max().orElse(0);
    return hosts.stream()
        .filter(peers -> worst > 0 && peers.badShareWithout(blamed) == worst)
        .toList();
  }

  private String describe(Peers peers, Predicate<Transfer> isBad) {
    List<Transfer> own =
        bad.stream()
            .filter(isBad)
            .filter(link -> link.from().equals(peers.host) || link.to().equals(peers.host))
            .toList();
    StringJoiner when = new StringJoiner(" or ");
    if (own.stream().anyMatch(link -> link.from().equals(peers.host))) {
      when.add("sent");
    }
    if (own.stream().anyMatch(link -> link.to().equals(peers.host))) {
      when.add("received");
    }
    return "with %d of its %d peers, when it %s: %s"
        .formatted(peers.bad.size(), peers.all.size(), when, causeOf(own.get(0)));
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
        .filter(link -> !(controls.contains(link.from()) && controls.contains(link.to())))
        .filter(link -> !isBadControl.test(link.from()) && !isBadControl.test(link.to()))
        .map(link -> new CheckResult.Link(link.from(), link.to(), causeOf(link)))
        .toList();
  }

  private static String causeOf(Transfer link) {
    String cause = link.wrong() == null ? link.failure() : link.wrong().describe();
    return HostEvidence.withMoment(cause, link.at());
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
