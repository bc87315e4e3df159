package dev.nimsum.report;

import static dev.nimsum.report.Page.element;
import static java.util.stream.Collectors.joining;

import dev.nimsum.scale.Sweep;
import java.util.List;
import java.util.Map;

/** The report of sweeps. */
public final class SweepPage {
  private SweepPage() {}

  /** Writes the page for sweeps of one mode, by their labels. */
  public static String of(Map<String, Sweep> byLabel) {
    StringBuilder verdicts = new StringBuilder();
    StringBuilder details = new StringBuilder();
    for (Map.Entry<String, Sweep> entry : byLabel.entrySet()) {
      SweepText text = new SweepText(entry.getValue());
      String caveats = text.caveats().stream().map(line -> element("p", line)).collect(joining());
      verdicts.append(
          Page.verdict(
              entry.getValue().verdict(),
              text.verdict(),
              element("p", entry.getKey() + " \u2014 " + text.description())
                  + caveats
                  + text.failures().toHtml()));
      details.append(details(entry.getKey(), text));
    }
    for (Comparison comparison : Comparison.among(byLabel)) {
      verdicts.append(element("h3", comparison.title())).append(comparison.table().toHtml());
    }
    String title = String.join(", ", byLabel.keySet());
    return new Page(
            title,
            "nimsum scaling report",
            verdicts.toString(),
            details.toString(),
            List.copyOf(byLabel.entrySet()),
            "sweep.js")
        .toHtml();
  }

  private static String details(String label, SweepText text) {
    return element("h2", "Figures: " + label)
        + text.points().toHtml()
        + element(
            "p",
            "The interval is a confidence interval for the median; the spread is the standard deviation over the mean.")
        + text.notes().stream().map(note -> element("p", note)).collect(joining())
        + (text.forecasts().isEmpty()
            ? ""
            : element("h3", "Forecast (extrapolation, not measured)"))
        + text.forecasts().toHtml()
        + element("h3", "Measured on")
        + text.machines().toHtml()
        + text.settings().toHtml();
  }
}
