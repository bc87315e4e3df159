package dev.nimsum.check.verdict;

import static dev.nimsum.base.Figures.metric;
import static dev.nimsum.base.Figures.plural;
import static java.util.Comparator.comparingInt;

import dev.nimsum.base.Figures;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/**
 * What an operator should know, though it makes no host unfit. Hosts that are alike share a line.
 */
record Remarks(List<HostCase> hosts, Evidence evidence, Baseline baseline) {

  /** A link this many times slower than the best of both its ends is worth a word. */
  private static final double SLOW_LINK = 5;

  List<String> findings() {
    Map<String, List<String>> said = new LinkedHashMap<>();
    BiConsumer<String, HostCase> say =
        (what, host) -> said.computeIfAbsent(what, unused -> new ArrayList<>()).add(host.name());
    Map<String, Map<String, List<HostCase>>> byFact = new LinkedHashMap<>();
    for (HostCase host : hosts) {
      Facts facts = host.seen().facts;
      Map<String, String> earlier =
          baseline.find(host).map(HostReport::facts).map(Facts::inWords).orElse(Map.of());
      (facts == null ? Map.<String, String>of() : facts.inWords())
          .forEach(
              (fact, value) -> {
                byFact
                    .computeIfAbsent(fact, unused -> new TreeMap<>())
                    .computeIfAbsent(value, unused -> new ArrayList<>())
                    .add(host);
                if (!earlier.getOrDefault(fact, value).equals(value)) {
                  say.accept(
                      "%s changed from %s to %s since the baseline"
                          .formatted(fact, earlier.get(fact), value),
                      host);
                }
              });
      baseline
          .find(host)
          .map(HostReport::cores)
          .filter(cores -> facts != null && cores > 0 && cores != host.seen().cores)
          .ifPresent(
              cores ->
                  say.accept(
                      "cores offered changed from %d to %d since the baseline"
                          .formatted(cores, host.seen().cores),
                      host));
      if (host.seen().crowding() > 1) {
        say.accept("crowded, with more tasks at once than processors", host);
      }
    }
    byFact.forEach(
        (fact, byValue) -> {
          Map.Entry<String, List<HostCase>> usual =
              Collections.max(byValue.entrySet(), comparingInt(one -> one.getValue().size()));
          byValue.forEach(
              (value, odd) ->
                  odd.stream()
                      .filter(host -> !value.equals(usual.getKey()))
                      .forEach(
                          host ->
                              say.accept(
                                  "%s is %s, against %s on %s"
                                      .formatted(
                                          fact,
                                          value,
                                          usual.getKey(),
                                          plural(usual.getValue().size(), "host")),
                                  host)));
        });
    evidence.notes.forEach((text, names) -> said.put(text, List.copyOf(names)));
    return lines(said);
  }

  List<String> warnings() {
    Map<String, List<String>> said = new LinkedHashMap<>();
    BiConsumer<String, String> say =
        (what, name) -> said.computeIfAbsent(what, unused -> new ArrayList<>()).add(name);
    if (hosts.stream().allMatch(host -> host.attendee().listedAs() == null)) {
      said.put("with no list of hosts, one that Spark never offered was not tested", List.of());
    }
    evidence
        .machines()
        .forEach(
            machine -> machine.warning().ifPresent(cause -> say.accept(cause, machine.host())));
    for (HostCase host : hosts) {
      evidence
          .links
          .ratesOf(host.name())
          .forEach(
              (peer, rate) -> {
                if (host.name().compareTo(peer) < 0
                    && SLOW_LINK * rate < Math.min(bestOf(host.name()), bestOf(peer))) {
                  say.accept(
                      "slow link between hosts whose other links are fast",
                      host.name() + " and " + peer + " at " + metric(rate, "B/s"));
                }
              });
    }
    return lines(said);
  }

  private double bestOf(String host) {
    return Collections.max(evidence.links.ratesOf(host).values());
  }

  private static List<String> lines(Map<String, List<String>> namesByText) {
    return namesByText.entrySet().stream()
        .map(
            one ->
                one.getKey()
                    + (one.getValue().isEmpty() ? "" : ": " + Figures.some(one.getValue())))
        .toList();
  }
}
