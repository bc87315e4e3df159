package dev.nimsum.check.workload;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.collections4.ListUtils;

/** Who sends to whom. Hosts are numbered from 0. */
final class Pairs {
  private static final int ALL_UP_TO = 64;
  private static final int DISTANCES = 8;

  private static final int MOST_TURNS = 4;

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

  /** Returns a few turns of pairs, in which no host is twice. Up to four hosts, all pairs meet. */
  static <T> List<List<List<T>>> matchings(List<T> hosts) {
    int count = hosts.size();
    int turns = Math.min(count, MOST_TURNS);
    return IntStream.range(0, turns)
        .mapToObj(
            turn ->
                IntStream.range(0, count)
                    .mapToObj(
                        host -> List.of(host, Math.floorMod(turn * count / turns - host, count)))
                    .filter(pair -> pair.get(0) < pair.get(1))
                    .map(pair -> pair.stream().map(hosts::get).toList())
                    .toList())
        .filter(matching -> !matching.isEmpty())
        .toList();
  }

  /** Pairs each suspect with a host that is none, so that a slow pair has only one explanation. */
  static <T> List<List<List<T>>> withControls(List<T> hosts, Set<T> suspected, int attempt) {
    List<T> suspects = hosts.stream().filter(suspected::contains).toList();
    List<T> controls = hosts.stream().filter(host -> !suspected.contains(host)).toList();
    if (controls.isEmpty()) {
      return matchings(hosts).stream().limit(2).toList();
    }
    return ListUtils.partition(suspects, controls.size()).stream()
        .limit(MOST_TURNS)
        .map(
            turn ->
                IntStream.range(0, turn.size())
                    .mapToObj(
                        i -> List.of(turn.get(i), controls.get((i + attempt) % controls.size())))
                    .toList())
        .toList();
  }
}
