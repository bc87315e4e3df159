package dev.nimsum.scale;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.nimsum.base.ExitCode;
import dev.nimsum.base.UsageException;
import dev.nimsum.command.Report;
import dev.nimsum.command.ReportOptions;
import dev.nimsum.scale.report.ForecastReport;
import dev.nimsum.scale.report.SweepComparison;
import dev.nimsum.scale.report.SweepCsv;
import dev.nimsum.scale.report.SweepReport;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The command {@code report} for sweeps: their page, their differences, a forecast and a gate. */
final class ReportOnSweeps implements Report<Sweep> {
  private final ReportOptions options;
  private final Map<String, Sweep> sweeps = new LinkedHashMap<>();
  private final Map<String, Object> fields = new LinkedHashMap<>();
  private final StringBuilder text = new StringBuilder();

  ReportOnSweeps(ReportOptions options) {
    this.options = options;
  }

  @Override
  public void add(String label, Sweep sweep) {
    sweeps.put(label, sweep.forecasting(List.of(), List.of(), options.forecast.price));
  }

  @Override
  public Outcome finish() {
    List<SweepComparison> contrasts = SweepComparison.among(sweeps);
    fields.put("comparisons", contrasts);
    contrasts.forEach(one -> text.append(one.toText()));
    Sweep first = sweeps.values().iterator().next();
    if (options.asksForForecast()) {
      forecast();
    } else if (options.output == null && sweeps.size() == 1) {
      text.append(SweepReport.text(first));
    }
    int exitCode = options.limit == null ? ExitCode.OK : gate(first, options.limit);
    List<String> answers = contrasts.stream().map(SweepComparison::answer).toList();
    return new Outcome(answers, text.toString(), fields, this::page, exitCode);
  }

  /** Sweeps of different modes make one forecast between them. */
  private String page() {
    return SweepReport.page(sweeps, haveOneMode() ? sweeps.keySet() : Set.of(labelForTheRate()));
  }

  @Override
  public Map<String, String> export() {
    Map<String, String> files = new LinkedHashMap<>(SweepReport.charts(sweeps));
    files.put("summary.csv", SweepCsv.ofPoints(sweeps));
    if (options.asksForForecast()) {
      files.put(
          "forecast.csv", SweepCsv.ofForecasts(requireNonNull(sweeps.get(labelForTheRate()))));
    }
    return files;
  }

  private boolean haveOneMode() {
    return countModes() == 1;
  }

  private long countModes() {
    return sweeps.values().stream().map(Sweep::mode).distinct().count();
  }

  private String labelForTheRate() {
    return firstOf(Mode.EXPONENT, Mode.STRONG, Mode.WEAK).orElse(sweeps.keySet().iterator().next());
  }

  /** Returns the label of a sweep of the first of these modes that is there. */
  private Optional<String> firstOf(Mode... modes) {
    return Stream.of(modes)
        .flatMap(mode -> sweeps.entrySet().stream().filter(one -> one.getValue().mode() == mode))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  /** Takes the rate from the exponent sweep, and the loss on other cores from the strong one. */
  private void forecast() {
    if (countModes() < sweeps.size()) {
      throw new UsageException("--forecast takes at most one sweep of each mode");
    }
    String rateLabel = labelForTheRate();
    String lossLabel = firstOf(Mode.STRONG, Mode.WEAK).orElse(rateLabel);
    Sweep forRate = requireNonNull(sweeps.get(rateLabel));
    Sweep forLoss = requireNonNull(sweeps.get(lossLabel));
    if (!forRate.canForecast() || !forLoss.canForecast()) {
      throw new UsageException(
          "a forecast needs a strong, weak or exponent sweep whose counts were right, and whose largest point is long enough to measure");
    }
    if (!forRate.isSetUpLike(forLoss)) {
      throw new UsageException(
          "%s and %s differ in Spark, Java, master, settings, strategy or kernel, and cannot make one forecast"
              .formatted(rateLabel, lossLabel));
    }
    Sweep sweep =
        forRate.forecasting(
            options.forecast.exponents(), options.cores(), options.forecast.price, forLoss);
    sweeps.put(rateLabel, sweep);
    fields.put("forecast", sweep.models().forecasts().get(0));
    fields.put("forecasts", sweep.models().forecasts());
    fields.put("model", requireNonNull(sweep.models().time()));
    text.append(ForecastReport.text(sweep));
    if (!rateLabel.equals(lossLabel)) {
      text.append(
          "The rate is from %s, and any measured loss from %s.\n".formatted(rateLabel, lossLabel));
    }
  }

  private int gate(Sweep first, double share) {
    if (sweeps.size() < 2 || !haveOneMode()) {
      throw new UsageException(
          "--fail-if-slower takes two or more sweeps of one mode, or a comparison");
    }
    Map<String, Gate> gates = new LinkedHashMap<>();
    sweeps.entrySet().stream()
        .skip(1)
        .forEach(other -> gates.put(other.getKey(), Gate.of(first, other.getValue(), share)));
    fields.put("gates", gates);
    gates.forEach((label, gate) -> text.append("\n%s: %s\n".formatted(label, gate.describe())));
    return Collections.max(gates.values(), comparing(Gate::finding)).finding().exitCode();
  }
}
