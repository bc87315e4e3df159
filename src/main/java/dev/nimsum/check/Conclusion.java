package dev.nimsum.check;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toList;

import dev.nimsum.executor.Executor;
import dev.nimsum.result.Machine;
import dev.nimsum.result.Names;
import dev.nimsum.result.Problem;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Turns what a check saw into its hosts' reports, and says what it cannot speak for. */
record Conclusion(List<HostReport> hosts, List<String> warnings, Optional<String> doubt) {
  /** {@code finished} tells whether every host has had its chance. */
  static Conclusion of(
      CheckLog log,
      Roll roll,
      Speeds speeds,
      Exchange exchange,
      Duration duration,
      boolean finished) {
    Network network = exchange.network();
    double hadItsChance = log.seconds() - 2 * BurnIn.GRACE.toSeconds();
    List<HostReport> seen =
        new ArrayList<>(log.reports(finished ? Math.max(0, hadItsChance) : hadItsChance));
    Optional<String> nameless =
        seen.stream()
            .filter(host -> host.host().equals(Executor.UNKNOWN_HOST))
            .map(host -> "on a host that Spark did not name, " + String.join("; ", host.causes()))
            .findAny();
    seen.removeIf(host -> host.host().equals(Executor.UNKNOWN_HOST));
    List<HostReport> hosts = new ArrayList<>();
    List<HostReport> untested = new ArrayList<>();
    for (HostReport timed : speeds.judge(roll.complete(seen))) {
      HostReport host = network.judge(exchange.judgeDisk(timed));
      if (!finished || !host.fit() || host.measured() != null) {
        hosts.add(host);
      } else if (host.listedAs() != null) {
        hosts.add(
            host.with(
                Problem.IDLE,
                "it is on the list, but came too late or left too early to finish a task"));
      } else {
        untested.add(host);
      }
    }
    hosts.sort(comparing(HostReport::fit).thenComparing(HostReport::host));
    List<String> warnings = new ArrayList<>();
    if (hosts.stream().allMatch(host -> host.listedAs() == null)) {
      warnings.add("with no list of hosts, one that Spark never offered was not tested");
    }
    warn(warnings, "not tested, since they came too late or left too early", untested.stream());
    Map<Boolean, List<HostReport>> unjudged =
        hosts.stream()
            .filter(host -> host.fit() && host.measured() != null && host.reference() == null)
            .collect(partitioningBy(Speeds::isSound));
    warn(
        warnings,
        "speed not judged, for too few samples",
        unjudged.getOrDefault(false, List.of()).stream());
    warn(
        warnings,
        "speed not judged, for want of a peer or a baseline with the same CPU and kernel",
        unjudged.getOrDefault(true, List.of()).stream());
    if (!network.loneSlowLinks().isEmpty()) {
      warnings.add("slow link " + Names.some(network.loneSlowLinks()));
    }
    log.machines().stream()
        .filter(machine -> machine.warning().isPresent())
        .collect(
            groupingBy(
                machine -> machine.warning().orElseThrow(),
                TreeMap::new,
                mapping(Machine::host, toList())))
        .forEach((cause, names) -> warnings.add("fallback on " + Names.some(names) + ": " + cause));
    return new Conclusion(
        hosts,
        warnings,
        nameless.or(() -> roll.shortfall(hosts)).or(() -> partlyTested(hosts, exchange, duration)));
  }

  /** Names the hosts that have no problem, but were not tested enough to pass. */
  private static Optional<String> partlyTested(
      List<HostReport> hosts, Exchange exchange, Duration duration) {
    double enough = duration.toSeconds() / 2.0 - BurnIn.GRACE.toSeconds();
    Predicate<HostReport> brief =
        host -> host.measured() == null || host.measured().secondsPerCore() < enough;
    boolean allBrief = hosts.stream().allMatch(brief);
    List<HostReport> fit = hosts.stream().filter(HostReport::fit).toList();
    List<String> doubts = new ArrayList<>();
    warn(
        doubts,
        "at work for less than half the time",
        fit.stream().filter(brief).filter(host -> allBrief || host.listedAs() != null));
    warn(doubts, "left out of the shuffle by Spark", fit.stream().filter(exchange::passedOver));
    return doubts.stream().findFirst();
  }

  private static void warn(List<String> warnings, String what, Stream<HostReport> hosts) {
    List<String> names = hosts.map(HostReport::host).toList();
    if (!names.isEmpty()) {
      warnings.add(what + ": " + Names.some(names));
    }
  }
}
