package dev.nimsum.check.workload;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/** Who sends to whom. A <em>turn</em> is the pairs that are timed at once, and share no host. */
final class Pairs {
  private static final int ALL_UP_TO = 64;
  private static final int DISTANCES = 8;

  /** Puts node2 before node10, so that neighbours in a list are often neighbours in a rack. */
  static final Comparator<String> NATURAL_ORDER = comparing(Pairs::withPaddedNumbers);

  private static final Pattern DIGITS = Pattern.compile("[0-9]+");

  /** So few pairs at once keep the fabric quiet. A repeat has more only if it is short of turns. */
  private static final int QUIET_PAIRS = 4;

  private static final int MOST_REPEAT_TURNS = 8;

  private Pairs() {}

  private static String withPaddedNumbers(String name) {
    return DIGITS.matcher(name).replaceAll(digits -> StringUtils.leftPad(digits.group(), 20, '0'));
  }

  /** Returns the hosts that a host sends to and fetches from. A lone host has itself. */
  static IntStream peersOf(int host, int hosts) {
    if (hosts <= ALL_UP_TO) {
      return IntStream.range(0, hosts).filter(peer -> peer != host || hosts == 1);
    }
    // From its neighbours to far round the ring, so that most peers are in other racks.
    return IntStream.range(0, DISTANCES)
        .map(step -> 1 + step * (hosts / 2 - 1) / DISTANCES)
        .flatMap(distance -> IntStream.of(host + distance, host - distance))
        .map(peer -> Math.floorMod(peer, hosts));
  }

  /** Returns a few turns, in which each host meets near and far ones. */
  static List<List<Pair>> matchings(List<String> hosts) {
    List<List<Pair>> turns = new ArrayList<>();
    for (IntUnaryOperator partnerOf : partnerRules(hosts.size())) {
      List<Pair> turn = new ArrayList<>();
      for (int host = 0; host < hosts.size(); host++) {
        int partner = partnerOf.applyAsInt(host);
        if (host < partner && partner < hosts.size()) {
          turn.add(new Pair(hosts.get(host), hosts.get(partner)));
        }
      }
      if (!turn.isEmpty()) {
        turns.add(turn);
      }
    }
    return turns;
  }

  /**
   * Returns a rule for each turn. A host meets both its neighbours, whose links no uplink slows,
   * and two hosts that are far away. Up to five hosts, all pairs meet.
   */
  private static List<IntUnaryOperator> partnerRules(int count) {
    if (count > 5) {
      return List.of(
          host -> host ^ 1,
          host -> ((host + 1) ^ 1) - 1,
          host -> count - 1 - host,
          host -> Math.floorMod(count / 2 - host, count));
    }
    return IntStream.range(0, count)
        .<IntUnaryOperator>mapToObj(turn -> host -> Math.floorMod(turn - host, count))
        .toList();
  }

  /**
   * Pairs each suspect with a host that did well, so that a slow pair has only one explanation: the
   * nearest that it has not met yet.
   */
  static List<List<Pair>> withControls(
      List<String> hosts, Set<String> suspected, Predicate<Pair> hasMet) {
    List<Integer> suspects = new ArrayList<>();
    List<Integer> controls = new ArrayList<>();
    for (int host = 0; host < hosts.size(); host++) {
      (suspected.contains(hosts.get(host)) ? suspects : controls).add(host);
    }
    if (controls.isEmpty()) {
      return matchings(hosts).stream().limit(2).toList();
    }
    int quietTurns = Math.min(MOST_REPEAT_TURNS, ceilDiv(suspects.size(), QUIET_PAIRS));
    int turnCount = Math.max(quietTurns, ceilDiv(suspects.size(), controls.size()));
    List<List<Pair>> turns = new ArrayList<>();
    for (int first = 0; first < turnCount; first++) {
      List<Integer> free = new ArrayList<>(controls);
      List<Pair> turn = new ArrayList<>();
      // In strides, so that the pairs of a turn are far apart.
      for (int i = first; i < suspects.size(); i += turnCount) {
        int suspect = suspects.get(i);
        IntFunction<Pair> pairWith = control -> new Pair(hosts.get(suspect), hosts.get(control));
        free.sort(comparingInt(control -> Math.abs(control - suspect)));
        Predicate<Integer> isNew = near -> !hasMet.test(pairWith.apply(near));
        Integer control = free.stream().limit(8).filter(isNew).findFirst().orElse(free.get(0));
        free.remove(control);
        turn.add(pairWith.apply(control));
      }
      turns.add(turn);
    }
    return turns;
  }

  /** Returns turns in which several groups of hosts take their own turns at the same time. */
  static List<List<Pair>> together(
      Collection<List<String>> groups, Function<List<String>, List<List<Pair>>> turnsOf) {
    List<List<Pair>> joint = new ArrayList<>();
    for (List<String> group : groups) {
      List<List<Pair>> turns = turnsOf.apply(group);
      for (int turn = 0; turn < turns.size(); turn++) {
        if (turn == joint.size()) {
          joint.add(new ArrayList<>());
        }
        joint.get(turn).addAll(turns.get(turn));
      }
    }
    return joint;
  }

  private static int ceilDiv(int count, int each) {
    return (count + each - 1) / each;
  }
}
