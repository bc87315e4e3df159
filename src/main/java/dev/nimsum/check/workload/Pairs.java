package dev.nimsum.check.workload;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.IntUnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/** Who sends to whom. Hosts are numbered from 0. */
final class Pairs {
  private static final int ALL_UP_TO = 64;
  private static final int DISTANCES = 8;

  /** Puts node2 before node10, so that neighbours in a list are often neighbours in a rack. */
  static final Comparator<String> NATURAL_ORDER =
      comparing(
          name ->
              Pairs.DIGITS
                  .matcher(name)
                  .replaceAll(digits -> StringUtils.leftPad(digits.group(), 20, '0')));

  private static final Pattern DIGITS = Pattern.compile("[0-9]+");

  /**
   * A repeat has so few pairs at once that the fabric is quiet, unless that takes too many turns.
   */
  private static final int QUIET_PAIRS = 4;

  private static final int MOST_REPEAT_TURNS = 8;

  private Pairs() {}

  /**
   * Returns a host's peers, to which it sends and from which it fetches. A lone host has itself.
   */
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

  /**
   * Returns a few turns of pairs, in which no host is twice. A host meets both its neighbours,
   * whose links no uplink slows, and hosts that are far away. Up to five hosts, all pairs meet.
   */
  static <T> List<List<List<T>>> matchings(List<T> hosts) {
    int count = hosts.size();
    List<IntUnaryOperator> partners =
        count <= 5
            ? IntStream.range(0, count)
                .<IntUnaryOperator>mapToObj(turn -> host -> Math.floorMod(turn - host, count))
                .toList()
            : List.of(
                host -> host ^ 1,
                host -> ((host + 1) ^ 1) - 1,
                host -> count - 1 - host,
                host -> Math.floorMod(count / 2 - host, count));
    return partners.stream()
        .map(
            partner ->
                IntStream.range(0, count)
                    .filter(
                        host -> host < partner.applyAsInt(host) && partner.applyAsInt(host) < count)
                    .mapToObj(host -> List.of(hosts.get(host), hosts.get(partner.applyAsInt(host))))
                    .toList())
        .filter(matching -> !matching.isEmpty())
        .toList();
  }

  /**
   * Pairs each suspect with a host that did well, so that a slow pair has only one explanation: the
   * nearest that it has not met yet.
   */
  static <T> List<List<List<T>>> withControls(
      List<T> hosts, Set<T> suspected, BiPredicate<T, T> haveMet) {
    List<Integer> suspects =
        IntStream.range(0, hosts.size())
            .filter(i -> suspected.contains(hosts.get(i)))
            .boxed()
            .toList();
    List<Integer> controls =
        IntStream.range(0, hosts.size())
            .filter(i -> !suspected.contains(hosts.get(i)))
            .boxed()
            .toList();
    if (controls.isEmpty()) {
      return matchings(hosts).stream().limit(2).toList();
    }
    int turns =
        Math.max(
            Math.min(MOST_REPEAT_TURNS, ceilDiv(suspects.size(), QUIET_PAIRS)),
            ceilDiv(suspects.size(), controls.size()));
    List<List<List<T>>> all = new ArrayList<>();
    for (int turn = 0; turn < turns; turn++) {
      List<Integer> free = new ArrayList<>(controls);
      List<List<T>> pairs = new ArrayList<>();
      // In strides, so that the pairs of a turn are far apart.
      for (int i = turn; i < suspects.size(); i += turns) {
        int suspect = suspects.get(i);
        free.sort(comparingInt(control -> Math.abs(control - suspect)));
        Integer control =
            free.stream()
                .limit(8)
                .filter(one -> !haveMet.test(hosts.get(suspect), hosts.get(one)))
                .findFirst()
                .orElse(free.get(0));
        free.remove(control);
        pairs.add(List.of(hosts.get(suspect), hosts.get(control)));
      }
      all.add(pairs);
    }
    return all;
  }

  /** Runs the turns of several groups at the same time. */
  static <T> List<List<T>> together(List<List<List<T>>> groups) {
    return IntStream.range(0, groups.stream().mapToInt(List::size).max().orElse(0))
        .mapToObj(
            turn ->
                groups.stream()
                    .flatMap(turns -> turns.stream().skip(turn).limit(1))
                    .flatMap(List::stream)
                    .toList())
        .toList();
  }

  private static int ceilDiv(int count, int each) {
    return (count + each - 1) / each;
  }
}
