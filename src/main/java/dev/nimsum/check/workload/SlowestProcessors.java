package dev.nimsum.check.workload;

import static dev.nimsum.base.Figures.plural;
import static java.util.Objects.requireNonNull;

import dev.nimsum.base.Figures;
import dev.nimsum.check.verdict.Facts;
import dev.nimsum.check.verdict.Hardware;
import dev.nimsum.check.verdict.Observation.Measurement;
import dev.nimsum.check.verdict.Subject;
import dev.nimsum.range.Range;
import dev.nimsum.range.RangeSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Map.Entry;

/** The mean rate of a host's slowest few processors, which its mean over all would hide. */
final class SlowestProcessors {
  private SlowestProcessors() {}

  /** Returns that of the slowest 1, 2, 4 and so on, up to half of those that have a rate. */
  static List<Measurement> of(Measurement whole, Map<Integer, Double> rates, Facts facts) {
    Hardware hardware = requireNonNull(facts.hardware());
    List<Entry<Integer, Double>> sorted =
        rates.entrySet().stream()
            .filter(one -> one.getValue() > 0)
            .sorted(Entry.comparingByValue())
            .toList();
    int load = Math.min(whole.subject().load(), Math.max(sorted.size(), facts.processors()));
    // With only some cores shared by two tasks, chance decides which processors are slow.
    double sharing =
        hardware.cores() < load && load < hardware.online() ? (double) load / hardware.online() : 1;
    List<Measurement> all = new ArrayList<>();
    for (int count = 1; 2 * count <= sorted.size(); count *= 2) {
      double mean =
          sorted.stream().limit(count).mapToDouble(Entry::getValue).average().orElseThrow();
      double halfway = (mean + sorted.get(sorted.size() * 3 / 4).getValue()) / 2;
      String part = "slowest " + plural(count, "processor");
      Subject subject =
          new Subject(part, facts.cpuKind(), facts.size() + ", " + part, load, Subject.Role.DETAIL);
      List<Integer> slow =
          sorted.stream().takeWhile(cpu -> cpu.getValue() <= halfway).map(Entry::getKey).toList();
      // One virtual CPU can run at half speed for seconds. Many that agree need less room.
      double leeway = sharing * (1 - 0.56 / Math.pow(count, 0.75));
      Measurement few = whole.withSubject(subject).withWhere("on " + name(slow, hardware));
      all.add(few.withRate(Math.rint(mean)).withLeeway(leeway).withUptime(null));
    }
    return all;
  }

  /** Writes {@code processors 0-11, 32 (socket 0)}. */
  private static String name(List<Integer> cpus, Hardware hardware) {
    RangeSet runs = new RangeSet();
    cpus.forEach(cpu -> runs.add(Range.of(cpu, cpu)));
    List<String> names =
        runs.ranges().stream()
            .map(run -> run.from() + (run.from().equals(run.to()) ? "" : "-" + run.to()))
            .toList();
    String name = (cpus.size() == 1 ? "processor " : "processors ") + Figures.some(names);
    List<List<Integer>> sockets = hardware.sockets();
    for (int socket = 0; sockets.size() > 1 && socket < sockets.size(); socket++) {
      if (sockets.get(socket).containsAll(cpus)) {
        return name + " (socket " + socket + ")";
      }
    }
    return name;
  }
}
