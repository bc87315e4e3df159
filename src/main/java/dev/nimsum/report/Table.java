package dev.nimsum.report;

import static org.apache.commons.text.StringEscapeUtils.escapeHtml4;

import dev.nimsum.base.Figures;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** Rows of text under a header, for the terminal or a page. */
final class Table {
  /** A wider cell sticks out, so that one huge number does not pad thousands of rows. */
  static final int WIDEST = 256;

  private static final Set<String> COLOURED =
      Set.of(
          "passed",
          "failed",
          "unjudged",
          "untested",
          "healthy",
          "unhealthy",
          "mismatch",
          "incomplete");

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

      html.append("<tr>");
      for (String cell : rows.get(i)) {
        // A cell that starts with an outcome or a verdict gets its colour.
        String word =
            StringUtils.substringBefore(cell.replace(':', ' '), " ").toLowerCase(Locale.ROOT);
        html.append(
                i == 0
                    ? "<th scope=\"col\">"
                    : COLOURED.contains(word) ? "<td class=\"" + word + "\">" : "<td>")
            .append(escapeHtml4(cell))
            .append(i == 0 ? "</th>" : "</td>");
      }
      html.append("</tr>\n");
    }
    return html.append("</table></div>\n").toString();
  }
}
