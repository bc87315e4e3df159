package dev.nimsum.report;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;

import dev.nimsum.check.verdict.CheckResult;
import dev.nimsum.check.verdict.HostReport;
import dev.nimsum.check.verdict.TestReport;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Checks, one at a time. It keeps the latest whole, and of the others only what the page shows. */
public final class CheckHistory {
  /** A larger cluster is drawn as its median and its slowest host. */
  private static final int MOST_LINES = 6;

  /** {@code rates} has, for each test, the rate of each line in its chart. */
  private record Past(
      String label, String startedAt, String verdict, Map<String, Map<String, Double>> rates) {}

  /** How often a host was unfit, and the last time. */
  private record Unfitness(int times, String startedAt, String problems) {}

  private final List<Past> past = new ArrayList<>();
  private final Map<String, Unfitness> everUnfit = new TreeMap<>();
  private @Nullable CheckPage latest;

  public CheckHistory add(String label, CheckResult check) {
    String startedAt = check.header().startedAt();
    if (latest == null || startedAt.compareTo(latest.check().header().startedAt()) >= 0) {
      latest = new CheckPage(label, check);
    }
    Map<String, Map<String, Double>> rates = new LinkedHashMap<>();
    check.terms().tests().forEach(test -> rates.put(test.name(), linesOf(check, test.name())));
    CheckText text = new CheckText(check);
    past.add(new Past(label, startedAt, text.verdict(), rates));
    for (HostReport host : text.unfit()) {
      everUnfit.merge(
          host.host(),
          new Unfitness(1, startedAt, CheckText.problemsOf(host)),
          (was, now) -> {
            Unfitness last = now.startedAt.compareTo(was.startedAt) < 0 ? was : now;
            return new Unfitness(was.times + 1, last.startedAt, last.problems);
          });
    }
    return this;
  }

  private static Map<String, Double> linesOf(CheckResult check, String test) {
    Map<String, Double> rates = new TreeMap<>();
    check
        .hosts()
        .forEach(
            host ->
                Optional.ofNullable(host.tests().get(test))
                    .map(TestReport::rate)
                    .filter(rate -> rate > 0)
                    .ifPresent(rate -> rates.put(host.host(), rate)));
    return rates.size() <= MOST_LINES
        ? rates
        : new TreeMap<>(
            Map.of(
                "median host",
                CheckText.median(rates.values().stream().mapToDouble(rate -> rate)),
                "slowest host",
                Collections.min(rates.values())));
  }

  public String toHtml() {
    past.sort(comparing(Past::startedAt));
    Table checks = new Table("check", "started", "verdict");
    past.forEach(one -> checks.add(one.label, one.startedAt, one.verdict));
    Table hosts = new Table("host", "times unfit", "last", "problems then");
    everUnfit.entrySet().stream()
        .sorted(comparingInt(one -> -one.getValue().times))
        .forEach(
            one ->
                hosts.add(
                    one.getKey(),
                    one.getValue().times,
                    one.getValue().startedAt,
                    one.getValue().problems));
    return requireNonNull(latest)
        .toHtml(
            past.size() > 1 ? CheckPage.section("History", checks.toHtml() + hosts.toHtml()) : "",
            past);
  }
}
