package dev.nimsum.compare;

import dev.nimsum.base.UsageException;
import dev.nimsum.compare.Comparison.Run;
import dev.nimsum.compare.Comparison.Side;
import dev.nimsum.spark.UnfinishedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.commons.collections4.ListUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A comparison's measurements so far. It lets in only what can be pooled with the earlier ones. */
final class Rounds {
  /** These must stay from round to round. A cluster may offer other machines each time. */
  private static final List<String> BUILD =
      List.of("version", "commit", "spark", "jvm", "machines.kernel");

  private record Seen(@Nullable String runId, double computeSeconds) {}

  private final List<Side> described;
  private final List<List<Run>> runs = new ArrayList<>();
  private final Set<Seen> seen = new HashSet<>();
  private boolean continuing;
  private boolean mismatch;

  Rounds(List<Side> earlier) {
    described = new ArrayList<>(earlier);
    for (Side side : earlier) {
      runs.add(new ArrayList<>(side.runs()));
      side.runs().forEach(run -> seen.add(new Seen(run.runId(), run.computeSeconds())));
    }
    continuing = count() > 0;
  }

  int count() {
    return runs.get(0).size();
  }

  /** Returns how often the sides were started to take turns. */
  int starts() {
    return count() == 0 ? 0 : runs.get(0).get(count() - 1).start();
  }

  boolean hasMismatch() {
    return mismatch;
  }

  Side side(int index) {
    return described.get(index);
  }

  List<Side> sides() {
    return IntStream.range(0, runs.size())
        .mapToObj(i -> side(i).withRuns(List.copyOf(runs.get(i))))
        .toList();
  }

  /** Returns the sides' numbers in a fresh random order. */
  List<Integer> order(Random random) {
    List<Integer> order = new ArrayList<>(IntStream.range(0, runs.size()).boxed().toList());
    Collections.shuffle(order, random);
    return order;
  }

  /** Reads what a side printed. {@code exit} says how its command failed, if it did. */
  PrintedCount read(int index, String output, String exit) throws UnfinishedException {
    String name = side(index).name();
    PrintedCount count;
    try {
      count = PrintedCount.parse(output);
    } catch (IOException | IllegalArgumentException e) {
      throw new UnfinishedException(
          name + " failed: " + StringUtils.defaultIfEmpty(exit, e.getMessage()));
    }
    mismatch = count.wrong();
    if (mismatch || !exit.isEmpty()) {
      String what = mismatch ? " gave a wrong count" : " failed";
      throw new UnfinishedException(name + what + (exit.isEmpty() ? "" : ": " + exit));
    }
    return count;
  }

  /** Refuses whole runs that cannot be pooled with the earlier ones, and notes what they ran on. */
  void admit(List<PrintedCount> counts) throws UnfinishedException {
    if (!agree(counts, PrintedCount.STRATEGY) && !agree(counts, PrintedCount.RANGE)) {
      throw new UsageException(
          "the sides count different ranges by different strategies, whose rates cannot be compared; give them one range or one strategy");
    }
    for (int i = 0; i < counts.size(); i++) {
      PrintedCount count = counts.get(i);
      if (!seen.add(new Seen(count.runId(), count.computeSeconds()))) {
        throw new UsageException(
            "%s printed run %s again; a side must run a new count each time"
                .formatted(side(i).name(), count.runId()));
      }
      if (continuing) {
        requireSameSetUp(side(i), count);
      }
      requireSameBuild(i, count);
      described.set(i, side(i).withEnvironment(count.environment()));
    }
    continuing = false;
  }

  private static void requireSameSetUp(Side side, PrintedCount count) {
    Set<String> fields = new TreeSet<>(side.environment().keySet());
    fields.addAll(count.environment().keySet());
    fields.remove("machines.host");
    for (String field : ListUtils.union(BUILD, List.copyOf(fields))) {
      Optional<String> change = changeOf(field, side, count);
      if (change.isPresent()) {
        throw new UsageException(
            change.get()
                + "; the stored rounds cannot be continued, so choose another output folder");
      }
    }
  }

  void requireSameBuild(int index, PrintedCount count) throws UnfinishedException {
    for (String field : BUILD) {
      Optional<String> change = changeOf(field, side(index), count);
      if (change.isPresent()) {
        throw new UnfinishedException(change.get() + "; start again, in another folder");
      }
    }
  }

  private static Optional<String> changeOf(String field, Side side, PrintedCount count) {
    String before = side.environment().getOrDefault(field, "none");
    String now = count.environment().getOrDefault(field, "none");
    boolean isFirstRun = side.environment().isEmpty();
    return isFirstRun || before.equals(now)
        ? Optional.empty()
        : Optional.of(
            "the %s of %s has changed from %s to %s".formatted(field, side.name(), before, now));
  }

  static boolean agree(List<PrintedCount> counts, String field) {
    return counts.stream().map(count -> count.environment().get(field)).distinct().count() == 1;
  }

  /** Keeps each side's whole run in a new JVM, to show beside its turns. */
  void keepAsCold(List<PrintedCount> counts) {
    for (int i = 0; i < counts.size(); i++) {
      described.set(i, side(i).withColdSeconds(counts.get(i).computeSeconds()));
    }
  }

  /**
   * Adds a round, unless a driver stood still in it.
   *
   * @param start which start of the sides its turns belong to, or 0 for whole runs
   */
  void add(List<PrintedCount> counts, List<Integer> order, int start) {
    if (counts.stream().anyMatch(PrintedCount::disturbed)) {
      return;
    }
    boolean byRate = agree(counts, PrintedCount.STRATEGY);
    boolean hasStartUp = start == 0 || start != starts();
    for (int i = 0; i < counts.size(); i++) {
      PrintedCount count = counts.get(i);
      double work = byRate ? count.work().doubleValue() : 1;
      double startUp = hasStartUp ? count.startupSeconds() : 0;
      String runId = start == 0 ? count.runId() : null;
      int place = order.indexOf(i) + 1;
      runs.get(i).add(new Run(place, work, count.computeSeconds(), startUp, start, runId));
    }
  }
}
