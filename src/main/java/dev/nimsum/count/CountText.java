package dev.nimsum.count;

import static dev.nimsum.base.Figures.duration;
import static dev.nimsum.base.Figures.lowerCase;
import static dev.nimsum.base.Figures.metric;
import static dev.nimsum.base.Figures.percent;
import static dev.nimsum.base.Figures.plural;
import static java.util.stream.Collectors.joining;

import dev.nimsum.base.Figures;
import dev.nimsum.command.DryRun;
import dev.nimsum.kernel.Strategy;
import dev.nimsum.page.Table;
import dev.nimsum.range.Family;
import dev.nimsum.range.Range;
import dev.nimsum.store.Verdict;
import java.math.BigInteger;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The summary of a count. */
public final class CountText {
  private static final int MOST_RUNS = 5;

  private final StringBuilder text = new StringBuilder();

  private CountText() {}

  public static String of(CountResult result) {
    return new CountText().write(result);
  }

  /** Starts a dry run with the work and its cost. The chosen strategy's estimate comes first. */
  public static DryRun dryRun(
      List<Estimate> estimates, List<Integer> cores, @Nullable Double price) {
    Estimate chosen = estimates.get(0);
    DryRun plan = new DryRun().put("work", chosen.work()).put("coreSeconds", chosen.coreSeconds());
    estimates.forEach(one -> plan.say(lowerCase(one.strategy()), describe(one, cores)));
    plan.say("basis", basis(chosen));
    if (price != null) {
      double cost = chosen.coreSeconds() / 3600 * price;
      plan.put("cost", cost)
          .say("cost", Figures.amount(cost) + ", at " + price + " for a core-hour");
    }
    return plan;
  }

  private static String describe(Estimate estimate, List<Integer> cores) {
    BigInteger work = estimate.work();
    if (work.bitLength() > 128) {
      return "about 2^%d %s, which is out of reach"
          .formatted(work.bitLength() - 1, Search.unit(estimate.strategy()));
    }
    StringJoiner times = new StringJoiner(", ");
    for (int count : cores) {
      times.add(duration(estimate.coreSeconds() / count) + " on " + plural(count, "core"));
    }
    return "%s, an estimated %s core-hours (%s)"
        .formatted(describeWork(estimate), Figures.amount(estimate.coreSeconds() / 3600), times);
  }

  private static String describeWork(Estimate estimate) {
    double work = estimate.work().doubleValue();
    if (work == 1) {
      return estimate.strategy() == Strategy.SCAN ? "1 candidate" : "1 match";
    }
    return (work < 1000 ? estimate.work() : metric(work)) + " " + Search.unit(estimate.strategy());
  }

  /** Says what an estimate rests on, and how far it reaches beyond that. */
  private static String basis(Estimate estimate) {
    double reach = estimate.coreSeconds() / Estimate.SAMPLE_SECONDS / Estimate.THREADS;
    return "%s of the %s kernel on %s here%s; it leaves out Spark's start-up, and the cluster's cores may differ"
        .formatted(
            duration(Estimate.SAMPLE_SECONDS),
            estimate.kernel(),
            plural(Estimate.THREADS, "core"),
            reach > 1 ? ", extrapolated " + Figures.times(reach) : "");
  }

  /** Writes an exact count, with its closed form where it has one: {@code 2178309 = F(32)}. */
  public static String withClosedForm(BigInteger exact, Range range, Family family) {
    OptionalInt k = range.exponent();
    return exact + (family.isClassic() && k.isPresent() ? " = F(" + (k.getAsInt() + 2) + ")" : "");
  }

  static String headline(CountResult result) {
    BigInteger count = result.totals().count();
    List<Mismatch> wrong = result.details().mismatches();
    CountResult.Question asked = result.question();
    String expected = withClosedForm(result.totals().expected(), asked.range(), asked.family());
    return switch (result.verdict()) {
      case VERIFIED -> expected + ", verified";
      case MISMATCH ->
          "MISMATCH: "
              + Figures.printable(wrong.isEmpty() ? "a count was wrong" : wrong.get(0).describe());
      case INCOMPLETE ->
          "INCOMPLETE: %s so far, with %d%% of the work done; exact %s"
              .formatted(count, percentDone(result), expected);
    };
  }

  private String write(CountResult result) {
    Range range = result.question().range();

    text.append(headline(result)).append('\n');
    if (result.status().error() != null) {
      line("stopped", result.status().error());
    }
    String ledger = result.question().ledger();
    if (result.verdict() == Verdict.INCOMPLETE && ledger != null) {
      String next = "; the same command continues from there, and its dry run tells what is left";
      line("ledger", "what was verified is in " + ledger + next);
    }
    if (result.question().drill() != null) {
      line("drill", "this run injected the fault '" + result.question().drill() + "' on purpose");
    }
    result.details().mismatches().stream().skip(1).forEach(next -> line("wrong", next.describe()));
    long unlisted = result.details().mismatchCount() - result.details().mismatches().size();
    if (unlisted > 0) {
      line("wrong", "and " + unlisted + " more");
    }
    if (result.verdict() == Verdict.MISMATCH && result.error() == null) {
      line("counted", result.totals().count() + ", of exactly " + result.totals().expected());
    }
    line("range", "losing positions " + result.question().family() + " for n in " + range);
    BigInteger resumed = result.totals().resumed();
    if (resumed.equals(range.size())) {
      line("resumed", "the ledger had the whole range, so this run tested nothing");
    } else if (resumed.signum() > 0) {
      line("resumed", Range.brief(resumed) + " numbers were already in the ledger");
    }
    String computing = duration(result.timing().computeSeconds()) + " computing, ";
    String startUp = duration(result.timing().startupSeconds()) + " start-up, ";
    line(
        "time",
        computing + startUp + duration(result.timing().waitSeconds()) + " waiting for executors");
    writeRuns(result.history());
    if (!result.details().executors().isEmpty()) {
      writeWork(result);
    }
    return text.toString();
  }

  private static int percentDone(CountResult result) {
    CountResult.Totals totals = result.totals();
    boolean scans = result.question().strategy() == Strategy.SCAN;
    BigInteger done = scans ? totals.tested().add(totals.resumed()) : totals.count();
    BigInteger all = scans ? result.question().range().size() : totals.expected();
    return done.multiply(BigInteger.valueOf(100)).divide(all.max(BigInteger.ONE)).intValue();
  }

  private void writeRuns(CountResult.History history) {
    List<RunShare> runs = Objects.requireNonNullElse(history.runs(), List.of());
    if (runs.size() > 1 || runs.stream().anyMatch(RunShare::endedAbruptly)) {
      line(
          "total",
          "%s computing, over the %s that the ledger has times of"
              .formatted(duration(history.totalComputeSeconds()), plural(runs.size(), "run")));
      int unlisted = Math.max(0, runs.size() - MOST_RUNS);
      if (unlisted > 0) {
        line("run", plural(unlisted, "earlier run") + ", which the JSON lists");
      }
      for (RunShare run : runs.subList(unlisted, runs.size())) {
        String work = percent(run.share()) + " of the work in " + duration(run.computeSeconds());
        String end = run.endedAbruptly() ? "; it ended abruptly" : "";
        line("run", "%s: %s, on Spark %s%s".formatted(run.startedAt(), work, run.spark(), end));
      }
    }
  }

  private void writeWork(CountResult result) {
    List<ExecutorReport> executors = result.details().executors();
    String rate = metric(result.timing().candidatesPerSecond()) + " candidates/s";
    if (result.question().strategy() == Strategy.PRUNE) {
      rate = metric(result.timing().matchesPerSecond()) + " matches/s, from " + rate + " tested";
    }
    if (result.totals().tested().signum() > 0) {
      line("rate", rate);
    }
    String kernels =
        executors.stream()
            .map(ExecutorReport::kernel)
            .filter(Objects::nonNull)
            .distinct()
            .collect(joining(" and "));
    if (!kernels.isEmpty()) {
      String method = kernels + " " + lowerCase(result.question().strategy());
      String partitions = plural(result.totals().partitions(), "partition");
      line("method", method + ", " + partitions + " on " + plural(executors.size(), "executor"));
    }
    if (executors.stream().anyMatch(executor -> !executor.id().equals("driver"))) {
      text.append('\n').append(table(executors).toText());
    }
  }

  private static Table table(List<ExecutorReport> executors) {
    Table table =
        new Table(
            "executor",
            "host",
            "kernel",
            "tasks",
            "failed",
            "tested",
            "rate/core",
            "cpu",
            "gc",
            "flags");
    for (ExecutorReport e : executors) {
      table.add(
          e.id(),
          e.host(),
          Objects.requireNonNullElse(e.kernel(), "-"),
          e.tasks(),
          e.failedAttempts(),
          metric(e.candidates().doubleValue()),
          metric(e.rate()) + "/s",
          duration(e.cpuSeconds()),
          duration(e.gcSeconds()),
          e.flags().stream().map(Enum::name).collect(joining(" ")));
    }
    return table;
  }

  private void line(String label, String value) {
    text.append(Figures.labelled(label, value));
  }
}
