package dev.nimsum.check;

import dev.nimsum.check.verdict.CheckResult;
import dev.nimsum.check.verdict.Criteria;
import dev.nimsum.check.workload.Plan;
import dev.nimsum.spark.Demand;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One check to run.
 *
 * @param hosts those that must come; with none, whoever comes is judged
 * @param onlyThose whether no other host is judged
 * @param baselineId the run that the criteria's baseline is from, if any
 * @param recording a local file for every observation, if one is wanted
 */
public record CheckRequest(
    Plan plan,
    List<String> hosts,
    boolean onlyThose,
    Criteria criteria,
    @Nullable String baselineId,
    @Nullable String baselineLabel,
    @Nullable Path recording) {

  Demand demand() {
    return new Demand(criteria.minCores(), Math.max(criteria.minHosts(), hosts.size()), true);
  }

  CheckResult.Terms terms() {
    long seconds = plan.duration().toSeconds();

    return new CheckResult.Terms(
        seconds, criteria.tolerance(), baselineId, baselineLabel, plan.drill(), criteria.scopes());
  }
}
