package dev.nimsum.check.workload;

import static dev.nimsum.check.workload.SystemFiles.field;
import static dev.nimsum.check.workload.SystemFiles.list;
import static dev.nimsum.check.workload.SystemFiles.number;
import static dev.nimsum.check.workload.SystemFiles.read;

import dev.nimsum.check.verdict.Counter;
import dev.nimsum.spark.Task;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.math3.util.Precision;

/** Reads Linux's counters for the host and for one card, leaving out any that it cannot read. */
record ReadCounters(String card) implements Task<Map<Counter, Double>> {
  /** The unit of /proc/stat, which is the same on every architecture that Spark runs on. */
  private static final double TICKS_A_SECOND = 100;

  private static final int STEAL_COLUMN = 8;

  @Override
  public Map<Counter, Double> run(Context context) {
    return from(SystemFiles.REAL);
  }

  Map<Counter, Double> from(SystemFiles files) {
    Map<Counter, Double> counts = new EnumMap<>(Counter.class);
    readMemory(files, counts);
    readHeat(files, counts);
    if (!card.isEmpty()) {
      HardwareProbe.cardsUnder(files.path("sys/class/net/" + card))
          .forEach(device -> readCard(device, counts));
    }
    readTcp(files, counts);
    readLostTime(files, counts);
    return counts;
  }

  private static void readMemory(SystemFiles files, Map<Counter, Double> counts) {
    for (Path controller : list(files.path("sys/devices/system/edac/mc"), "mc[0-9]*")) {
      add(counts, Counter.MEMORY_CORRECTED, read(controller.resolve("ce_count")));
      add(counts, Counter.MEMORY_UNCORRECTED, read(controller.resolve("ue_count")));
    }
  }

  /** Every processor shows the counts of its core and of its package, which are added only once. */
  private static void readHeat(SystemFiles files, Map<Counter, Double> counts) {
    Map<String, String> byCore = new HashMap<>();
    Map<String, String> byPackage = new HashMap<>();
    for (Path processor : list(files.path("sys/devices/system/cpu"), "cpu[0-9]*")) {
      byCore.putIfAbsent(
          read(processor.resolve("topology/thread_siblings_list")),
          read(processor.resolve("thermal_throttle/core_throttle_count")));
      byPackage.putIfAbsent(
          read(processor.resolve("topology/physical_package_id")),
          read(processor.resolve("thermal_throttle/package_throttle_count")));
    }
    byCore.values().forEach(count -> add(counts, Counter.THERMAL_THROTTLES, count));
    byPackage.values().forEach(count -> add(counts, Counter.THERMAL_THROTTLES, count));
  }

  private static void readCard(Path device, Map<Counter, Double> counts) {
    for (String direction : List.of("rx", "tx")) {
      add(counts, Counter.CARD_ERRORS, read(device.resolve("statistics/" + direction + "_errors")));
      add(counts, Counter.CARD_DROPS, read(device.resolve("statistics/" + direction + "_dropped")));
    }
    add(counts, Counter.CARRIER_CHANGES, read(device.resolve("carrier_changes")));
  }

  /** The file has a line of names, and then a line of values. */
  private static void readTcp(SystemFiles files, Map<Counter, Double> counts) {
    List<String> lines =
        files.read("proc/net/snmp").lines().filter(line -> line.startsWith("Tcp:")).toList();
    if (lines.size() >= 2) {
      List<String> names = List.of(StringUtils.split(lines.get(0)));
      String[] values = StringUtils.split(lines.get(1));
      add(counts, Counter.RETRANSMITS, ArrayUtils.get(values, names.indexOf("RetransSegs"), ""));
      add(counts, Counter.SEGMENTS, ArrayUtils.get(values, names.indexOf("OutSegs"), ""));
    }
  }

  private static void readLostTime(SystemFiles files, Map<Counter, Double> counts) {
    String[] allProcessors =
        StringUtils.split(files.read("proc/stat").lines().findFirst().orElse(""));
    number(ArrayUtils.get(allProcessors, STEAL_COLUMN, ""))
        .ifPresent(ticks -> counts.put(Counter.STEAL_SECONDS, ticks / TICKS_A_SECOND));
    String quota = files.cgroup("cpu", "cpu.stat");
    number(field(quota, "throttled_time"))
        .ifPresent(nanos -> counts.put(Counter.THROTTLED_SECONDS, nanos / 1e9));
    number(field(quota, "throttled_usec"))
        .ifPresent(micros -> counts.put(Counter.THROTTLED_SECONDS, micros / 1e6));
  }

  private static void add(Map<Counter, Double> counts, Counter counter, String text) {
    number(text).ifPresent(count -> counts.merge(counter, (double) count, Double::sum));
  }

  /** A counter that fell was reset, and tells nothing. */
  static Map<String, Double> growth(Map<Counter, Double> before, Map<Counter, Double> after) {
    Map<String, Double> growth = new TreeMap<>();
    after.forEach(
        (counter, now) -> {
          Double was = before.get(counter);
          if (was != null && now >= was) {
            growth.put(counter.key(), Precision.round(now - was, 2));
          }
        });
    return growth;
  }
}
