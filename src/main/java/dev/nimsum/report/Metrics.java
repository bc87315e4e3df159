package dev.nimsum.report;

import static dev.nimsum.base.Figures.lowerCase;
import static java.util.stream.Collectors.joining;

import dev.nimsum.base.UsageException;
import dev.nimsum.check.verdict.CheckResult;
import dev.nimsum.check.verdict.Health;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/** A check in Prometheus's text format, for node_exporter's textfile collector. */
public final class Metrics {
  private final StringBuilder text = new StringBuilder();
  private String name = "";

  private final Map<String, String> common = new LinkedHashMap<>();

  private Metrics() {}

  public static void requireLabel(String name, String value) {
    if (!name.matches("(?!__|(host|test|outcome|verdict)$)[a-zA-Z_]\\w*") || value.isEmpty()) {
      throw new UsageException(
          "'"
              + name
              + "="
              + value
              + "' cannot be a label: it needs a value, and a name of letters, digits and underscores other than host, test, outcome and verdict");
    }
  }

  /** Every series has the labels, so that two clusters' files can lie in one folder. */
  public static String of(CheckResult check, Map<String, String> labels) {
    Metrics out = new Metrics();
    out.common.put("cluster", check.details().environment().master());
    out.common.putAll(labels);
    out.gauge("check_verdict", "1 for the last check's verdict.");
    Stream.of(Health.values())
        .forEach(one -> out.sample(one == check.verdict() ? 1 : 0, "verdict", lowerCase(one)));
    out.gauge("check_start_time_seconds", "When the last check began, in Unix time.");
    out.sample(Instant.parse(check.header().startedAt()).getEpochSecond());
    out.gauge("check_drill", "1 if it injected a fault on purpose.");
    out.sample(check.terms().drill() == null ? 0 : 1);
    out.gauge("check_burn_in_seconds", "How long its burn-in ran.");
    out.sample(Math.round(check.details().seconds()));
    out.gauge("check_bad_links", "Links that failed or altered data.");
    out.sample(check.details().links().size());
    out.gauge(
        "host_unfit", "1 if the host has a problem, whether it is to be drained or was withheld.");
    check.hosts().forEach(host -> out.sample(host.fit() ? 0 : 1, "host", host.host()));
    out.gauge("host_test_outcome", "1 for the host's outcome in the test.");
    check
        .hosts()
        .forEach(
            host ->
                host.tests()
                    .forEach(
                        (test, report) ->
                            out.sample(
                                1,
                                "host",
                                host.host(),
                                "test",
                                test,
                                "outcome",
                                lowerCase(report.outcome()))));
    out.gauge("host_test_rate", "The host's rate in the test, for each second, where it has one.");
    check
        .hosts()
        .forEach(
            host ->
                host.tests().entrySet().stream()
                    .filter(test -> test.getValue().rate() > 0)
                    .forEach(
                        test ->
                            out.sample(
                                Math.round(test.getValue().rate()),
                                "host",
                                host.host(),
                                "test",
                                test.getKey())));
    return out.text.toString();
  }

  private void gauge(String shortName, String help) {
    name = "nimsum_" + shortName;
    text.append("# HELP %s %s\n# TYPE %1$s gauge\n".formatted(name, help));
  }

  /** {@code labels} has a name and a value in turn. */
  private void sample(long value, String... labels) {
    Map<String, String> all = new LinkedHashMap<>(common);
    for (int i = 0; i < labels.length; i += 2) {
      all.put(labels[i], labels[i + 1]);
    }
    String pairs =
        all.entrySet().stream()
            .map(
                one ->
                    one.getKey()
                        + "=\""
                        + one.getValue()
                            .replace("\\", "\\\\")
                            .replace("\"", "\\\"")
                            .replace("\n", "\\n")
                        + "\"")
            .collect(joining(",", "{", "}"));
    text.append(name).append(pairs).append(' ').append(value).append('\n');
  }
}
