package dev.nimsum.check.verdict;

import static dev.nimsum.base.Figures.lowerCase;
import static dev.nimsum.base.Figures.plural;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.nimsum.count.Problem;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Decides which unfit hosts are drained: blame needs a control, and the operator sets a limit. */
public record DrainPolicy(Limit limit, Naming naming) {

  /** Whose names a drain list uses. */
  public enum Naming {
    SPARK,
    LISTED
  }

  /** The most hosts to drain: a number, or a share of all. */
  public record Limit(int hosts, double share) {
    public static final Limit NONE = new Limit(Integer.MAX_VALUE, 0);

    int of(int all) {
      return share > 0 ? Math.max(1, (int) (share * all + 1e-9)) : hosts;
    }
  }

  record Decision(List<String> drain, List<String> withheld, List<String> findings) {}

  Decision decide(List<HostCase> cases) {
    List<HostCase> unfit = cases.stream().filter(host -> !host.problems().isEmpty()).toList();
    long known =
        cases.stream().filter(host -> host.hasWorked() || !host.problems().isEmpty()).count();
    List<String> findings = new ArrayList<>();
    Set<Problem> shared = EnumSet.noneOf(Problem.class);
    for (Problem problem : Problem.values()) {
      long count = unfit.stream().filter(host -> host.problems().contains(problem)).count();
      if (count > 1 && 2 * count > known) {
        shared.add(problem);
        findings.add(
            "%d of %d hosts are %s, which points to the cluster rather than to them"
                .formatted(count, known, lowerCase(problem)));
      }
    }
    boolean noControl = known > 1 && cases.stream().noneMatch(HostCase::hasWorked);
    Set<HostCase> drain =
        unfit.stream()
            .filter(host -> !noControl && !shared.containsAll(host.ownProblems()))
            .collect(toSet());
    if (findings.isEmpty() && drain.size() < unfit.size()) {
      findings.add(
          "%s fell short, but no other did much better, which points to the cluster"
              .formatted(plural(unfit.size() - drain.size(), "host")));
    }
    if (drain.size() > limit.of(cases.size())) {
      findings.add(
          "%d of %d hosts would be drained, which is past the limit of %d"
              .formatted(drain.size(), cases.size(), limit.of(cases.size())));
      drain.clear();
    }
    return new Decision(
        names(unfit, drain::contains), names(unfit, host -> !drain.contains(host)), findings);
  }

  private List<String> names(List<HostCase> hosts, Predicate<HostCase> chosen) {
    return hosts.stream()
        .filter(chosen)
        .map(HostCase::attendee)
        .map(
            host ->
                naming == Naming.LISTED
                    ? requireNonNullElse(host.listedAs(), host.host())
                    : host.host())
        .toList();
  }
}
