package dev.nimsum.scale.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.nimsum.base.Figures;
import dev.nimsum.page.Document;
import dev.nimsum.page.Table;
import dev.nimsum.scale.Sweep;
import dev.nimsum.spark.Machine;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.collections4.SetUtils;

/** What a sweep was measured on. */
final class SetUp {
  private SetUp() {}

  private static Map<String, String> factsOf(Sweep sweep) {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("driver", sweep.environment().platform());
    facts.put("strategy", Figures.lowerCase(sweep.request().strategy()));
    facts.put("hosts", list(sweep, Machine::host));
    facts.put("CPU", list(sweep, Machine::cpu));
    facts.put("Java", list(sweep, Machine::jvm));
    facts.put("counting code", list(sweep, Machine::kernel));
    facts.put("vector bits", list(sweep, machine -> String.valueOf(machine.vectorBits())));
    facts.put("Java options", list(sweep, machine -> requireNonNullElse(machine.jvmFlags(), "-")));
    facts.putAll(sweep.environment().settings());
    return facts;
  }

  private static String list(Sweep sweep, Function<Machine, String> fact) {
    return String.join(
        ", ", sweep.environment().machines().stream().map(fact).distinct().sorted().toList());
  }

  static Table of(Sweep sweep) {
    Table table = new Table("what", "value");
    table.add("started", sweep.header().startedAt());
    factsOf(sweep).forEach(table::add);
    return table;
  }

  static Document differences(Map<String, Sweep> byLabel, SweepComparison pair) {
    Map<String, String> first = factsOf(requireNonNull(byLabel.get(pair.baseline())));
    Map<String, String> other = factsOf(requireNonNull(byLabel.get(pair.label())));
    Table table = new Table("what differs", pair.baseline(), pair.label());
    for (String fact : SetUtils.union(first.keySet(), other.keySet())) {
      if (!first.getOrDefault(fact, "-").equals(other.getOrDefault(fact, "-"))) {
        table.add(fact, first.getOrDefault(fact, "-"), other.getOrDefault(fact, "-"));
      }
    }
    return first.equals(other)
        ? new Document().line("Nothing that the sweeps record of their set-up differs.")
        : new Document().table(table);
  }
}
