package dev.nimsum.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.apache.commons.text.StringEscapeUtils.escapeHtml4;

import dev.nimsum.scaling.Sweep;
import dev.nimsum.storage.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;

/** The report: one HTML file with its data and its chart library inside. The browser draws. */
public final class SweepPage {
  private SweepPage() {}

  /** Writes the page for sweeps of one mode, by their labels. */
  public static String of(Map<String, Sweep> byLabel) {
    StringBuilder verdicts = new StringBuilder();
    StringBuilder details = new StringBuilder();
    for (Map.Entry<String, Sweep> entry : byLabel.entrySet()) {
      SweepText text = new SweepText(entry.getValue());
      verdicts
          .append("<div class=\"verdict " + Figures.lowerCase(entry.getValue().verdict()) + "\">")
          .append(element("h2", text.verdict()))
          .append(element("p", entry.getKey() + " \u2014 " + text.description()))
          .append(text.caveats().stream().map(line -> element("p", line)).collect(joining()))
          .append(text.failures().toHtml())
          .append("</div>\n");
      details.append(details(entry.getKey(), text));
    }
    for (Comparison comparison : Comparison.among(byLabel)) {
      verdicts.append(element("h3", comparison.title())).append(comparison.table().toHtml());
    }
    Map<String, String> parts =
        Map.of(
            "title", escapeHtml4(String.join(", ", byLabel.keySet())),
            "style", resource("report.css"),
            "verdicts", verdicts.toString(),
            "details", details.toString(),
            // As an escape, no "<" can end the script element.
            "data", Json.write(List.copyOf(byLabel.entrySet())).replace("<", "\\u003c"),
            "library", resource("echarts/echarts.min.js"),
            "charts", resource("report.js"));
    // In one pass, so that a label that looks like a placeholder stays as it is.
    return Pattern.compile("\\{\\{(\\w+)}}")
        .matcher(resource("report.html"))
        .replaceAll(found -> Matcher.quoteReplacement(parts.getOrDefault(found.group(1), "")));
  }

  private static String details(String label, SweepText text) {
    return element("h2", "Figures: " + label)
        + text.points().toHtml()
        + text.notes().stream().map(note -> element("p", note)).collect(joining())
        + (text.forecasts().isEmpty()
            ? ""
            : element("h3", "Forecast (extrapolation, not measured)"))
        + text.forecasts().toHtml()
        + element("h3", "Measured on")
        + text.machines().toHtml()
        + text.settings().toHtml();
  }

  private static String element(String tag, String text) {
    return "<%s>%s</%1$s>\n".formatted(tag, escapeHtml4(text));
  }

  private static String resource(String name) {
    try {
      return IOUtils.toString(Objects.requireNonNull(SweepPage.class.getResource(name)), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
