package dev.nimsum.compare;

import static dev.nimsum.base.Figures.plural;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.nimsum.base.ExitCode;
import dev.nimsum.base.Figures;
import dev.nimsum.page.Document;
import dev.nimsum.page.Table;
import dev.nimsum.page.Tone;
import dev.nimsum.stats.Finding;
import dev.nimsum.stats.Interval;
import dev.nimsum.stats.Words;
import dev.nimsum.store.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import org.apache.commons.collections4.ListUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A comparison's answer, and what stands behind it. */
public final class ComparisonReport {
  private record Drawn(
      String name,
      @Nullable Interval time,
      @Nullable Interval startup,
      List<Double> seconds,
      List<Double> ratios) {}

  private ComparisonReport() {}

  public static String text(Comparison comparison) {
    return document(comparison).toText();
  }

  public static String page(Comparison comparison) {
    List<Drawn> sides = new ArrayList<>();
    for (Comparison.Side side : comparison.sides()) {
      List<Double> seconds = side.runs().stream().map(Comparison.Run::computeSeconds).toList();
      sides.add(
          new Drawn(side.name(), side.time(), side.startup(), seconds, comparison.ratiosOf(side)));
    }
    return document(comparison)
        .toPage(
            sides.stream().map(Drawn::name).collect(joining(", ")),
            "nimsum comparison",
            Map.of("sides", sides, "limit", requireNonNullElse(comparison.limit(), 0.0)),
            "compare/comparison.js");
  }

  public static String headline(Comparison comparison) {
    String answers = answers(comparison);
    if (comparison.verdict() == Verdict.MISMATCH
        || answers.isEmpty()
        || (comparison.error() != null && !comparison.ranOutOfTime())) {
      return comparison.verdict() + ": " + comparison.error();
    }
    return answers;
  }

  public static List<String> warnings(Comparison comparison) {
    return comparison.rounds() > 0 && comparison.differences().isEmpty()
        ? List.of(
            "nothing that the counts record differs between the sides; check that each runs what you meant")
        : List.of();
  }

  /** Holds each side's time against the first's. */
  private static String answers(Comparison comparison) {
    StringJoiner answers = new StringJoiner("; ");
    for (Comparison.Side side : comparison.sides()) {
      if (side.time() != null) {
        answers.add(Words.answer(side.name(), comparison.sides().get(0).name(), side.time()));
      }
    }
    return answers.toString();
  }

  private static Document document(Comparison comparison) {
    Enum<?> colour = comparison.exitCode() == ExitCode.UNFIT ? Tone.FAILED : comparison.verdict();
    Document document =
        new Document()
            .answer(colour, headline(comparison), remarks(comparison))
            .charts()
            .gap()
            .table(sides(comparison));
    if (comparison.starts() > 0) {
      document.line(
          "A cold count is one run, and the start-up rests on a few. Both can differ by a third between identical sides.");
    }
    if (!comparison.differences().isEmpty()) {
      document.gap().table(differences(comparison));
    }
    String run = "Run " + comparison.runId() + ", started " + comparison.header().startedAt() + ".";
    return document.onPage(
        page -> page.heading("What the sides share").table(shared(comparison)).line(run));
  }

  private static Document remarks(Comparison comparison) {
    Document remarks = new Document();
    if (comparison.finding() != null) {
      remarks.item("limit", describe(comparison.finding(), requireNonNull(comparison.limit())));
    }
    if (comparison.rounds() == 0) {
      return remarks;
    }
    remarks.item("noise", describeNoise(comparison));
    if (!comparison.differences().isEmpty()) {
      remarks.item(
          "differs",
          "The sides differ in " + String.join(", ", comparison.differences().keySet()) + ".");
    }
    return remarks
        .item("method", describeMethod(comparison))
        .items("warning", "", warnings(comparison));
  }

  private static String describeNoise(Comparison comparison) {
    List<Interval> times =
        comparison.sides().stream().map(Comparison.Side::time).filter(Objects::nonNull).toList();
    String brackets = " The true ratio lies within the brackets, with 95% confidence.";
    if (comparison.finding() == Finding.OPEN
        || (comparison.finding() == null && times.stream().anyMatch(Words::isUnsettled))) {
      double needed = comparison.secondsNeeded().orElse(0);
      String guess = needed > 0 ? ", perhaps " + Figures.roughly(needed) + " in all" : "";
      return "The noise still hides the answer. Run the same command with more time"
          + guess
          + ". A stored comparison goes on from where it stopped.";
    }
    return times.stream().allMatch(time -> time.holds(1))
        ? "Any difference is within the noise." + brackets
        : "The difference is more than noise." + brackets;
  }

  private static String describeMethod(Comparison comparison) {
    String rounds =
        plural(comparison.rounds(), "round") + " in " + Figures.duration(comparison.seconds());
    if (comparison.starts() == 0) {
      return rounds
          + ". In each, every side ran whole in new JVMs, so its time includes their warm-up.";
    }
    return "%s. The sides took turns in warm JVMs, which were started %s."
        .formatted(rounds, plural(comparison.starts(), "time"));
  }

  private static String describe(Finding finding, double share) {
    String percent = Figures.rounded(100 * share, 6).stripTrailingZeros().toPlainString();
    String limit = "the limit of " + percent + "%";
    return switch (finding) {
      case SLOWER -> "SLOWER than " + limit + ".";
      case NOT_SLOWER -> "Shown to be within " + limit + ".";
      case OPEN, MISMATCH -> "OPEN: " + limit + " is not settled.";
    };
  }

  private static Table sides(Comparison comparison) {
    boolean tookTurns = comparison.starts() > 0;
    Table table =
        new Table(
            "side",
            "time ratio",
            tookTurns ? "a warm turn" : "a count",
            tookTurns ? "a whole cold count" : "",
            "start-up",
            "command");
    for (Comparison.Side side : comparison.sides()) {
      table.add(
          side.name(),
          side.time() == null
              ? "-"
              : Table.figure(side.time().estimate(), side.time().describe(Figures::amount, "")),
          median(side, Comparison.Run::computeSeconds),
          side.coldSeconds() == null ? "" : Table.time(side.coldSeconds()),
          median(side, Comparison.Run::startupSeconds),
          side.command());
    }
    return table;
  }

  private static Table differences(Comparison comparison) {
    List<String> names = comparison.sides().stream().map(Comparison.Side::name).toList();
    Table table = new Table(ListUtils.union(List.of("what differs"), names));
    for (Map.Entry<String, Map<String, String>> field : comparison.differences().entrySet()) {
      List<String> row = new ArrayList<>(List.of(field.getKey()));
      names.forEach(name -> row.add(StringUtils.defaultIfEmpty(field.getValue().get(name), "-")));
      table.add(row.toArray());
    }
    return table;
  }

  private static Table shared(Comparison comparison) {
    Map<String, String> shared = new TreeMap<>(comparison.sides().get(0).environment());
    shared.keySet().removeAll(comparison.differences().keySet());
    Table table = new Table("field", "value");
    shared.forEach(table::add);
    return table;
  }

  private static Object median(Comparison.Side side, ToDoubleFunction<Comparison.Run> time) {
    return side.runs().isEmpty()
        ? "-"
        : Table.time(Figures.median(side.runs().stream().mapToDouble(time)));
  }
}
