package dev.nimsum.check.verdict;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.nimsum.count.Problem;
import java.util.List;
import java.util.Optional;

/** Holds what the kernel counted against a floor, and against hosts with the same hardware. */
final class CounterJudge {
  private static final double TIMES_PEERS = 4;

  private CounterJudge() {}

  /** A counter is charged to the first test that it belongs to. */
  static void judge(List<HostCase> hosts, List<TestSpec> tests) {
    for (Counter counter : Counter.values()) {
      Optional<TestSpec> first =
          tests.stream().filter(one -> one.counters().contains(counter)).findFirst();
      String test = first.map(TestSpec::test).orElse("");
      hosts.stream()
          .filter(host -> host.seen.counters.containsKey(counter.key()))
          .collect(groupingBy(host -> kindOf(host, counter)))
          .values()
          .forEach(alike -> judge(counter, test, alike));
    }
  }

  private static String kindOf(HostCase host, Counter counter) {
    Facts facts = requireNonNull(host.seen.facts);
    return counter == Counter.MEMORY_CORRECTED ? facts.cpuKind() : facts.cardKind();
  }

  private static void judge(Counter counter, String test, List<HostCase> alike) {
    double[] sorted =
        alike.stream().mapToDouble(host -> host.seen.growthOf(counter)).sorted().toArray();
    double usual = sorted[(sorted.length - 1) / 2];
    for (HostCase host : alike) {
      double growth = host.seen.growthOf(counter);
      if (growth < counter.floor) {
        continue;
      }
      if (counter == Counter.MEMORY_UNCORRECTED) {
        host.addProblem(
            test, Problem.FAILING, counter.describe(growth) + " during the check", true);
      } else if (growth <= TIMES_PEERS * usual) {
        host.remarks.add(
            counter.describe(counter.floor) + " or more, with no like host that did much better");
      } else if (!host.hasFailed(test)) {
        String against = ", against " + counter.briefly(usual) + " on its peers";
        host.addProblem(test, Problem.FAILING, counter.describe(growth) + against, true);
      }
    }
  }
}
