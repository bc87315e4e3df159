package dev.nimsum.report;

import static dev.nimsum.base.Figures.duration;
import static dev.nimsum.base.Figures.lowerCase;
import static dev.nimsum.base.Figures.metric;
import static dev.nimsum.base.Figures.percent;
import static dev.nimsum.base.Figures.plural;
import static dev.nimsum.base.Figures.printable;
import static dev.nimsum.base.Figures.threeDigits;

import dev.nimsum.base.Figures;
import dev.nimsum.count.Search;
import dev.nimsum.scale.Granularity;
import dev.nimsum.scale.Interval;
import dev.nimsum.scale.Law;
import dev.nimsum.scale.Mode;
import dev.nimsum.scale.Models;
import dev.nimsum.scale.Point;
import dev.nimsum.scale.Sweep;
import dev.nimsum.scale.Trial;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A sweep's findings in words and tables, for the terminal and for the page. */
public final class SweepText {
  private final Sweep sweep;

  public SweepText(Sweep sweep) {
    this.sweep = sweep;
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(verdict() + "\n" + description() + "\n");
    for (Table table : List.of(points(), failures())) {
      text.append(table.isEmpty() ? "" : "\n" + table.toText());
    }
    text.append('\n');
    Stream.concat(caveats().stream(), notes().stream())
        .forEach(note -> text.append(note).append('\n'));
    if (!forecasts().isEmpty()) {
      text.append("\nForecast (extrapolation, not measured)\n").append(forecasts().toText());
    }
    return text.toString();
  }

  String verdict() {
    long verified = sweep.points().stream().mapToLong(point -> point.samples().size()).sum();
    String trials = plural(verified, "trial");
    String drill = sweep.request().drill() == null ? "" : " (a drill: the fault was injected)";
    return printable(
        switch (sweep.verdict()) {
          case VERIFIED -> "Verified: " + trials + ", each equal to the exact count";
          case MISMATCH -> "MISMATCH: a count differed from the exact one" + drill;
          case INCOMPLETE -> "INCOMPLETE after " + trials + ": " + sweep.error();
        });
  }

  String description() {
    String kind = sweep.mode().variesCores() ? " scaling, " : " sweep, ";
    return printable(
        lowerCase(sweep.mode())
            + kind
            + lowerCase(sweep.request().strategy())
            + ", on "
            + sweep.environment().platform());
  }

  Table points() {
    String k = sweep.mode() == Mode.WEAK ? "k a core" : "k";
    String rate = Search.unit(sweep.request().strategy()) + "/s";
    Table table =
        new Table(
            sweep.mode() == Mode.PARTITIONS ? "partitions" : "cores",
            k,
            "median",
            "interval",
            "spread",
            rate,
            "speed-up",
            "efficiency",
            "flags");
    for (Point point : sweep.points()) {
      Interval interval = point.interval();
      table.add(
          point.partitions() != null
              ? point.partitions()
              : point.cores()
                  + (point.concurrency() == point.cores()
                      ? ""
                      : " (saw " + point.concurrency() + ")"),
          point.exponent(),
          duration(point.medianSeconds()),
          "%s to %s (%s)"
              .formatted(
                  duration(interval.lowSeconds()),
                  duration(interval.highSeconds()),
                  percent(interval.confidence())),
          percent(point.spread()),
          metric(point.rate()),
          point.speedup() == null ? "-" : threeDigits(point.speedup()),
          point.efficiency() == null ? "-" : percent(point.efficiency()),
          StringUtils.join(point.flags(), " "));
    }
    return table;
  }

  Table failures() {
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

  /** Explains the flags in use. */
  List<String> caveats() {
    return sweep.points().stream()
        .flatMap(point -> point.flags().stream())
        .distinct()
        .map(flag -> "A point is flagged " + flag + ": " + flag.meaning() + ".")
        .toList();
  }

  /** Gives each law, or the reason that there is none. */
  List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (sweep.mode() == Mode.PARTITIONS) {
      return granularity(sweep.models().granularity());
    }
    if (sweep.mode() != Mode.EXPONENT) {
      notes.add("Amdahl's law: " + law(sweep.models().amdahl(), Law.POINTS_FOR_AMDAHL));
      notes.add("Universal Scalability Law: " + law(sweep.models().usl(), Law.POINTS_FOR_USL));
    }
    if (sweep.models().forecasts().isEmpty()) {
      notes.add("No forecast: it needs a largest point that is long enough to measure.");
    }
    return notes;
  }

  private List<String> granularity(@Nullable Granularity tasks) {
    if (tasks == null) {
      return List.of(
          "The cost of a task did not show; it needs more partitions than these, and at least two points.");
    }
    return List.of(
        "A task costs %s ms of a core's time, on %s."
            .formatted(
                threeDigits(1e3 * tasks.taskSeconds()),
                plural(sweep.plan().get(0).cores(), "core")),
        "The smallest task that keeps the cores half busy has %s ms of work, or %s %s (%s)."
            .formatted(
                threeDigits(1e3 * tasks.halfBusySeconds()),
                metric(tasks.halfBusyWork()),
                Search.unit(sweep.request().strategy()),
                tasks.reached() ? "between two measured points" : "extrapolation, not measured"));
  }

  private static String law(@Nullable Law law, int pointsNeeded) {
    if (law == null) {
      return "not fitted; it needs " + pointsNeeded + " different core counts.";
    }
    String serial = String.format(Locale.ROOT, "serial share %.2f%%", 100 * law.serial());
    String coherence = String.format(Locale.ROOT, ", coherence %.2g", law.coherence());
    return serial + (pointsNeeded == Law.POINTS_FOR_USL ? coherence : "") + ".";
  }

  Table forecasts() {
    List<Models.Forecast> all = sweep.models().forecasts();
    Stream<String> columns = all.stream().map(SweepText::column).distinct();
    Table table = new Table(Stream.concat(Stream.of("k"), columns).toArray(String[]::new));
    Map<Integer, List<Object>> rows = new TreeMap<>();
    for (Models.Forecast one : all) {
      rows.computeIfAbsent(one.exponent(), k -> new ArrayList<>(List.of(k)))
          .add(duration(one.seconds()) + ", " + metric(one.coreHours()) + " core-h");
    }
    rows.values().forEach(row -> table.add(row.toArray()));
    return table;
  }

  /** Gives one forecast, with what it rests on. */
  public String describe(Models.Forecast forecast) {
    Point last = sweep.points().get(sweep.points().size() - 1);
    return "k = %d on %s: %s, or %s core-hours\n"
            .formatted(
                forecast.exponent(),
                column(forecast),
                duration(forecast.seconds()),
                metric(forecast.coreHours()))
        + Figures.labelled(
            "basis",
            "%s of %s on %s, extrapolated to %s times the work and %s times the cores; it leaves out Spark's start-up"
                .formatted(
                    plural(last.samples().size(), "trial"),
                    duration(last.medianSeconds()),
                    plural(last.concurrency(), "core"),
                    metric(sweep.reachOf(forecast.exponent())),
                    metric(forecast.cores() / (double) last.concurrency())));
  }

  private static String column(Models.Forecast forecast) {
    return plural(forecast.cores(), "core")
        + switch (forecast.basis()) {
          case MEASURED -> "";
          case IDEAL -> " (at best)";
          case AMDAHL -> " (Amdahl)";
          case USL -> " (USL)";
        };
  }

  Table machines() {
    Table table = new Table("host", "CPU", "Java", "kernel");
    sweep.environment().machines().stream()
        .map(
            m ->
                List.of(
                    m.host(),
                    m.cpu(),
                    m.jvm(),
                    m.kernel() + (m.vectorBits() > 0 ? ", " + m.vectorBits() + " bits" : "")))
        .distinct()
        .forEach(row -> table.add(row.toArray()));
    return table;
  }

  Table settings() {
    Table table = new Table("setting", "value");
    table.add("started", sweep.startedAt());
    sweep.environment().settings().forEach(table::add);
    return table;
  }
}
