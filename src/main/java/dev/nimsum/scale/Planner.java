package dev.nimsum.scale;

import static java.util.stream.Collectors.toSet;

import dev.nimsum.store.Verdict;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Picks a sweep's points, where the user did not, and the order of its trials. */
final class Planner {
  /** With more, the narrowest point of a strong sweep would take too long. */
  private static final int WIDEST_TO_NARROWEST = 16;

  private static final int DEFAULT_EXPONENTS = 4;

  /** One trial to run. Repeats are numbered from 1. */
  record Slot(Setting setting, int repeat) {}

  private Planner() {}

  /** Plans for a cluster of {@code slots} cores that each do {@code rate} work a second. */
  static List<Setting> plan(SweepRequest request, int slots, double rate) {
    List<Integer> cores = request.cores().isEmpty() ? coresFor(request, slots) : request.cores();
    List<Integer> exponents =
        request.exponents().isEmpty()
            ? exponentsFor(request, Collections.max(cores), rate)
            : request.exponents();
    if (request.mode() == Mode.PARTITIONS) {
      return partitionsFor(request, slots).stream()
          .map(count -> new Setting(slots, exponents.get(0), count))
          .toList();
    }
    return cores.stream().flatMap(n -> exponents.stream().map(k -> new Setting(n, k))).toList();
  }

  private static List<Integer> partitionsFor(SweepRequest request, int slots) {
    IntPredicate isAllowed = count -> count == slots || count <= Setting.MAX_PARTITIONS;
    return request.partitions().isEmpty()
        ? IntStream.iterate(slots, isAllowed, count -> 4 * count).limit(5).boxed().toList()
        : request.partitions();
  }

  private static List<Integer> coresFor(SweepRequest request, int slots) {
    if (!request.mode().variesCores()) {
      return List.of(slots);
    }
    IntStream powersOfTwo =
        IntStream.iterate(1, n -> n < slots, n -> 2 * n)
            .filter(n -> n * WIDEST_TO_NARROWEST >= slots);
    return IntStream.concat(powersOfTwo, IntStream.of(slots)).boxed().toList();
  }

  private static List<Integer> exponentsFor(SweepRequest request, int cores, double rate) {
    double coreSecondsOfShortestTrial =
        switch (request.mode()) {
          case STRONG -> 1.5 * cores;
          case PARTITIONS -> 0.4 * cores;
          case WEAK -> 1.5;
          case EXPONENT -> 0.25 * cores;
        };
    int least = 0;
    while (request.workOf(least).doubleValue() < coreSecondsOfShortestTrial * rate) {
      least++;
    }
    int count =
        request.mode() == Mode.EXPONENT && request.budgetSeconds() == null ? DEFAULT_EXPONENTS : 1;
    return IntStream.range(least, least + count).boxed().toList();
  }

  /** Returns the trials still to run. Rounds go back and forth, so that drift favours no point. */
  static List<Slot> remaining(List<Setting> plan, int repeats, List<Trial> trials) {
    List<Slot> slots = new ArrayList<>();
    for (int repeat = 1; repeat <= repeats; repeat++) {
      for (int i = 0; i < plan.size(); i++) {
        slots.add(new Slot(plan.get(repeat % 2 == 1 ? i : plan.size() - 1 - i), repeat));
      }
    }
    slots.removeAll(
        trials.stream()
            .filter(trial -> trial.verdict() != Verdict.INCOMPLETE)
            .map(trial -> new Slot(trial.setting(), trial.repeat()))
            .collect(toSet()));
    return slots;
  }
}
