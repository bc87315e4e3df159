package dev.nimsum.report;

import static org.apache.commons.text.StringEscapeUtils.escapeHtml4;

import dev.nimsum.result.Figures;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/** Rows of text under a header, for the terminal or a page. */
final class Table {
  /** A wider cell sticks out, so that one huge number does not pad thousands of rows. */
  static final int WIDEST = 256;

  private final List<List<String>> rows = new ArrayList<>();

  Table(String... header) {
    add((Object[]) header);
  }

  void add(Object... cells) {
    rows.add(Arrays.stream(cells).map(cell -> Figures.printable(String.valueOf(cell))).toList());
  }

  boolean isEmpty() {
    return rows.size() == 1;
  }

  String toText() {
    int[] widths = new int[rows.get(0).size()];
    Arrays.setAll(
        widths,
        i ->
            rows.stream()
                .mapToInt(row -> row.get(i).length())
                .filter(width -> width <= WIDEST)
                .max()
                .orElse(0));
    StringBuilder text = new StringBuilder();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        line.append(StringUtils.rightPad(row.get(i), widths[i])).append("  ");
      }
      text.append(line.toString().stripTrailing()).append('\n');
    }
    return text.toString();
  }

  String toHtml() {
    if (isEmpty()) {
      return "";
    }
    StringBuilder html = new StringBuilder("<div class=\"scroll\"><table>\n");
    for (int i = 0; i < rows.size(); i++) {
      String tag = i == 0 ? "th" : "td";
      html.append("<tr>");
      for (String cell : rows.get(i)) {
        html.append("<%s>%s</%1$s>".formatted(tag, escapeHtml4(cell)));
      }
      html.append("</tr>\n");
    }
    return html.append("</table></div>\n").toString();
  }
}
