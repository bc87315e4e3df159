package dev.nimsum.scale.report;

import static dev.nimsum.base.Figures.duration;
import static dev.nimsum.base.Figures.metric;
import static dev.nimsum.base.Figures.percent;
import static dev.nimsum.base.Figures.plural;
import static java.util.Objects.requireNonNull;

import dev.nimsum.base.Figures;
import dev.nimsum.page.Document;
import dev.nimsum.page.Table;
import dev.nimsum.scale.CoreScaling;
import dev.nimsum.scale.Law;
import dev.nimsum.scale.Mode;
import dev.nimsum.scale.Models;
import dev.nimsum.scale.Sweep;
import dev.nimsum.scale.TimeModel;
import dev.nimsum.stats.Interval;
import dev.nimsum.store.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A sweep's forecasts, and the model behind them. */
public final class ForecastReport {
  private static final int UNASKED_ROWS = 3;

  private ForecastReport() {}

  public static String text(Sweep sweep) {
    return of(sweep).toText();
  }

  static Document of(Sweep sweep) {
    TimeModel time = sweep.models().time();
    if (sweep.mode() == Mode.PARTITIONS) {
      return new Document();
    }
    if (time == null || !sweep.canForecast()) {
      String why =
          sweep.verdict() == Verdict.MISMATCH
              ? "a count was wrong"
              : "no point took 0.2 s or more; use a larger k";
      return new Document().gap().line("There is no forecast, because " + why + ".");
    }
    return new Document()
        .heading("Forecast (extrapolated, not measured)")
        .table(table(sweep))
        .line(
            "Nine real runs in ten should fall within the brackets, on machines that are as busy as these were.")
        .lines(assumptions(sweep))
        .line(describeModel(sweep, time));
  }

  private static Table table(Sweep sweep) {
    List<Models.Forecast> forecasts = shown(sweep);

    Table table =
        new Table(
            "k",
            "cores",
            "time of one run",
            "core-hours",
            costHeading(forecasts),
            "size against the largest trial",
            "");
    for (Models.Forecast forecast : forecasts) {
      double reach = sweep.reachOf(forecast.exponent());
      table.add(
          forecast.exponent(),
          forecast.cores() + basisOf(forecast),
          Table.figure(forecast.seconds(), forecast.time().describeAsTime()),
          amounts(forecast.coreHoursInterval()),
          amounts(forecast.costInterval()),
          Table.figure(reach, Figures.times(reach)),
          forecast.moreCoresHelp() ? "" : "more cores cannot help much");
    }
    return table;
  }

  private static Object amounts(@Nullable Interval interval) {
    return interval == null
        ? ""
        : Table.figure(interval.estimate(), interval.describe(Figures::amount, ""));
  }

  private static List<Models.Forecast> shown(Sweep sweep) {
    List<Models.Forecast> forecasts = sweep.models().forecasts();
    if (!sweep.hasUsualForecasts()) {
      return forecasts;
    }
    List<Models.Forecast> onTheseCores =
        forecasts.stream().filter(forecast -> forecast.basis() == Models.Basis.MEASURED).toList();
    return onTheseCores.subList(
        Math.max(0, onTheseCores.size() - UNASKED_ROWS), onTheseCores.size());
  }

  private static String costHeading(List<Models.Forecast> forecasts) {
    if (forecasts.isEmpty() || forecasts.get(0).cost() == null) {
      return "";
    }
    double price = requireNonNull(forecasts.get(0).cost()) / forecasts.get(0).coreHours();
    return "cost at "
        + Figures.rounded(price, 9).stripTrailingZeros().toPlainString()
        + " a core-hour";
  }

  private static String basisOf(Models.Forecast forecast) {
    if (forecast.assumed()) {
      return forecast.basis() == Models.Basis.IDEAL
          ? " (if it scales perfectly)"
          : " (if Amdahl's law holds)";
    }
    return forecast.basis() == Models.Basis.MEASURED ? "" : " (from the measured loss)";
  }

  private static List<String> assumptions(Sweep sweep) {
    int most =
        shown(sweep).stream().mapToInt(one -> one.assumed() ? one.cores() : 0).max().orElse(0);
    if (most == 0) {
      return List.of();
    }
    int needed = Math.max(Law.POINTS_FOR_AMDAHL, 1 + (most - 1) / CoreScaling.REACH);
    return List.of(
        "Where a row says 'if', its brackets assume the same: these sweeps cannot bound the loss on those cores. A strong sweep over three or more counts of cores, up to at least %d, would."
            .formatted(needed));
  }

  private static String describeModel(Sweep sweep, TimeModel time) {
    String cold =
        sweep.coldSeconds() == 0
            ? ""
            : " It adds " + duration(sweep.coldSeconds()) + " for new JVMs to warm up.";
    return "The model is a fixed %s, plus the work at %s %s/s on %s. Its %s typically stray from that rate by %s.%s It leaves out Spark's start-up."
        .formatted(
            duration(time.fixedSeconds()),
            metric(time.rate()),
            sweep.unit(),
            plural(time.cores(), "core"),
            plural(time.trials(), "trial"),
            percent(time.noise()),
            cold);
  }
}
