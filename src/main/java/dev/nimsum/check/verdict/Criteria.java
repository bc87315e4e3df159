package dev.nimsum.check.verdict;

import java.util.List;
import java.util.Map;

/**
 * What the operator asks of the hosts.
 *
 * @param tolerance the share by which a host may be slower than its peers or its baseline
 * @param minRates floors, by test
 * @param slowDrill whether a host idles on purpose, which a lone host has no peer to show
 * @param needsEverySpeed whether a host that is unjudged in some test cannot pass
 */
public record Criteria(
    List<TestSpec> tests,
    double tolerance,
    Map<String, Double> minRates,
    List<HostReport> baseline,
    int minHosts,
    int minCores,
    DrainPolicy drain,
    boolean slowDrill,
    boolean needsEverySpeed) {

  double toleranceOf(TestSpec test) {
    return Math.max(tolerance, test.noise());
  }

  public List<CheckResult.Scope> scopes() {
    return tests.stream().map(this::scopeOf).toList();
  }

  private CheckResult.Scope scopeOf(TestSpec one) {
    return new CheckResult.Scope(
        one.test(), one.unit(), toleranceOf(one), minRates.get(one.test()));
  }
}
