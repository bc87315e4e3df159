package dev.nimsum.scale;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.nimsum.count.Search;
import dev.nimsum.exact.ExactCount;
import dev.nimsum.range.Family;
import dev.nimsum.range.Range;
import dev.nimsum.spark.Environment;
import dev.nimsum.store.Header;
import dev.nimsum.store.Json;
import dev.nimsum.store.MayBeAbsent;
import dev.nimsum.store.Result;
import dev.nimsum.store.Verdict;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A sweep as printed and stored. docs/json.md explains each field.
 *
 * @param coldSeconds how much longer its first count took than a warm one, or 0 if that is unknown
 */
@RecordBuilder
public record Sweep(
    @JsonUnwrapped Header header,
    Verdict verdict,
    @MayBeAbsent @Nullable String error,
    Mode mode,
    SweepRequest request,
    Environment environment,
    @MayBeAbsent double coldSeconds,
    List<Setting> plan,
    List<Point> points,
    Models models,
    List<Trial> trials)
    implements Result, SweepBuilder.With {
  public static final String KIND = "sweep";

  @Override
  public int exitCode() {
    return verdict.exitCode();
  }

  /** Works out the verdict, the statistics and the models from the trials. */
  static Sweep of(
      Header header,
      @Nullable String error,
      SweepRequest request,
      Environment environment,
      double coldSeconds,
      List<Setting> plan,
      List<Trial> trials) {
    boolean mismatch = trials.stream().anyMatch(trial -> trial.verdict() == Verdict.MISMATCH);
    List<Point> points = Point.allOf(request, plan, trials);
    boolean finished =
        error == null
            && !points.isEmpty()
            && (request.budgetSeconds() != null
                || Planner.remaining(plan, request.repeats(), trials).isEmpty());
    return new Sweep(
        header,
        Verdict.of(mismatch, finished),
        error,
        request.mode(),
        request,
        environment,
        coldSeconds,
        plan,
        points,
        Models.of(request, points, trials, coldSeconds),
        List.copyOf(trials));
  }

  /** Reads a stored sweep. Its trials are checked again, and all else is derived from them anew. */
  public static Sweep read(JsonNode tree) throws IOException {
    Sweep stored = Json.bind(upgrade(Header.requireKind(tree, KIND)), Sweep.class);
    if (!stored.trials.stream().allMatch(stored::isSound)) {
      throw new IOException("a trial says 'verified', but its own figures disagree");
    }
    Sweep derived =
        of(
            stored.header,
            stored.error,
            stored.request,
            stored.environment,
            stored.coldSeconds,
            stored.plan,
            stored.trials);
    if (derived.verdict != stored.verdict) {
      throw new IOException("its trials do not bear out its verdict");
    }
    return derived;
  }

  /** Fills in what version 1.0.0 lacked. Its models are fitted anew to the trials. */
  private static JsonNode upgrade(JsonNode stored) {
    if (!Header.isOfFirstVersion(stored)) {
      return stored;
    }
    ObjectNode sweep = stored.deepCopy();
    if (sweep.get("request") instanceof ObjectNode request && !request.hasNonNull("partitions")) {
      request.putArray("partitions");
    }
    ObjectNode models = sweep.putObject("models");
    models.putArray("forecasts");
    models.putArray("reach");
    return sweep;
  }

  /**
   * Returns it with forecasts for these exponents, or with none its own; on these cores, or with
   * none those of the largest point; and at a price for a core-hour.
   */
  public Sweep forecasting(List<Integer> exponents, List<Integer> cores, @Nullable Double price) {
    return forecasting(exponents, cores, price, this);
  }

  /** The same with its own rate, and with the loss on other cores that another sweep measured. */
  Sweep forecasting(
      List<Integer> exponents, List<Integer> cores, @Nullable Double price, Sweep overCores) {
    TimeModel time = models.time();
    List<Models.Forecast> forecasts = models.forecasts();
    if (time != null && !exponents.isEmpty()) {
      CoreScaling scaling = CoreScaling.of(overCores.mode, overCores.points);
      forecasts = new ArrayList<>();
      for (int exponent : exponents) {
        for (int onCores : cores.isEmpty() ? List.of(time.cores()) : cores) {
          forecasts.add(models.forecast(request, scaling, exponent, onCores, coldSeconds));
        }
      }
    }
    return withModels(
        models.withForecasts(forecasts.stream().map(forecast -> forecast.at(price)).toList()));
  }

  /** Tells whether it has the forecasts that every sweep stores, and none that were asked for. */
  public boolean hasUsualForecasts() {
    return timesOf(models).equals(timesOf(Models.of(request, points, trials, coldSeconds)));
  }

  private static List<Double> timesOf(Models models) {
    return models.forecasts().stream().map(Models.Forecast::seconds).toList();
  }

  public BigInteger workOf(Setting setting) {
    return request.workOf(setting);
  }

  /** Names what its work is counted in. */
  public String unit() {
    return Search.unit(request.strategy());
  }

  public boolean canForecast() {
    return models.time() != null && verdict != Verdict.MISMATCH;
  }

  /** Tells whether a rate of the one says anything of the other. */
  boolean isSetUpLike(Sweep other) {
    return environment.isSetUpLike(other.environment)
        && request.search().equals(other.request.search());
  }

  /** Returns how many times the largest point's work a count of 1..2^exponent is. */
  public double reachOf(int exponent) {
    return request.workOf(exponent).doubleValue()
        / points.get(points.size() - 1).work().doubleValue();
  }

  private boolean isSound(Trial trial) {
    Range range = request.rangeOf(trial.setting());
    return trial.verdict() != Verdict.VERIFIED
        || (trial.mismatches().isEmpty()
            && trial.seconds() > 1e-9
            && trial.seconds() < 1e12
            && trial.count().equals(ExactCount.of(Family.CLASSIC).count(range)));
  }
}
