package dev.nimsum.page;

import static org.apache.commons.text.StringEscapeUtils.escapeHtml4;

import dev.nimsum.base.Figures;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Rows of text under a header, for the terminal or a page. */
public final class Table {
  /** A wider cell sticks out, so that one huge number does not pad thousands of rows. */
  public static final int WIDEST = 256;

  /**
   * A cell that is more than its text.
   *
   * @param mark an outcome or a verdict, which gives its colour
   * @param value what a page sorts it by
   */
  public record Cell(@Nullable Enum<?> mark, String text, @Nullable Double value) {
    @Override
    public String toString() {
      return text;
    }
  }

  public static Cell marked(Enum<?> mark, String text) {
    return new Cell(mark, text, null);
  }

  public static Cell figure(double value, String text) {
    return new Cell(null, text, value);
  }

  public static Cell time(double seconds) {
    return figure(seconds, Figures.duration(seconds));
  }

  private final List<List<String>> rows = new ArrayList<>();
  private final List<List<Object>> cells = new ArrayList<>();
  private final Map<Integer, Document> details = new HashMap<>();

  public Table(String... header) {
    add((Object[]) header);
  }

  public Table(List<String> header) {
    add(header.toArray());
  }

  public void add(Object... row) {
    cells.add(Arrays.asList(row));
    rows.add(Arrays.stream(row).map(cell -> Figures.printable(String.valueOf(cell))).toList());
  }

  /** Gives the last row something that it opens to, on a page. */
  public void openTo(Document more) {
    details.put(rows.size() - 1, more);
  }

  boolean isEmpty() {
    return rows.size() == 1;
  }

  public String toText() {
    int[] widths = IntStream.range(0, rows.get(0).size()).map(this::widthOf).toArray();
    StringBuilder text = new StringBuilder();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        line.append(StringUtils.rightPad(row.get(i), widths[i]))
            .append(widths[i] == 0 && row.get(i).isEmpty() ? "" : "  ");
      }
      text.append(line.toString().stripTrailing()).append('\n');
    }
    return text.toString();
  }

  private int widthOf(int column) {
    IntStream widths = rows.stream().mapToInt(row -> row.get(column).length());
    return widths.filter(width -> width <= WIDEST).max().orElse(0);
  }

  /** Leaves out the end tags that HTML allows to be, which halves a large fleet's page. */
  String toHtml() {
    if (isEmpty()) {
      return "";
    }
    StringBuilder html = new StringBuilder("<div class=\"scroll\"><table>\n<thead><tr>");
    rows.get(0).forEach(name -> html.append("<th scope=\"col\">").append(escapeHtml4(name)));
    html.append("\n<tbody>");
    for (int i = 1; i < rows.size(); i++) {
      html.append("<tr>");
      for (int column = 0; column < rows.get(i).size(); column++) {
        html.append(cellToHtml(i, column));
      }
      html.append('\n');
    }
    return html.append("</table></div>\n").toString();
  }

  private static String tagOf(Cell cell) {
    return "<td"
        + (cell.mark == null ? "" : " class=" + Figures.lowerCase(cell.mark))
        + (cell.value == null ? "" : " data-v=" + cell.value.floatValue())
        + ">";
  }

  private String cellToHtml(int row, int column) {
    String tag = cells.get(row).get(column) instanceof Cell cell ? tagOf(cell) : "<td>";
    String text = escapeHtml4(rows.get(row).get(column));
    Document more = column == 0 ? details.get(row) : null;
    if (more == null) {
      return tag + text;
    }
    String button = "<button aria-expanded=\"false\">" + text + "</button>";
    return tag + button + "<template>" + more.toHtml() + "</template>";
  }
}
