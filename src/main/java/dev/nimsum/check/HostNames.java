package dev.nimsum.check;

import static dev.nimsum.command.parse.Numbers.quoted;

import dev.nimsum.base.UsageException;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.store.Location;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.StringTokenizer;
import org.apache.commons.text.matcher.StringMatcherFactory;

/** Host names, as typed after an option or kept in a file like Spark's conf/workers. */
public record HostNames(List<String> names) {
  private static final int MOST = 10_000;

  private static final int LONGEST_ROW = 1000;

  /** They travel on spark-submit's command line, which the system limits. */
  private static final int MOST_CHARACTERS = 900_000;

  /** A name, or an IPv4 or IPv6 address. Spark hands lines to ssh, so a user may lead. */
  private static final Pattern HOST =
      Pattern.compile(
          "(?:[\\w.-]{1,64}@)?(\\w[\\w.-]{0,252}|(?=.*:.*:)[\\p{XDigit}:.]{2,45}(?:%\\w+)?|\\[(?=.*:.*:)[\\p{XDigit}:.]{2,45}])");

  /** What kubectl, sinfo, ps and spreadsheets put above a column of hosts. */
  private static final String HEADING =
      "HOST|NODE|SERVER|WORKER|(?i)name|hosts|nodes|(host|node)[_-]?(names?|list|addr|id)";

  /** Blanks, and the invisible marks that editors and web pages leave. */
  private static final String BLANKS =
      " \t\u00A0\u2007\u202F\u3000\u200B\u200C\u200D\u200E\u200F\u2060\uFEFF";

  public static HostNames parse(String list) {
    return nonEmpty(
        Stream.of(StringUtils.split(list, BLANKS + ",\r\n")).map(name -> name(name, "")).toList(),
        "the list");
  }

  public static HostNames read(String file) {
    List<String> lines;
    try (InputStream in = new FileInputStream(SparkSettings.withHome(file, SparkSettings.home()))) {
      lines = Location.decode(in).lines().toList();
    } catch (IOException e) {
      throw new UsageException("cannot read " + e.getMessage(), e);
    }
    List<String> names = new ArrayList<>();
    for (int i = 0; i < lines.size(); i++) {
      String line = StringUtils.strip(StringUtils.substringBefore(lines.get(i), "#"), BLANKS);
      List<String> cells = cellsOf(line);
      if (!cells.isEmpty()) {
        names.add(name(cells.size() == 1 ? cells.get(0) : line, file + ", line " + (i + 1) + ": "));
      }
    }
    if (!names.isEmpty() && names.get(0).matches(HEADING)) {
      names.remove(0);
    } else if (!names.isEmpty() && names.get(0).matches("(?i)host|node|server|worker")) {
      throw new UsageException(
          file
              + " starts with "
              + quoted(names.get(0))
              + ", which may be a heading; delete it, or name that host with --hosts");
    }
    return nonEmpty(names, file);
  }

  /** Returns a line's filled cells. A spreadsheet quotes them, and pads a row with empty ones. */
  private static List<String> cellsOf(String line) {
    if (line.length() > LONGEST_ROW) {
      return List.of(line);
    }
    StringMatcherFactory matchers = StringMatcherFactory.INSTANCE;
    return new StringTokenizer(line, matchers.charSetMatcher(",;\t"), matchers.doubleQuoteMatcher())
        .setTrimmerMatcher(matchers.charSetMatcher(BLANKS)).getTokenList().stream()
            .map(cell -> StringUtils.strip(cell, BLANKS))
            .filter(cell -> !cell.isEmpty())
            .toList();
  }

  /** Returns the names of several lists, each name once. */
  public static List<String> union(List<HostNames> lists) {
    return of(lists.stream().flatMap(list -> list.names.stream()).toList()).names;
  }

  /** Refuses a list that is past the limits. */
  private static HostNames of(List<String> listed) {
    // A batch system's node file has a line for each core.
    List<String> names = listed.stream().distinct().toList();
    if (names.size() > MOST
        || names.stream().mapToLong(name -> name.length() + 1).sum() > MOST_CHARACTERS) {
      throw new UsageException(
          "a check takes at most %d hosts and %d characters of names, and this list has %d hosts; check a part at a time"
              .formatted(MOST, MOST_CHARACTERS, names.size()));
    }
    return new HostNames(names);
  }

  private static HostNames nonEmpty(List<String> names, String source) {
    if (names.isEmpty()) {
      throw new UsageException(source + " names no host");
    }
    return of(names);
  }

  private static String name(String text, String where) {
    Matcher host = HOST.matcher(StringUtils.left(text, 400));
    if (!host.matches()) {
      throw new UsageException(
          where
              + quoted(text)
              + " is not one host's name or address; write each out in full, with no range, heading, prefix or port");
    }
    return host.group(1);
  }
}
