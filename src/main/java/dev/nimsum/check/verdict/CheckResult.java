package dev.nimsum.check.verdict;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JsonNode;
import dev.nimsum.count.Mismatch;
import dev.nimsum.spark.Environment;
import dev.nimsum.store.Header;
import dev.nimsum.store.Json;
import dev.nimsum.store.MayBeAbsent;
import dev.nimsum.store.Result;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.collections4.ListUtils;
import org.jspecify.annotations.Nullable;

/** The outcome of a check, printed and stored as one flat object. docs/json.md explains it. */
public record CheckResult(
    @JsonUnwrapped Header header,
    @JsonUnwrapped Status status,
    @JsonUnwrapped Terms terms,
    @JsonUnwrapped Details details)
    implements Result {
  public static final String KIND = "check";

  /**
   * How it ended.
   *
   * @param error why it did not finish or pass, if it did not
   * @param shortfall how many hosts are open, if it finished and they are that error
   */
  public record Status(
      Health verdict,
      @MayBeAbsent @Nullable String error,
      @MayBeAbsent @Nullable String shortfall,
      List<String> drain,
      List<String> warnings,
      List<String> withheld,
      List<String> findings) {}

  /** What was asked for. {@code baseline} is that run's id, and its label says where and when. */
  public record Terms(
      long durationSeconds,
      double tolerance,
      @MayBeAbsent @Nullable String baseline,
      @MayBeAbsent @Nullable String baselineLabel,
      @MayBeAbsent @Nullable String drill,
      List<Scope> tests) {}

  /** A test that was asked for: what its rate counts, and how far a host's may fall. */
  public record Scope(
      String name, String unit, double tolerance, @MayBeAbsent @Nullable Double minRate) {}

  /** What was seen. */
  public record Details(
      double seconds,
      List<HostReport> hosts,
      List<String> controls,
      List<Link> links,
      @MayBeAbsent @Nullable Traffic shuffle,
      long mismatchCount,
      List<Mismatch> mismatches,
      Environment environment) {
    /** A wrong answer outweighs an unfit host, and that outweighs whatever left the check open. */
    public Health verdict(@Nullable String error) {
      if (mismatchCount > 0 || !mismatches.isEmpty()) {
        return Health.MISMATCH;
      }
      if (!links.isEmpty() || !hosts.stream().allMatch(HostReport::fit)) {
        return Health.UNHEALTHY;
      }
      return error == null && !hosts.isEmpty() ? Health.HEALTHY : Health.INCOMPLETE;
    }
  }

  /** A link that did not carry its data. */
  public record Link(String from, String to, String cause) {}

  /** Reads a stored check. Its verdict stands as it was judged, unless the file contradicts it. */
  public static CheckResult read(JsonNode stored) throws IOException {
    CheckResult check =
        Json.bind(OlderChecks.upgrade(Header.requireKind(stored, KIND)), CheckResult.class);
    Status status = check.status;
    Details seen = check.details;
    if (status.verdict != seen.verdict(status.error)
        || !namesTheUnfit(ListUtils.union(status.drain, status.withheld), seen.hosts)
        || seen.hosts.stream().anyMatch(host -> host.problems().size() != host.causes().size())) {
      throw new IOException("its hosts do not bear out its verdict");
    }
    return check;
  }

  @Override
  public int exitCode() {
    return verdict().exitCode();
  }

  @Override
  public @Nullable String error() {
    return status.error;
  }

  @Override
  public Health verdict() {
    return status.verdict;
  }

  public List<HostReport> hosts() {
    return details.hosts;
  }

  private static boolean namesTheUnfit(List<String> names, List<HostReport> hosts) {
    List<HostReport> unfit = hosts.stream().filter(host -> !host.fit()).toList();
    Set<String> named = new HashSet<>(names);
    return names.size() == unfit.size()
        && unfit.stream()
            .allMatch(host -> named.contains(host.host()) || named.contains(host.listedAs()));
  }
}
