package dev.nimsum.report;

import static dev.nimsum.base.Figures.percent;
import static java.util.Objects.requireNonNull;

import dev.nimsum.base.Figures;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.commons.math3.util.Precision;

/**
 * A host whose rate in a test has fallen over several checks.
 *
 * @param change as a share of its rate at first, and so below zero
 * @param since when the first of the checks began in which it stayed below that rate
 */
public record Decline(String host, String test, double change, String since, String sinceCheck) {
  private static final int FEWEST_CHECKS = 4;
  private static final int LONGEST_WINDOW = 5;
  private static final double LEAST_FALL = Math.log(1.1);

  /** In standard errors. Ten thousand healthy hosts would pass it about once in five histories. */
  private static final double SURE = 4.5;

  public String describe() {
    return "%s is declining: its %s rate has fallen by %s since %s (%s)"
        .formatted(host, test, percent(-change), sinceCheck, since);
  }

  /**
   * Holds each host's last few rates against its first few. What all hosts share in a check, such
   * as a busy night, is taken out first.
   *
   * @param rates each host's in each check, or 0
   */
  static List<Decline> among(
      String test, Map<String, double[]> rates, List<String> times, List<String> labels) {
    Map<String, Double> usual = new HashMap<>();
    rates.forEach((host, own) -> usual.put(host, Figures.median(DoubleStream.of(own))));
    double[] night =
        IntStream.range(0, times.size())
            .mapToDouble(
                i ->
                    rates.size() < 3
                        ? 1
                        : Figures.median(
                            rates.entrySet().stream()
                                .mapToDouble(
                                    one ->
                                        one.getValue()[i] / usual.getOrDefault(one.getKey(), 1.0))))
            .toArray();
    Map<String, double[]> levels = new TreeMap<>();
    rates.forEach(
        (host, own) ->
            levels.put(
                host,
                IntStream.range(0, own.length)
                    .filter(i -> own[i] > 0)
                    .mapToDouble(i -> own[i] / night[i])
                    .toArray()));
    // Half of the steps between two normal values are under 0.954 of their deviation.
    double noise =
        Figures.median(
                levels.values().stream()
                    .flatMapToDouble(
                        own ->
                            IntStream.range(1, own.length)
                                .mapToDouble(i -> Math.abs(Math.log(own[i] / own[i - 1])))))
            / 0.954;

    List<Decline> declines = new ArrayList<>();
    levels.forEach(
        (host, own) -> {
          int window = Math.max(2, Math.min(LONGEST_WINDOW, own.length / 3));
          if (own.length < FEWEST_CHECKS) {
            return;
          }
          double first = Figures.median(Arrays.stream(own, 0, window));
          double last = Figures.median(Arrays.stream(own, own.length - window, own.length));
          double least =
              first
                  * Math.exp(-Math.max(LEAST_FALL, SURE * noise * 1.25 * Math.sqrt(2.0 / window)));
          // One bad night is the check's own business, and so is a dip that has passed.
          if (last < least
              && Math.max(own[own.length - 1], own[own.length - 2]) < Math.sqrt(first * least)) {
            int below =
                (int)
                    IntStream.iterate(
                            own.length - 1,
                            i -> i > 0 && own[i] < first * Math.exp(-Math.max(noise, 0.02)),
                            i -> i - 1)
                        .count();
            double[] all = requireNonNull(rates.get(host));
            int since =
                IntStream.range(0, all.length)
                    .filter(i -> all[i] > 0)
                    .skip(own.length - (long) Math.max(1, below))
                    .findFirst()
                    .orElseThrow();
            declines.add(
                new Decline(
                    host,
                    test,
                    Precision.round(
                        Figures.median(
                                    Arrays.stream(
                                        own, own.length - Math.min(3, window), own.length))
                                / first
                            - 1,
                        3),
                    times.get(since),
                    labels.get(since)));
          }
        });
    return declines;
  }
}
