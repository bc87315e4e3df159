package dev.nimsum.check.report;

import static java.util.stream.Collectors.joining;

import dev.nimsum.check.verdict.CheckResult;
import dev.nimsum.check.verdict.Counter;
import dev.nimsum.check.verdict.HostReport;
import dev.nimsum.check.verdict.TestReport;
import dev.nimsum.count.Problem;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** What an operator should do next. */
final class Advice {
  static final String FOR_A_LINK =
      "Neither host is drained. Look at the firewall rules, routes and MTU between the two.";

  private static final String FOR_A_DISK =
      "Look at the named directory's mount, free space and SMART data, and at dmesg.";
  private static final String FOR_A_CARD =
      "Look at its link's speed and error counters (ethtool), its cable and its switch port.";

  private static final String FOR_PROCESSORS =
      "Look for other processes, a CPU quota or swapping (top), for throttling (turbostat), and at its Java options.";

  private Advice() {}

  static String after(CheckResult check) {
    if (!check.status().withheld().isEmpty()) {
      return "Next: do not drain them on this evidence. Read why each host failed. If they failed alike, look for what they share, such as other work, the JDK, a setting or a switch. Then check again.";
    }
    return switch (check.verdict()) {
      case HEALTHY ->
          "Every answer was right, in these tests: "
              + check.terms().tests().stream().map(CheckResult.Scope::name).collect(joining(", "))
              + ".";
      case INCOMPLETE ->
          "Next: nothing proves that a host is broken, so drain none. Look into the cause, and check again.";
      case UNHEALTHY, MISMATCH ->
          "Next: take the step given under each host or link below, and check again.";
    };
  }

  static String on(HostReport host) {
    return host.problems().stream()
        .map(problem -> on(problem, host))
        .distinct()
        .collect(joining(" "));
  }

  static String onOpen(HostReport host) {
    for (Map.Entry<String, TestReport> test : host.tests().entrySet()) {
      if (test.getValue().fellShort()) {
        return inTest(test.getKey())
            + " It may just be a cheaper part, so it is not on the drain list; keep it out of service until you know."
            + " If it is meant to be this slow, say so with --min-rate, or a --baseline from when it was sound.";
      }
    }
    return "Mend what the reason names, and check this host again with --only.";
  }

  /** Says where to look for a low rate. */
  static String inTest(String test) {
    return switch (test) {
      case "disk" -> FOR_A_DISK;
      case "network" -> FOR_A_CARD;
      default -> FOR_PROCESSORS;
    };
  }

  private static String on(Problem problem, HostReport host) {
    Predicate<Counter> grew = counter -> host.counters().getOrDefault(counter.key(), 0.0) > 0;
    if (Set.of(Problem.WRONG, Problem.SLOW, Problem.FAILING).contains(problem)
        && host.failed("disk")) {
      return FOR_A_DISK;
    }
    if (Set.of(Problem.SLOW, Problem.FAILING).contains(problem) && host.failed("network")) {
      return FOR_A_CARD;
    }
    if (problem == Problem.FAILING
        && (grew.test(Counter.MEMORY_CORRECTED) || grew.test(Counter.MEMORY_UNCORRECTED))) {
      return "Find the module in its EDAC counters (ras-mc-ctl), and have it replaced.";
    }
    return switch (problem) {
      case WRONG ->
          "Distrust its recent results. Read its machine-check and ECC logs, and run the vendor's diagnostics on its processors and memory.";
      case SLOW -> FOR_PROCESSORS;
      case LOST, IDLE ->
          "Read its executors' stderr, and look in dmesg for the out-of-memory killer.";
      case FAILING, FALLBACK -> "Read its executors' stderr; the cause above has the first error.";
      case STUCK ->
          "Look for a link that flaps, swapping or a paused virtual machine at that time.";
      case MISSING -> "Start its worker, or take it off the list.";
      case UNREACHABLE ->
          "Look at its firewall, routes and MTU, and at how its peers resolve its name.";
    };
  }
}
