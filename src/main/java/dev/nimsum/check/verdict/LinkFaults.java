package dev.nimsum.check.verdict;

import dev.nimsum.check.verdict.Observation.Transfer;
import dev.nimsum.count.Mismatch;
import dev.nimsum.count.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/** Lays failed and altered transfers at the door of a host or of a link. */
final class LinkFaults {
  private final List<Transfer> bad;
  private final Map<String, LinkBlame.Score> unreachable;
  private final Map<String, LinkBlame.Score> wrong;

  LinkFaults(List<Transfer> links) {
    bad = links.stream().filter(link -> !link.isSound()).toList();
    unreachable = LinkBlame.among(links, link -> link.failure() != null);
    wrong =
        LinkBlame.among(
            links.stream().filter(link -> link.failure() == null).toList(),
            link -> link.wrong() != null);
  }

  void addProblem(HostCase host) {
    addProblem(
        host, unreachable, Problem.UNREACHABLE, "fetches failed", link -> link.failure() != null);
    addProblem(host, wrong, Problem.WRONG, "data arrived wrong", link -> link.wrong() != null);
  }

  private void addProblem(
      HostCase host,
      Map<String, LinkBlame.Score> blamed,
      Problem problem,
      String what,
      Predicate<Transfer> counts) {
    LinkBlame.Score score = blamed.get(host.name());
    if (score != null) {
      List<Transfer> own =
          bad.stream()
              .filter(counts)
              .filter(link -> link.from().equals(host.name()) || link.to().equals(host.name()))
              .toList();
      boolean sends = own.stream().anyMatch(link -> link.from().equals(host.name()));
      boolean receives = own.stream().anyMatch(link -> link.to().equals(host.name()));
      host.addProblem(
          own.get(0).test(),
          problem,
          "%s with %d of its %d peers, when it %s: %s"
              .formatted(
                  what,
                  score.bad(),
                  score.peers(),
                  sends && receives ? "sent or received" : sends ? "sent" : "received",
                  causeOf(own.get(0))),
          true);
    }
  }

  List<CheckResult.Link> badLinks() {
    return bad.stream()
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
