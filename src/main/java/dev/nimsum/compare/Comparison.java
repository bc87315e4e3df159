package dev.nimsum.compare;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JsonNode;
import dev.nimsum.stats.Finding;
import dev.nimsum.stats.Interval;
import dev.nimsum.store.Header;
import dev.nimsum.store.Json;
import dev.nimsum.store.MayBeAbsent;
import dev.nimsum.store.Result;
import dev.nimsum.store.Verdict;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.jspecify.annotations.Nullable;

/**
 * Commands that were timed against each other, as printed and stored. docs/json.md explains it.
 *
 * @param finding how the sides stand against the limit, if there is one
 * @param seconds how long the rounds took
 * @param differences for each field of the environments that differs, each side's value
 */
public record Comparison(
    @JsonUnwrapped Header header,
    Verdict verdict,
    @MayBeAbsent @Nullable String error,
    @MayBeAbsent @Nullable Double limit,
    @MayBeAbsent @Nullable Finding finding,
    int rounds,
    double seconds,
    List<Side> sides,
    Map<String, Map<String, String>> differences)
    implements Result {
  public static final String KIND = "comparison";

  /** With no limit, a difference this small is not worth more rounds. */
  private static final double NEGLIGIBLE = 0.02;

  private static final double RISK = 0.05;
  static final int FEWEST_STARTS = 3;

  /** Looking at the starts' interval after each start gives about this many chances to err. */
  private static final int LOOKS = 4;

  private static final String OUT_OF_TIME = "the time ran out with the limit unsettled";

  /**
   * One command. The first is the reference.
   *
   * @param time its time for the same work, over the reference's
   * @param runs one for each round
   * @param coldSeconds the computing time of a whole run in a new JVM, if the runs are turns
   */
  @RecordBuilder
  public record Side(
      String name,
      String command,
      @MayBeAbsent @Nullable Interval time,
      @MayBeAbsent @Nullable Interval startup,
      Map<String, String> environment,
      List<Run> runs,
      @MayBeAbsent @Nullable Double coldSeconds)
      implements ComparisonSideBuilder.With {
    public static Side of(String name, String command) {
      return new Side(name, command, null, null, Map.of(), List.of(), null);
    }
  }

  /**
   * A whole run of a side, or one of its turns.
   *
   * @param place where it came in its round, from 1
   * @param startupSeconds 0 for any turn but the first after a start
   * @param start which start of the sides a turn belongs to, from 1; 0 for a whole run
   */
  public record Run(
      int place,
      double work,
      double computeSeconds,
      double startupSeconds,
      @MayBeAbsent int start,
      @MayBeAbsent @Nullable String runId) {}

  /** Works out the intervals and the verdict from the runs. */
  static Comparison of(
      Header header,
      List<Side> measured,
      @Nullable Double limit,
      double seconds,
      @Nullable String error,
      boolean mismatch) {
    Side reference = measured.get(0);
    double risk = RISK / (measured.size() - 1);
    List<Side> sides = new ArrayList<>(List.of(reference));
    for (Side side : measured.subList(1, measured.size())) {
      sides.add(
          side.withTime(timeOf(side, reference, risk))
              .withStartup(interval(ratios(side, reference, Run::startupSeconds), risk)));
    }

    Finding finding = findingOf(sides, limit);
    String why = error == null && finding == Finding.OPEN ? OUT_OF_TIME : error;
    Verdict verdict = Verdict.of(mismatch, why == null);
    int rounds = reference.runs.size();
    return new Comparison(
        header, verdict, why, limit, finding, rounds, seconds, sides, differencesAmong(sides));
  }

  /** Turns from one start share their JVMs' luck, so both starts and rounds must agree. */
  private static @Nullable Interval timeOf(Side side, Side reference, double risk) {
    double[] ratios = ratios(side, reference, Comparison::timeForAUnit);
    Interval ofRounds = interval(ratios, risk);
    if (ofRounds == null || side.runs.get(0).start == 0) {
      return ofRounds;
    }
    Map<Integer, DescriptiveStatistics> byStart = new TreeMap<>();
    for (int round = 0; round < ratios.length; round++) {
      byStart
          .computeIfAbsent(side.runs.get(round).start, start -> new DescriptiveStatistics())
          .addValue(Math.log(ratios[round]));
    }
    double[] medians =
        byStart.values().stream()
            .filter(start -> start.getN() >= TurnSeries.FEWEST_ROUNDS)
            .mapToDouble(start -> start.getPercentile(50))
            .toArray();
    if (medians.length < FEWEST_STARTS) {
      return Interval.unbounded(ofRounds.estimate());
    }
    return ofRounds.including(Interval.ofMeanOfLogarithms(medians, 1 - risk / LOOKS));
  }

  private static Map<String, Map<String, String>> differencesAmong(List<Side> sides) {
    Set<String> fields = new HashSet<>();
    sides.forEach(side -> fields.addAll(side.environment.keySet()));
    Map<String, Map<String, String>> differences = new TreeMap<>();
    for (String field : fields) {
      Map<String, String> valueBySide = new LinkedHashMap<>();
      sides.forEach(side -> valueBySide.put(side.name, side.environment.getOrDefault(field, "")));
      if (Set.copyOf(valueBySide.values()).size() > 1) {
        differences.put(field, valueBySide);
      }
    }
    return differences;
  }

  private static double timeForAUnit(Run run) {
    return run.computeSeconds / run.work;
  }

  private static double[] ratios(Side side, Side reference, ToDoubleFunction<Run> time) {
    double[] own = side.runs.stream().mapToDouble(time).toArray();
    return IntStream.range(0, own.length)
        .mapToDouble(round -> own[round] / time.applyAsDouble(reference.runs.get(round)))
        .filter(ratio -> ratio > 0 && Double.isFinite(ratio))
        .toArray();
  }

  /** Returns a side's computing time over the reference's, round by round. */
  public List<Double> ratiosOf(Side side) {
    return DoubleStream.of(ratios(side, sides.get(0), Comparison::timeForAUnit)).boxed().toList();
  }

  private static @Nullable Interval interval(double[] ratios, double risk) {
    return ratios.length == 0 ? null : Interval.ofMedianAtAnyTime(ratios, risk);
  }

  /** Returns the worst side's. */
  private static @Nullable Finding findingOf(List<Side> sides, @Nullable Double limit) {
    if (limit == null) {
      return null;
    }
    Finding worst = Finding.NOT_SLOWER;
    for (Side side : sides.subList(1, sides.size())) {
      worst =
          ObjectUtils.max(worst, side.time == null ? Finding.OPEN : Finding.of(side.time, limit));
    }
    return worst;
  }

  /** Returns it as it stands against another limit. Its intervals hold whatever it stopped for. */
  public Comparison against(double otherLimit) {
    String otherError = ranOutOfTime() ? null : error;
    return of(header, sides, otherLimit, seconds, otherError, verdict == Verdict.MISMATCH);
  }

  /** Returns how often the sides were started to take turns, or 0 if they ran whole. */
  public int starts() {
    return rounds == 0 ? 0 : sides.get(0).runs.get(rounds - 1).start;
  }

  /** Guesses the whole time that an open limit needs. An interval narrows with the root of time. */
  public OptionalDouble secondsNeeded() {
    if (limit == null || finding != Finding.OPEN) {
      return OptionalDouble.empty();
    }
    return sides.stream()
        .map(Side::time)
        .filter(time -> time != null && time.bounded())
        .mapToDouble(time -> seconds * timesAsLongToSettle(time, limit))
        .max();
  }

  private static double timesAsLongToSettle(Interval time, double limit) {
    double reach = Math.log(time.high() / time.low()) / 2;
    double distance = Math.max(NEGLIGIBLE / 2, Math.abs(Math.log(time.estimate() / (1 + limit))));
    return Math.max(1, Math.pow(reach / distance, 2));
  }

  public boolean ranOutOfTime() {
    return OUT_OF_TIME.equals(error);
  }

  /** Tells whether more rounds are not needed. */
  boolean settled() {
    return finding != null
        ? finding != Finding.OPEN
        : sides.stream().skip(1).allMatch(side -> side.time != null && isTelling(side.time));
  }

  /** Tells whether it shows a difference, or that any is negligible. */
  private static boolean isTelling(Interval time) {
    return !time.holds(1) || (time.high() <= 1 + NEGLIGIBLE && time.low() >= 1 / (1 + NEGLIGIBLE));
  }

  /** Reads a stored one. Its verdict stands as it was judged, unless the file contradicts it. */
  public static Comparison read(JsonNode tree) throws IOException {
    Comparison stored = Json.bind(Header.requireKind(tree, KIND), Comparison.class);
    if (stored.sides.size() < 2
        || stored.sides.stream().anyMatch(side -> side.runs.size() != stored.rounds)
        || stored.finding != findingOf(stored.sides, stored.limit)
        || (stored.verdict == Verdict.VERIFIED && (stored.error != null || stored.rounds == 0))) {
      throw new IOException("its sides do not bear out its verdict");
    }
    return stored;
  }

  @Override
  public int exitCode() {
    return verdict == Verdict.VERIFIED && finding != null ? finding.exitCode() : verdict.exitCode();
  }
}
