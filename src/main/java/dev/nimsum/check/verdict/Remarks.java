package dev.nimsum.check.verdict;

import static dev.nimsum.base.Figures.plural;
import static java.util.Comparator.comparingInt;

import dev.nimsum.base.SharedSentences;
import dev.nimsum.spark.Machine;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.collections4.ListUtils;

/** What is worth knowing, though it makes no host unfit. Hosts that are alike share a line. */
record Remarks(List<HostCase> hosts, Evidence evidence, Baseline baseline) {
  /** A fact, and the kind of host that should agree on it. */
  private record Topic(String fact, String among) {}

  List<String> findings() {
    SharedSentences findings = new SharedSentences();
    for (HostCase host : hosts) {
      remarksOn(host).forEach(remark -> findings.add(remark, host.name()));
    }
    hostsByValue().forEach((topic, byValue) -> addOddOnesOut(topic.fact, byValue, findings));
    return ListUtils.union(findings.lines(), evidence.notes.lines());
  }

  private List<String> remarksOn(HostCase host) {
    List<String> remarks = new ArrayList<>(host.remarks);
    if (host.isControl() && !host.problems().isEmpty()) {
      remarks.add(
          "a control has trouble of its own (" + String.join("; ", host.report().causes()) + ")");
    }
    Facts facts = host.seen.facts;
    if (facts != null) {
      baseline
          .find(host)
          .ifPresent(earlier -> remarks.addAll(changesSince(earlier, facts, host.seen.cores)));
      if (host.seen.crowding(host.seen.cores) > 1) {
        remarks.add("crowded, with more tasks at once than processors");
      }
    }
    return remarks;
  }

  private static List<String> changesSince(HostReport earlier, Facts facts, int cores) {
    Map<String, String> before = new HashMap<>();
    if (earlier.facts() != null) {
      before.putAll(earlier.facts().inWords());
      if (facts.hasAboutThisMuchRam(earlier.facts().ramBytes())) {
        before.remove("RAM");
      }
    }
    if (earlier.cores() > 0) {
      before.put("cores offered", String.valueOf(earlier.cores()));
    }
    Map<String, String> now = facts.inWords();
    now.put("cores offered", String.valueOf(cores));
    List<String> changes = new ArrayList<>();
    now.forEach(
        (fact, value) -> {
          String was = before.getOrDefault(fact, value);
          if (!was.equals(value)) {
            changes.add("%s changed from %s to %s since the baseline".formatted(fact, was, value));
          }
        });
    return changes;
  }

  /** Returns for each topic the hosts that have each value. */
  private Map<Topic, Map<String, List<String>>> hostsByValue() {
    Map<Topic, Map<String, List<String>>> topics = new LinkedHashMap<>();
    for (HostCase host : hosts) {
      Facts facts = host.seen.facts;
      if (facts == null) {
        continue;
      }
      for (Map.Entry<String, String> fact : facts.inWords().entrySet()) {
        topics
            .computeIfAbsent(topicOf(fact.getKey(), facts), unused -> new TreeMap<>())
            .computeIfAbsent(fact.getValue(), unused -> new ArrayList<>())
            .add(host.name());
      }
    }
    return topics;
  }

  private static Topic topicOf(String fact, Facts facts) {
    String among =
        switch (fact) {
          case "local directories", "processors", "RAM", "executor heap" -> facts.cpuKind();
          case "card speed" -> facts.cardKind();
          case "CPU id" -> facts.cpu();
          default -> "";
        };
    return new Topic(fact, among);
  }

  private static void addOddOnesOut(
      String fact, Map<String, List<String>> hostsByValue, SharedSentences findings) {
    Map.Entry<String, List<String>> usual =
        Collections.max(hostsByValue.entrySet(), comparingInt(value -> value.getValue().size()));
    String against = usual.getKey() + " on " + plural(usual.getValue().size(), "host");
    hostsByValue.remove(usual.getKey());
    for (Map.Entry<String, List<String>> odd : hostsByValue.entrySet()) {
      String sentence = "%s is %s, against %s".formatted(fact, odd.getKey(), against);
      odd.getValue().forEach(host -> findings.add(sentence, host));
    }
  }

  List<String> warnings() {
    SharedSentences warnings = new SharedSentences();
    if (hosts.stream().allMatch(host -> host.attendee.listedAs() == null)) {
      warnings.add("with no list of hosts, one that Spark never offered was not tested");
    }
    for (Machine machine : evidence.machines()) {
      machine.advice().ifPresent(cause -> warnings.add(cause, machine.host()));
    }
    return warnings.lines();
  }
}
