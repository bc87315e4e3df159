package dev.nimsum.check.report;

import static dev.nimsum.base.Figures.lowerCase;

import dev.nimsum.base.UsageException;
import dev.nimsum.check.verdict.CheckResult;
import dev.nimsum.check.verdict.Health;
import dev.nimsum.check.verdict.HostReport;
import dev.nimsum.check.verdict.TestReport;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.collections4.ListUtils;
import org.apache.commons.lang3.StringUtils;

/** A check in Prometheus's text format, for node_exporter's textfile collector. */
public final class Metrics {
  private record Label(String name, String value) {
    @Override
    public String toString() {
      String escaped = value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
      return name + "=\"" + escaped + "\"";
    }
  }

  private final StringBuilder text = new StringBuilder();
  private final List<Label> common = new ArrayList<>();

  /** The gauge that the next samples belong to. */
  private String gauge = "";

  private Metrics(Map<String, String> labels) {
    labels.forEach((name, value) -> common.add(new Label(name, value)));
  }

  public static void requireLabel(String name, String value) {
    if (!name.matches("(?!__|(host|test|outcome|verdict)$)[a-zA-Z_]\\w*") || value.isEmpty()) {
      throw new UsageException(
          "'%s=%s' cannot be a label: it needs a value, and a name of letters, digits and underscores other than host, test, outcome and verdict"
              .formatted(name, value));
    }
  }

  /** Every series has the labels, so that two clusters' files can lie in one folder. */
  public static String of(CheckResult check, Map<String, String> labels) {
    Map<String, String> common = new LinkedHashMap<>();
    common.put("cluster", check.details().environment().clusterName());
    common.putAll(labels);
    Metrics metrics = new Metrics(common);
    metrics.addCheck(check);
    metrics.addHosts(check.hosts());
    return metrics.text.toString();
  }

  private void addCheck(CheckResult check) {
    startGauge("check_verdict", "1 for the last check's verdict.");
    for (Health verdict : Health.values()) {
      sample(verdict == check.verdict() ? 1 : 0, new Label("verdict", lowerCase(verdict)));
    }
    startGauge("check_start_time_seconds", "When the last check began, in Unix time.");
    sample(Instant.parse(check.header().startedAt()).getEpochSecond());
    startGauge("check_drill", "1 if it injected a fault on purpose.");
    sample(check.terms().drill() == null ? 0 : 1);
    startGauge("check_burn_in_seconds", "How long its burn-in ran.");
    sample(Math.round(check.details().seconds()));
    startGauge("check_bad_links", "Links that failed or altered data.");
    sample(check.details().links().size());
  }

  private void addHosts(List<HostReport> hosts) {
    startGauge(
        "host_unfit", "1 if the host has a problem, whether it is to be drained or was withheld.");
    for (HostReport host : hosts) {
      sample(host.fit() ? 0 : 1, new Label("host", host.host()));
    }
    startGauge("host_test_outcome", "1 for the host's outcome in the test.");
    for (HostReport host : hosts) {
      host.tests().forEach((test, report) -> addOutcome(host.host(), test, report));
    }
    startGauge("host_test_rate", "The host's rate in the test, for each second, where it has one.");
    for (HostReport host : hosts) {
      host.tests().forEach((test, report) -> addRate(host.host(), test, report));
    }
  }

  private void addOutcome(String host, String test, TestReport report) {
    Label outcome = new Label("outcome", lowerCase(report.outcome()));
    sample(1, new Label("host", host), new Label("test", test), outcome);
  }

  private void addRate(String host, String test, TestReport report) {
    if (report.rate() > 0) {
      sample(Math.round(report.rate()), new Label("host", host), new Label("test", test));
    }
  }

  private void startGauge(String shortName, String help) {
    gauge = "nimsum_" + shortName;
    text.append("# HELP %s %s\n# TYPE %1$s gauge\n".formatted(gauge, help));
  }

  private void sample(long value, Label... labels) {
    String all = StringUtils.join(ListUtils.union(common, List.of(labels)), ',');
    text.append(gauge).append('{').append(all).append("} ").append(value).append('\n');
  }
}
