package dev.nimsum.report;

import static dev.nimsum.base.Figures.lowerCase;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.commons.text.StringEscapeUtils.escapeHtml4;

import dev.nimsum.store.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;

/** A report: one HTML file with its data and its chart library inside. The browser draws. */
record Page(
    String title, String heading, String verdicts, String details, Object data, String script) {
  String toHtml() {
    Map<String, String> parts =
        Map.of(
            "title",
            escapeHtml4(title),
            "heading",
            heading,
            "style",
            resource("report.css"),
            "verdicts",
            verdicts,
            "details",
            details,
            // As an escape, no "<" can end the script element.
            "data",
            Json.line(data).replace("<", "\\u003c"),
            "library",
            resource("echarts/echarts.min.js"),
            "charts",
            resource("charts.js") + resource(script));
    // In one pass, so that a label that looks like a placeholder stays as it is.
    return Pattern.compile("\\{\\{(\\w+)}}")
        .matcher(resource("report.html"))
        .replaceAll(found -> Matcher.quoteReplacement(parts.getOrDefault(found.group(1), "")));
  }

  static String element(String tag, String text) {
    return "<%s>%s</%1$s>\n".formatted(tag, escapeHtml4(text));
  }

  /** Frames HTML in the verdict's colour. */
  static String verdict(Enum<?> verdict, String headline, String html) {
    return "<div class=\"verdict %s\">%s%s</div>\n"
        .formatted(lowerCase(verdict), element("h2", headline), html);
  }

  private static String resource(String name) {
    try {
      return IOUtils.toString(Objects.requireNonNull(Page.class.getResource(name)), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
