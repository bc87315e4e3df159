package dev.nimsum.check.verdict;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;
import org.jspecify.annotations.Nullable;

/** The hosts of an earlier check, found by any of their names. */
final class Baseline {
  private final List<HostReport> hosts;
  private final Map<String, HostReport> byName = new HashMap<>();
  private final Map<List<String>, Double> medianByTestAndCpu = new HashMap<>();

  Baseline(List<HostReport> hosts) {
    this.hosts = hosts;
    hosts.forEach(
        host -> names(host.host(), host.listedAs()).forEach(name -> byName.put(name, host)));
  }

  Optional<HostReport> find(HostCase host) {
    return names(host.name(), host.attendee().listedAs())
        .map(byName::get)
        .filter(Objects::nonNull)
        .findFirst();
  }

  /** Returns a host's earlier rate, or with another CPU or none the median for its own; or NaN. */
  double rateOf(HostCase host, TestSpec test) {
    String cpu = host.cpu();
    return find(host)
        .filter(earlier -> cpu.equals(cpuOf(earlier)))
        .map(earlier -> soundRate(earlier, test))
        .filter(rate -> rate > 0)
        .orElseGet(
            () ->
                medianByTestAndCpu.computeIfAbsent(
                    List.of(test.test(), cpu),
                    unused ->
                        StatUtils.percentile(
                            hosts.stream()
                                .filter(one -> cpu.equals(cpuOf(one)))
                                .mapToDouble(one -> soundRate(one, test))
                                .filter(rate -> rate > 0)
                                .toArray(),
                            50)));
  }

  /** Returns 0 if too little stands behind the rate. */
  static double soundRate(HostReport host, TestSpec test) {
    TestReport report = host.tests().get(test.test());
    if (report == null || !test.isBurnIn()) {
      return report == null ? 0 : report.rate();
    }
    return report.seconds() < TestJudge.FEWEST_SECONDS
        ? 0
        : report.rate() * HostReport.crowding(host.cores(), host.cpus().size(), host.facts());
  }

  private static String cpuOf(HostReport host) {
    return host.facts() != null
        ? host.facts().cpu()
        : host.measured() != null ? host.measured().cpu() : "";
  }

  private static Stream<String> names(String host, @Nullable String listedAs) {
    return Stream.concat(Stream.of(host), Stream.ofNullable(listedAs))
        .map(name -> name.toLowerCase(Locale.ROOT));
  }
}
