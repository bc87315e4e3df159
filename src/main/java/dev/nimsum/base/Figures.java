package dev.nimsum.base;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleFunction;
import java.util.stream.DoubleStream;
import org.apache.commons.lang3.StringUtils;

/** Writes measurements for people, the same in every locale. */
public final class Figures {
  private static final String[] PREFIXES = {"", "k", "M", "G", "T", "P", "E"};

  private static final int MOST_NAMES = 5;

  private static final double MINUTE = 60;
  private static final double HOUR = 60 * MINUTE;
  private static final double DAY = 24 * HOUR;
  private static final double YEAR = 365.25 * DAY;

  private Figures() {}

  /**
   * Writes three digits and an SI prefix: {@code 61.3 G}. Thousands are written out, as k is the
   * exponent.
   */
  public static String metric(double value) {
    return value < 999_500 ? amount(value) : withPrefix(value).strip();
  }

  /** Writes three digits and no prefix: {@code 92,000}. */
  public static String amount(double value) {
    if (value > 0 && value < 1e-6) {
      return "under 0.000001";
    }
    if (value > 0 && value < 0.01) {
      return rounded(value, 2).toPlainString();
    }
    if (value < 999.5) {
      return threeDigits(value);
    }
    return value < 1e15 ? format("%,.0f", rounded(value, 3)) : format("%.2e", value);
  }

  /** Keeps a whole ratio exact, since a reader expects {@code 1,024 times}, not 1,020. */
  public static String times(double ratio) {
    boolean whole = ratio == Math.rint(ratio) && ratio < 1e7;
    return (whole ? format("%,.0f", ratio) : amount(ratio)) + " times";
  }

  private static String withPrefix(double value) {
    int prefix = 0;
    for (; value >= 999.5 && prefix < PREFIXES.length - 1; prefix++) {
      value /= 1000;
    }
    return threeDigits(value) + " " + PREFIXES[prefix];
  }

  /** Writes it with a unit: {@code 61.3 GB}. */
  public static String metric(double value, String unit) {
    return withPrefix(value) + unit;
  }

  /** Writes a rate of bytes or of anything else: {@code 1.20 GB/s}, {@code 61.3 G/s}. */
  public static String rate(double value, String things) {
    return things.equals("bytes") ? metric(value, "B/s") : metric(value) + "/s";
  }

  public static String duration(double seconds) {
    return durationsLike(seconds).apply(seconds);
  }

  /**
   * Writes a guess at a time with no more digits than it has: {@code 20 min}, or just {@code
   * hours}.
   */
  public static String roughly(double seconds) {
    if (seconds >= HOUR) {
      return "hours";
    }
    boolean inMinutes = seconds >= MINUTE;
    return rounded(inMinutes ? seconds / MINUTE : seconds, 1).toPlainString()
        + (inMinutes ? " min" : " s");
  }

  /** Writes times in the unit that suits this one, so that an interval's ends are comparable. */
  public static DoubleFunction<String> durationsLike(double seconds) {
    if (seconds < 2 * MINUTE) {
      return time -> threeDigits(time) + " s";
    }
    if (seconds < 2 * HOUR) {
      return time -> amount(time / MINUTE) + " min";
    }
    if (seconds < 2 * DAY) {
      return time -> amount(time / HOUR) + " h";
    }
    if (seconds < 2 * YEAR) {
      return time -> amount(time / DAY) + " days";
    }
    return time -> amount(time / YEAR) + " years";
  }

  public static String percent(double share) {
    boolean tiny = share >= 0.0005 && share < 0.0095;
    return format(tiny ? "%.1f%%" : "%.0f%%", 100 * share);
  }

  /** Returns the day of a time such as {@code 2026-12-31T09:00:00Z}. */
  public static String dateOf(String instant) {
    return StringUtils.substringBefore(instant, "T");
  }

  public static String threeDigits(double value) {
    double size = Math.abs(value);
    int decimals = size >= 99.95 || size == 0 ? 0 : size >= 9.995 ? 1 : size >= 0.9995 ? 2 : 3;
    return format("%." + decimals + "f", value);
  }

  /** Formats as {@link String#format} does, in the root locale. */
  public static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }

  public static BigDecimal rounded(double value, int digits) {
    return new BigDecimal(value, new MathContext(digits));
  }

  /** Writes {@code 1 core} or {@code 2 cores}. */
  public static String plural(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  public static String lowerCase(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  /** Writes a line of a summary, under its headline. */
  public static String labelled(String label, String value) {
    return "  %-8s %s\n".formatted(label, printable(value));
  }

  /** Keeps host names and labels from moving the cursor or starting a line of their own. */
  public static String printable(String text) {
    return text.replaceAll("\\p{Cc}", "?");
  }

  /** Keeps a line short however many hosts it is about: {@code a, b, c, d, e and 995 more}. */
  public static String some(List<String> names) {
    String first = names.stream().limit(MOST_NAMES).collect(joining(", "));
    return names.size() > MOST_NAMES
        ? first + " and " + (names.size() - MOST_NAMES) + " more"
        : first;
  }

  /** Returns the median of those above zero, since zero stands for a missing rate; or else zero. */
  public static double median(DoubleStream values) {
    double[] sorted = values.filter(value -> value > 0).sorted().toArray();
    return sorted.length == 0
        ? 0
        : (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
