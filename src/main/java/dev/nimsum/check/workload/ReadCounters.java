package dev.nimsum.check.workload;

import static dev.nimsum.check.workload.SystemFiles.field;
import static dev.nimsum.check.workload.SystemFiles.list;
import static dev.nimsum.check.workload.SystemFiles.number;
import static dev.nimsum.check.workload.SystemFiles.read;

import dev.nimsum.check.verdict.Counter;
import dev.nimsum.spark.Task;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.math3.util.Precision;

/**
 * Reads the kernel's counters, for the host and for one card. One that cannot be read is absent.
 */
record ReadCounters(String card) implements Task<Map<Counter, Double>> {
  /** The unit of /proc/stat, which is the same on every architecture that Spark runs on. */
  private static final double TICKS_A_SECOND = 100;

  @Override
  public Map<Counter, Double> run(Context context) {
    return from(SystemFiles.REAL);
  }

  Map<Counter, Double> from(SystemFiles files) {
    Map<Counter, Double> counts = new EnumMap<>(Counter.class);
    BiConsumer<Counter, String> add =
        (counter, text) ->
            number(text).ifPresent(count -> counts.merge(counter, (double) count, Double::sum));
    for (Path controller : list(files.path("sys/devices/system/edac/mc"), "mc[0-9]*")) {
      add.accept(Counter.MEMORY_CORRECTED, read(controller.resolve("ce_count")));
      add.accept(Counter.MEMORY_UNCORRECTED, read(controller.resolve("ue_count")));
    }
    for (Path processor : list(files.path("sys/devices/system/cpu"), "cpu[0-9]*")) {
      list(processor.resolve("thermal_throttle"), "*_throttle_count")
          .forEach(file -> add.accept(Counter.THERMAL_THROTTLES, read(file)));
    }
    for (Path device :
        card.isEmpty()
            ? List.<Path>of()
            : HardwareProbe.cardsUnder(files.path("sys/class/net/" + card)).toList()) {
      list(device.resolve("statistics"), "{rx,tx}_errors")
          .forEach(file -> add.accept(Counter.CARD_ERRORS, read(file)));
      list(device.resolve("statistics"), "{rx,tx}_dropped")
          .forEach(file -> add.accept(Counter.CARD_DROPS, read(file)));
      add.accept(Counter.CARRIER_CHANGES, read(device.resolve("carrier_changes")));
    }
    // A line of names, and one of values.
    List<String[]> tcp =
        files
            .read("proc/net/snmp")
            .lines()
            .filter(line -> line.startsWith("Tcp:"))
            .map(StringUtils::split)
            .toList();
    Map.of(Counter.RETRANSMITS, "RetransSegs", Counter.SEGMENTS, "OutSegs")
        .forEach(
            (counter, name) ->
                add.accept(
                    counter,
                    tcp.size() < 2
                        ? ""
                        : ArrayUtils.get(tcp.get(1), ArrayUtils.indexOf(tcp.get(0), name), "")));
    number(
            ArrayUtils.get(
                StringUtils.split(files.read("proc/stat").lines().findFirst().orElse("")), 8, ""))
        .ifPresent(ticks -> counts.put(Counter.STEAL_SECONDS, ticks / TICKS_A_SECOND));
    String quota = files.cgroup("cpu", "cpu.stat");
    number(field(quota, "throttled_usec"))
        .map(micros -> micros / 1e6)
        .or(() -> number(field(quota, "throttled_time")).map(nanos -> nanos / 1e9))
        .ifPresent(seconds -> counts.put(Counter.THROTTLED_SECONDS, seconds));
    return counts;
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
