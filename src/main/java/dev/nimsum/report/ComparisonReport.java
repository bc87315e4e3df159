package dev.nimsum.report;

import static dev.nimsum.base.Figures.plural;
import static dev.nimsum.base.Figures.threeDigits;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.nimsum.base.ExitCode;
import dev.nimsum.base.Figures;
import dev.nimsum.check.verdict.TestReport;
import dev.nimsum.scale.Comparison;
import dev.nimsum.scale.Interval;
import dev.nimsum.store.Verdict;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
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
    List<Drawn> sides =
        comparison.sides().stream()
            .map(
                side ->
                    new Drawn(
                        side.name(),
                        side.time(),
                        side.startup(),
                        side.runs().stream().map(Comparison.Run::computeSeconds).toList(),
                        comparison.ratiosOf(side)))
            .toList();
    return document(comparison)
        .toPage(
            sides.stream().map(Drawn::name).collect(joining(", ")),
            "nimsum comparison",
            Map.of("sides", sides, "limit", requireNonNullElse(comparison.limit(), 0.0)),
            "comparison.js");
  }

  public static String headline(Comparison comparison) {
    String answers = answers(comparison, Comparison.Side::time);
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

  private static String answers(
      Comparison comparison, Function<Comparison.Side, @Nullable Interval> of) {
    return comparison.sides().stream()
        .flatMap(
            side ->
                Stream.ofNullable(of.apply(side))
                    .map(
                        ratio ->
                            Words.answer(side.name(), comparison.sides().get(0).name(), ratio)))
        .collect(joining("; "));
  }

  private static Document document(Comparison comparison) {

    Document under =
        new Document()
            .items(
                "limit",
                "",
                Stream.ofNullable(comparison.finding())
                    .map(
                        finding ->
                            switch (finding) {
                              case SLOWER -> "SLOWER than the limit of %s%%";
                              case NOT_SLOWER -> "shown to be within the limit of %s%%";
                              case OPEN ->
                                  "OPEN: the limit of %s%% is not settled; more time can continue it";
                            })
                    .map(
                        words ->
                            words.formatted(threeDigits(100 * requireNonNull(comparison.limit()))))
                    .toList())
            .items(
                "also",
                "",
                Stream.of(answers(comparison, Comparison.Side::startup))
                    .filter(line -> !line.isEmpty())
                    .map(line -> "in start-up, " + line)
                    .toList())
            .items(
                "rounds",
                "",
                List.of(
                    "%s in %s, each in a random order; the intervals hold the median ratio at 95%%, however often they are looked at"
                        .formatted(
                            plural(comparison.rounds(), "round"),
                            Figures.duration(comparison.seconds()))))
            .items("warning", "", warnings(comparison));

    Table sides = new Table("side", "computing", "start-up", "time for the same work", "command");
    comparison
        .sides()
        .forEach(
            side ->
                sides.add(
                    side.name(),
                    median(side, Comparison.Run::computeSeconds),
                    median(side, Comparison.Run::startupSeconds),
                    side.time() == null ? "-" : Words.interval(side.time(), Figures::amount, ""),
                    side.command()));
    Table differences =
        new Table(
            Stream.concat(
                    Stream.of("what differs"),
                    comparison.sides().stream().map(Comparison.Side::name))
                .toArray(String[]::new));
    comparison
        .differences()
        .forEach(
            (field, values) ->
                differences.add(
                    Stream.concat(
                            Stream.of(field),
                            comparison.sides().stream()
                                .map(
                                    side ->
                                        StringUtils.defaultIfEmpty(values.get(side.name()), "-")))
                        .toArray()));
    Table common = new Table("field", "value");
    comparison.sides().get(0).environment().entrySet().stream()
        .filter(one -> !comparison.differences().containsKey(one.getKey()))
        .forEach(one -> common.add(one.getKey(), one.getValue()));

    return new Document()
        .answer(
            comparison.exitCode() == ExitCode.UNFIT
                ? TestReport.Outcome.FAILED
                : comparison.verdict(),
            headline(comparison),
            under)
        .charts()
        .gap()
        .table(sides)
        .and(differences.isEmpty() ? new Document() : new Document().gap().table(differences))
        .onPage(
            page ->
                page.heading("What the sides share")
                    .table(common)
                    .line(
                        "Run " + comparison.runId() + ", started " + comparison.startedAt() + "."));
  }

  private static String median(Comparison.Side side, ToDoubleFunction<Comparison.Run> time) {
    return side.runs().isEmpty()
        ? "-"
        : Figures.duration(Figures.median(side.runs().stream().mapToDouble(time)));
  }
}
