package dev.nimsum.scale.report;

import static dev.nimsum.base.Figures.lowerCase;
import static dev.nimsum.base.Figures.plural;

import dev.nimsum.page.ChartFiles;
import dev.nimsum.page.Document;
import dev.nimsum.page.Table;
import dev.nimsum.page.Tone;
import dev.nimsum.scale.Sweep;
import dev.nimsum.scale.Trial;
import dev.nimsum.store.Verdict;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Puts a sweep's summary and its page together. */
public final class SweepReport {
  private static final String SCRIPT = "scale/sweep.js";

  private final Sweep sweep;
  private final SweepFindings words;

  private SweepReport(Sweep sweep) {
    this.sweep = sweep;
    words = new SweepFindings(sweep);
  }

  public static String text(Sweep sweep) {
    SweepReport report = new SweepReport(sweep);
    return report.answer("").gap().and(report.figures(true)).toText();
  }

  /** Writes the page for some sweeps, by their labels. Each has its own forecast. */
  public static String page(Map<String, Sweep> byLabel) {
    return page(byLabel, byLabel.keySet());
  }

  public static String page(Map<String, Sweep> byLabel, Set<String> withForecast) {
    Document page = new Document();
    List<SweepComparison> comparisons = SweepComparison.among(byLabel);
    for (Sweep sweep : byLabel.values()) {
      page.and(sweep.hasUsualForecasts() ? new Document() : ForecastReport.of(sweep));
    }
    for (SweepComparison one : comparisons) {
      page.answer(Tone.UNJUDGED, one.answer(), SetUp.differences(byLabel, one));
    }
    byLabel.forEach((label, sweep) -> page.and(new SweepReport(sweep).answer(label + " \u2014 ")));
    page.charts();
    comparisons.forEach(one -> page.and(one.document()));
    byLabel.forEach(
        (label, sweep) -> {
          boolean forecasts = withForecast.contains(label) && sweep.hasUsualForecasts();
          page.heading("Figures: " + label).and(new SweepReport(sweep).figures(forecasts));
          page.heading("Measured on: " + label).table(SetUp.of(sweep));
        });
    String title = String.join(", ", byLabel.keySet());
    return page.toPage(title, "nimsum scaling report", List.copyOf(byLabel.entrySet()), SCRIPT);
  }

  /** Returns the page's charts as SVG, by their files' names. */
  public static Map<String, String> charts(Map<String, Sweep> byLabel) {
    return ChartFiles.draw(List.copyOf(byLabel.entrySet()), SCRIPT);
  }

  private Document answer(String label) {
    String trials =
        plural(sweep.points().stream().mapToLong(point -> point.samples().size()).sum(), "trial");
    String headline =
        switch (sweep.verdict()) {
          case VERIFIED -> "Verified: " + trials + ", each equal to the exact count";
          case MISMATCH ->
              "MISMATCH: a count differed from the exact one"
                  + (sweep.request().drill() == null ? "" : " (a drill: the fault was injected)");
          case INCOMPLETE -> "INCOMPLETE after " + trials + ": " + sweep.error();
        };

    String kind = lowerCase(sweep.mode()) + (sweep.mode().variesCores() ? " scaling" : " sweep");
    String what =
        "%s%s, %s, on %s"
            .formatted(
                label, kind, lowerCase(sweep.request().strategy()), sweep.environment().platform());
    Document basis = new Document().line(what).lines(words.doubts()).table(failures());
    List<String> findings = words.findings();
    if (sweep.verdict() != Verdict.VERIFIED) {
      return new Document()
          .answer(sweep.verdict(), headline, basis.onPage(page -> page.lines(findings)));
    }
    // A page leads with what the sweep was run for. In a terminal that comes last, next to the
    // prompt.
    Document onPage =
        new Document().lines(findings.subList(1, findings.size())).line(headline + ".").and(basis);
    Enum<?> colour = words.isVague() ? Tone.UNJUDGED : sweep.verdict();
    return new Document()
        .inText(text -> text.answer(sweep.verdict(), headline, basis))
        .onPage(page -> page.answer(colour, findings.get(0), onPage));
  }

  private Document figures(boolean withForecast) {
    return new Document()
        .table(PointsTable.of(sweep))
        .onPage(
            page ->
                page.line(
                    "The interval holds the true median time, with the confidence that is given in brackets. The spread is the trials' standard deviation over their mean. Brackets after a speed-up or an efficiency hold it with 95% confidence."))
        .and(withForecast ? ForecastReport.of(sweep) : new Document())
        .inText(text -> text.gap().lines(words.findings()));
  }

  private Table failures() {
    Table table = new Table("left out", "cores", "why");
    for (Trial trial : sweep.trials()) {
      String name = (trial.repeat() == 0 ? "warm-up " : "trial ") + trial.order();
      trial
          .mismatches()
          .forEach(wrong -> table.add(name, trial.setting().cores(), wrong.describe()));
      if (trial.error() != null) {
        table.add(name, trial.setting().cores(), trial.error());
      }
    }
    return table;
  }
}
