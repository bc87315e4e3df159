package dev.nimsum.check.workload;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Picks the hosts that work beside those that are to be judged. */
final class ControlChoice {
  /** Among so many and the host itself, a single healthy one is enough to set the bar. */
  private static final int TWINS = 5;

  /** They show it if the twins share a fault. */
  private static final int RELATIVES = 2;

  private static final int FEWEST = 3;

  /** The hardware that one test works on. */
  private record Kind(String test, String hardware) {}

  private record Candidate(Set<Kind> kinds, String cpuModel, int slots) {}

  private final Map<String, Candidate> hosts =
      new TreeMap<>(Pairs.NATURAL_ORDER.thenComparing(Comparator.naturalOrder()));

  ControlChoice(Plan plan, Collection<ExecutorPool.Member> members) {
    for (ExecutorPool.Member member : members) {
      Set<Kind> kinds = new LinkedHashSet<>();
      for (Workload test : plan.tests()) {
        test.hardwareOf(member.facts())
            .forEach(hardware -> kinds.add(new Kind(test.name(), hardware)));
      }
      Candidate executor = new Candidate(kinds, member.facts().cpuModel(), member.executor.slots());
      hosts.merge(
          member.host,
          executor,
          (one, more) -> new Candidate(one.kinds, one.cpuModel, one.slots + more.slots));
    }
  }

  Set<String> forHosts(Predicate<String> named) {
    Set<String> controls = new TreeSet<>();
    List<String> others = hosts.keySet().stream().filter(named.negate()).toList();
    for (String name : hosts.keySet().stream().filter(named).toList()) {
      Candidate host = candidate(name);
      for (Kind kind : host.kinds) {
        List<String> twins = those(others, other -> other.kinds.contains(kind));
        fill(controls, those(twins, other -> other.slots == host.slots), TWINS);
        fill(controls, twins, TWINS);
      }
      List<String> related = those(others, other -> other.cpuModel.equals(host.cpuModel));
      fill(controls, those(related, other -> !other.kinds.equals(host.kinds)), RELATIVES);
    }
    fill(controls, others, FEWEST);
    return controls;
  }

  private Candidate candidate(String name) {
    return requireNonNull(hosts.get(name));
  }

  private List<String> those(List<String> names, Predicate<Candidate> suits) {
    return names.stream().filter(name -> suits.test(candidate(name))).toList();
  }

  /**
   * Makes so many of some hosts controls. They are taken from all over the list, since neighbours
   * share a rack, a power feed and often a fault.
   */
  private static void fill(Set<String> controls, List<String> suitable, int wanted) {
    List<String> free = suitable.stream().filter(host -> !controls.contains(host)).toList();
    int missing = Math.min(free.size(), wanted - (suitable.size() - free.size()));
    for (int i = 0; i < missing; i++) {
      controls.add(free.get((free.size() - 1) * (missing - 1 - i) / Math.max(1, missing - 1)));
    }
  }
}
