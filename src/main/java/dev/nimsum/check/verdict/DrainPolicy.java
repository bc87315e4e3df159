package dev.nimsum.check.verdict;

import static dev.nimsum.base.Figures.lowerCase;
import static dev.nimsum.base.Figures.plural;
import static java.util.Objects.requireNonNullElse;

import java.util.Collections;
import java.util.HashSet;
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

  /** Controls count among the hosts, and are on neither list. */
  Decision decide(List<HostCase> cases) {
    List<HostCase> allUnfit = cases.stream().filter(host -> !host.problems().isEmpty()).toList();
    List<HostCase> unfit = allUnfit.stream().filter(host -> !host.isControl()).toList();
    long known =
        cases.stream().filter(host -> host.hasWorked() || !host.problems().isEmpty()).count();
    long atFault = unfit.stream().filter(HostCase::isAtFault).count();
    String brake = null;
    if (allUnfit.size() > 1 && 2L * allUnfit.size() > known) {
      brake = describeMajority(allUnfit, known);
    } else if (atFault > limit.of(cases.size())) {
      brake =
          "%d of %d hosts would be drained, which is past the limit of %d"
              .formatted(atFault, cases.size(), limit.of(cases.size()));
    }
    boolean free = brake == null;
    List<String> withheld = names(unfit, host -> !(free && host.isAtFault()));
    String noControl = " fell short, but no other did much better, which points to the cluster";
    String why = requireNonNullElse(brake, plural(withheld.size(), "host") + noControl);
    List<String> drain = names(unfit, host -> free && host.isAtFault());
    return new Decision(drain, withheld, withheld.isEmpty() ? List.of() : List.of(why));
  }

  /** Only hosts that failed in the same way point to a cause that they share. */
  private static String describeMajority(List<HostCase> unfit, long known) {
    Set<HostCase.Symptom> shared = new HashSet<>(unfit.get(0).symptoms);
    unfit.forEach(host -> shared.retainAll(host.symptoms));
    String most = "%d of %d hosts are ".formatted(unfit.size(), known);
    if (shared.isEmpty()) {
      return most + "unfit in different ways, which is too many to drain automatically";
    }
    String problem =
        lowerCase(Collections.min(shared.stream().map(HostCase.Symptom::problem).toList()));
    return most + problem + " in the same way, which points to the cluster rather than to them";
  }

  private List<String> names(List<HostCase> hosts, Predicate<HostCase> chosen) {
    return hosts.stream().filter(chosen).map(this::nameOf).toList();
  }

  private String nameOf(HostCase host) {
    String listed = naming == Naming.LISTED ? host.attendee.listedAs() : null;
    return requireNonNullElse(listed, host.name());
  }
}
