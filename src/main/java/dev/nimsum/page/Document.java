package dev.nimsum.page;

import static dev.nimsum.base.Figures.lowerCase;
import static dev.nimsum.base.Figures.printable;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.apache.commons.text.StringEscapeUtils.escapeHtml4;

import dev.nimsum.base.Figures;
import dev.nimsum.store.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;

/** A report, which can be written as text for a terminal or as HTML for a page. */
public final class Document {
  private static final int MOST_LINES = 10;
  private static final int MOST_CARDS = 25;

  private record Block(Supplier<String> text, Supplier<String> html) {}

  /** A finding, its evidence, and what to do about it. */
  public record Card(String title, String titleInALine, List<String> evidence, String nextStep) {}

  private final List<Block> blocks = new ArrayList<>();

  private Document add(Supplier<String> text, Supplier<String> html) {
    blocks.add(new Block(text, html));
    return this;
  }

  /** Adds the answer. A page frames it and {@code under} in the verdict's colour. */
  public Document answer(Enum<?> verdict, String headline, Document under) {
    return add(
        () -> printable(headline) + "\n" + under.toText(),
        () ->
            "<div class=\"verdict %s\">%s%s</div>\n"
                .formatted(lowerCase(verdict), element("h2", headline), under.toHtml()));
  }

  public Document warning(String line) {
    return add(
        () -> printable(line) + "\n",
        () -> "<div class=\"drill\">" + element("p", line) + "</div>\n");
  }

  public Document heading(String title) {
    return add(() -> "\n" + printable(title) + "\n", () -> element("h2", title));
  }

  public Document line(String line) {
    return add(() -> printable(line) + "\n", () -> element("p", line));
  }

  public Document lines(List<String> lines) {
    lines.forEach(this::line);
    return this;
  }

  /** Adds a line that a {@link #link} leads to. */
  public Document target(String id, String line) {
    return add(
        () -> printable(line) + "\n",
        () -> "<div id=\"" + id + "\">" + element("p", line) + "</div>\n");
  }

  public Document link(String id, String words) {
    return add(() -> "", () -> "<p><a href=\"#" + id + "\">" + escapeHtml4(words) + "</a></p>\n");
  }

  public Document gap() {
    return add(() -> "\n", () -> "");
  }

  /** Adds a list. Text has its first lines, each labelled; a page has all, under a heading. */
  public Document items(String label, String heading, List<String> items) {
    String title = heading.isEmpty() ? "" : element("h2", heading);
    return add(() -> labelled(label, items), () -> items.isEmpty() ? "" : title + list(items));
  }

  public Document item(String label, String item) {
    return items(label, "", List.of(item));
  }

  public Document terms(String heading, Map<String, String> terms) {
    StringBuilder text = new StringBuilder();
    List<String> items = new ArrayList<>();
    terms.forEach(
        (term, meaning) -> {
          text.append(Figures.labelled(term, meaning));
          items.add(term + ": " + meaning);
        });
    return add(text::toString, () -> element("h2", heading) + list(items));
  }

  public Document cards(String label, String heading, List<Card> cards) {
    return add(
        () -> labelled(label, cards.stream().map(Card::titleInALine).toList()),
        () -> cards.isEmpty() ? "" : element("h2", heading) + articles(label, cards));
  }

  private static String articles(String label, List<Card> cards) {
    StringBuilder html = new StringBuilder();
    for (Card card : cards.subList(0, Math.min(MOST_CARDS, cards.size()))) {
      html.append("<article class=\"" + label + "\">")
          .append(element("h3", card.title))
          .append(list(card.evidence));
      html.append(element("p", "Next: " + card.nextStep)).append("</article>\n");
    }
    int more = cards.size() - MOST_CARDS;
    String rest = more + " more are in the table below, and in results.json.";
    return html + (more > 0 ? element("p", rest) : "");
  }

  public Document table(Table table) {
    return add(() -> table.isEmpty() ? "" : table.toText(), table::toHtml);
  }

  /** Marks where the browser draws. */
  public Document charts() {
    String without = element("p", "The charts need JavaScript. The tables hold the same figures.");
    return add(() -> "", () -> "<noscript>" + without + "</noscript>\n<div id=\"charts\"></div>\n");
  }

  public Document onPage(UnaryOperator<Document> part) {
    return add(() -> "", () -> part.apply(new Document()).toHtml());
  }

  public Document inText(UnaryOperator<Document> part) {
    return add(() -> part.apply(new Document()).toText(), () -> "");
  }

  public Document and(Document more) {
    return add(more::toText, more::toHtml);
  }

  public String toText() {
    return blocks.stream().map(block -> block.text.get()).collect(joining());
  }

  public String toHtml() {
    return blocks.stream().map(block -> block.html.get()).collect(joining());
  }

  /** Makes one file of it, with the charts' data, their script and its library inside. */
  public String toPage(String title, String heading, Object data, String script) {
    Map<String, String> parts = new HashMap<>();
    parts.put("title", escapeHtml4(title));
    parts.put("heading", heading);
    parts.put("style", resource("report.css"));
    parts.put("body", toHtml());
    // As an escape, no "<" can end the script element.
    parts.put("data", Json.line(data).replace("<", "\\u003c"));
    parts.put("library", resource("echarts/echarts.min.js"));
    String shared = resource("charts.js") + resource("browser.js") + resource("tables.js");
    parts.put("scripts", shared + resource("/dev/nimsum/" + script));
    // In one pass, so that a label that looks like a placeholder stays as it is.
    return Pattern.compile("\\{\\{(\\w+)}}")
        .matcher(resource("report.html"))
        .replaceAll(found -> Matcher.quoteReplacement(parts.getOrDefault(found.group(1), "")));
  }

  private static String labelled(String label, List<String> lines) {
    List<String> shown = new ArrayList<>(lines.subList(0, Math.min(MOST_LINES, lines.size())));
    if (lines.size() > MOST_LINES) {
      shown.add("and " + (lines.size() - MOST_LINES) + " more");
    }
    return shown.stream().map(line -> Figures.labelled(label, line)).collect(joining());
  }

  private static String list(List<String> items) {
    return items.stream().map(item -> element("li", item)).collect(joining("", "<ul>", "</ul>\n"));
  }

  private static String element(String tag, String text) {
    return "<%s>%s</%1$s>\n".formatted(tag, escapeHtml4(printable(text)));
  }

  static String resource(String name) {
    try {
      return IOUtils.toString(
          requireNonNull(Document.class.getResource(name)), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
