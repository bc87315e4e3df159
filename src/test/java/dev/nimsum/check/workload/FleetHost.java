package dev.nimsum.check.workload;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.nimsum.check.verdict.Counter;
import dev.nimsum.check.verdict.Facts;
import dev.nimsum.check.verdict.Hardware;
import dev.nimsum.spark.Executor;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One machine of a {@link Fleet}: its processors, their load, and what is wrong with it. */
final class FleetHost {
  private static final double REST_SECONDS = 5;

  final String name;
  final Fleet.Group group;
  final int rack;
  final Map<Counter, Double> counters =
      new EnumMap<>(
          Map.of(
              Counter.SEGMENTS,
              0.0,
              Counter.RETRANSMITS,
              0.0,
              Counter.CARD_ERRORS,
              0.0,
              Counter.MEMORY_CORRECTED,
              0.0,
              Counter.MEMORY_UNCORRECTED,
              0.0,
              Counter.THERMAL_THROTTLES,
              0.0));
  Executor executor;
  int sending;
  int receiving;

  private final List<Fleet.Fault> faults;
  private final Random random;
  private final Map<String, Double> lasting = new HashMap<>();
  private final int[] online;
  private final int[] tasksByProcessor;
  private final int[] tasksByCore;
  private final int onlineCores;
  private int busyCores;
  private int tasks;
  private double workingSince;
  private double idleSince = Double.NEGATIVE_INFINITY;

  FleetHost(String name, Fleet.Group group, int rack, Fleet fleet, Random random) {
    this.name = name;
    this.group = group;
    this.rack = rack;
    this.random = random;
    faults =
        fleet.faults.stream()
            .filter(fault -> fault.hosts.contains(name) || fault.hosts.contains(group.name))
            .toList();
    tasksByProcessor = new int[group.cores * group.threads];
    tasksByCore = new int[group.cores];
    online =
        IntStream.range(0, tasksByProcessor.length)
            .filter(cpu -> faults(Fleet.Kind.OFFLINE).noneMatch(fault -> fault.covers(cpu)))
            .toArray();
    onlineCores = (int) IntStream.of(online).map(cpu -> cpu % group.cores).distinct().count();
    Workload.all().forEach(test -> lasting.put(test.name(), within(0.03)));
  }

  Stream<Fleet.Fault> faults(Fleet.Kind kind) {
    return faults.stream().filter(fault -> fault.kind == kind);
  }

  int slots() {
    return requireNonNullElse(group.slots, tasksByProcessor.length);
  }

  double within(double spread) {
    return 1 + spread * (2 * random.nextDouble() - 1);
  }

  /** Returns only what a real executor could find out. */
  Facts facts() {
    List<Hardware.Directory> directories =
        IntStream.range(0, requireNonNullElse(group.directories, group.disks))
            .mapToObj(
                i ->
                    new Hardware.Directory(
                        "/data/" + i,
                        "sd" + i % group.disks,
                        group.virtual ? "" : group.disk,
                        "ext4"))
            .toList();
    List<List<Integer>> sockets =
        List.copyOf(
            IntStream.of(online)
                .boxed()
                .collect(
                    groupingBy(
                        cpu -> cpu % group.cores * group.sockets / group.cores,
                        TreeMap::new,
                        toList()))
                .values());
    Hardware.Card card =
        new Hardware.Card(
            "eth0",
            group.virtual ? "" : group.nic,
            group.virtual ? 0 : (long) (1000 * negotiatedGbit()));
    return new Facts(
        group.cpu,
        online.length,
        (long) (group.ramGB * 1e9),
        0,
        heapBytes(),
        "17",
        "Linux",
        65536,
        null,
        directories.stream().map(Hardware.Directory::path).toList(),
        0,
        new Hardware(
            group.cpuId,
            group.instanceType,
            group.virtual,
            sockets,
            onlineCores,
            directories,
            card));
  }

  long heapBytes() {
    return (long) (0.75e9 * group.ramGB);
  }

  double negotiatedGbit() {
    return faults(Fleet.Kind.LINK).mapToDouble(fault -> fault.nicGbit).min().orElse(group.nicGbit);
  }

  /** Puts a task on an idle core if there is one, or else on an idle processor. */
  int occupy(double now) {
    if (tasks++ == 0 && now - idleSince >= REST_SECONDS) {
      workingSince = now;
    }
    IntPredicate suits =
        busyCores < onlineCores
            ? cpu -> tasksByCore[cpu % group.cores] == 0
            : cpu -> tasksByProcessor[cpu] == 0 || tasks > online.length;
    int[] free = IntStream.of(online).filter(suits).toArray();
    int processor = free[random.nextInt(free.length)];
    tasksByProcessor[processor]++;
    busyCores += tasksByCore[processor % group.cores]++ == 0 ? 1 : 0;
    return processor;
  }

  void vacate(int processor, double now) {
    tasks--;
    idleSince = now;
    tasksByProcessor[processor]--;
    busyCores -= --tasksByCore[processor % group.cores] == 0 ? 1 : 0;
  }

  /** Returns the share of the time for which a task has its processor. */
  double cpuShare() {
    return Math.min(1, (double) online.length / tasks);
  }

  /** Returns what a task does in a second under the present load, were nothing wrong. */
  double rateOf(String test, int processor) {
    if (test.equals("memory")) {
      return 1e9 * Math.min(8 * group.speed * cpuShare(), group.memoryGBps / tasks);
    }
    int core = processor % group.cores;
    long threadsInUse =
        IntStream.range(0, group.threads)
            .map(thread -> core + thread * group.cores)
            .filter(
                cpu ->
                    tasksByProcessor[cpu] > 0
                        || (tasks > online.length && Arrays.binarySearch(online, cpu) >= 0))
            .count();
    return (test.equals("integer") ? 30e9 : 5e9)
        * group.speed
        * (1 + 0.3 * (onlineCores - busyCores) / onlineCores)
        * Math.min(1, 1.2 / threadsInUse)
        * cpuShare();
  }

  /** Returns the share of a test's rate that is left on average between two moments. */
  double health(String test, int processor, double from, double to) {
    double share = lasting.get(test);
    for (Fleet.Fault fault : faults) {
      if ((fault.kind == Fleet.Kind.SLOW || fault.kind == Fleet.Kind.HOT)
          && fault.covers(test)
          && fault.covers(processor)) {
        boolean cooled = tasks == 0 && from - idleSince >= REST_SECONDS;
        double begins =
            fault.kind == Fleet.Kind.SLOW
                ? fault.from
                : cooled ? to : Math.max(fault.from, workingSince + fault.after);
        share *=
            1
                - (1 - fault.factor)
                    * Math.max(0, Math.min(to, fault.to) - Math.max(from, begins))
                    / (to - from);
      }
    }
    return share;
  }
}
