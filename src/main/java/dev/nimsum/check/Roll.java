package dev.nimsum.check;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import dev.nimsum.executor.Executor;
import dev.nimsum.result.Problem;
import dev.nimsum.spark.Cluster;
import dev.nimsum.spark.UnfinishedException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** Calls the roll: waits for those who are expected, and knows afterwards who is missing. */
final class Roll {
  private final CheckRequest.Expected expected;
  private final HostList list;
  private boolean called;

  Roll(CheckRequest.Expected expected, Function<String, Set<String>> resolver) {
    this.expected = expected;
    list = new HostList(expected.hosts(), resolver);
  }

  /** Waits, for as long as the user's patience lasts. */
  void call(Cluster cluster) throws UnfinishedException, InterruptedException {
    boolean allCame =
        cluster.await(
            "the expected hosts",
            expected.demand(),
            () -> {
              Set<String> hosts = hostsOf(cluster);
              return cluster.slots() >= expected.minCores()
                  && hosts.size() >= expected.minHosts()
                  && list.match(hosts).size() == list.names().size();
            });
    if (allCame) {
      cluster.awaitStragglers();
    }
    called = true;
    if (cluster.slots() == 0) {
      throw cluster.starved(expected.minCores());
    }
  }

  private static Set<String> hostsOf(Cluster cluster) {
    return cluster.watch().executors().stream().map(Executor::host).collect(toSet());
  }

  /** Says what is short of the numbers asked for, which no host can be blamed for. */
  Optional<String> shortfall(List<HostReport> hosts) {
    List<HostReport> tested = hosts.stream().filter(host -> host.measured() != null).toList();
    int cores = tested.stream().mapToInt(HostReport::cores).sum();
    if (tested.size() < expected.minHosts()) {
      return Optional.of(
          "only %d of the %d hosts asked for were tested"
              .formatted(tested.size(), expected.minHosts()));
    }
    return Optional.of(
            "only %d of the %d cores asked for were tested".formatted(cores, expected.minCores()))
        .filter(unused -> cores < expected.minCores());
  }

  /** Gives the hosts their listed names, and adds those that never came. */
  List<HostReport> complete(List<HostReport> seen) {
    Set<String> strangers = seen.stream().map(HostReport::host).collect(toCollection(TreeSet::new));
    Map<String, String> matched = list.match(strangers);
    Map<String, String> listedAs = new HashMap<>();
    matched.forEach((name, host) -> listedAs.putIfAbsent(host, name));
    strangers.removeAll(listedAs.keySet());
    return Stream.concat(
            seen.stream().map(host -> host.listedAs(listedAs.get(host.host()))),
            list.names().stream()
                .filter(name -> called && !matched.containsKey(name))
                .map(
                    name ->
                        HostReport.of(name, 0, List.of(), 0, null)
                            .listedAs(name)
                            .with(Problem.MISSING, list.whyMissing(name, strangers))))
        .toList();
  }
}
