package dev.nimsum.check.verdict;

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

  List<String> findings() {
    Map<String, List<String>> said = new LinkedHashMap<>();
    BiConsumer<String, HostCase> say =
        (what, host) -> said.computeIfAbsent(what, unused -> new ArrayList<>()).add(host.name());
    // For each fact, among the hosts that should agree on it, those that have each value.
    Map<List<String>, Map<String, List<HostCase>>> byFact = new LinkedHashMap<>();
    for (HostCase host : hosts) {
      host.remarks.forEach(remark -> say.accept(remark, host));
      if (host.attendee().control() && !host.problems().isEmpty()) {
        say.accept(
            "a control has trouble of its own (" + String.join("; ", host.report().causes()) + ")",
            host);
      }
      Facts facts = host.seen().facts;
      if (facts == null) {
        continue;
      }
      Map<String, String> earlier =
          baseline.find(host).map(HostReport::facts).map(Facts::inWords).orElse(Map.of());
      facts
          .inWords()
          .forEach(
              (fact, value) -> {
                String among =
                    switch (fact) {
                      case "local directories", "processors", "RAM", "heap" -> facts.cpuKind();
                      case "card speed" -> facts.cardKind();
                      case "CPU id" -> facts.cpu();
                      default -> "";
                    };
                byFact
                    .computeIfAbsent(List.of(fact, among), unused -> new TreeMap<>())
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
          .filter(cores -> cores > 0 && cores != host.seen().cores)
          .ifPresent(
              cores ->
                  say.accept(
                      "cores offered changed from %d to %d since the baseline"
                          .formatted(cores, host.seen().cores),
                      host));
      if (HostReport.crowding(host.seen().cores, host.seen().cpus().size(), facts) > 1) {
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
                                          fact.get(0),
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
    if (hosts.stream().allMatch(host -> host.attendee().listedAs() == null)) {
      said.put("with no list of hosts, one that Spark never offered was not tested", List.of());
    }
    evidence
        .machines()
        .forEach(
            machine ->
                machine
                    .warning()
                    .ifPresent(
                        cause ->
                            said.computeIfAbsent(cause, unused -> new ArrayList<>())
                                .add(machine.host())));
    return lines(said);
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
