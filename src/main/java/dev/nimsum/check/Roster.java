package dev.nimsum.check;

import static dev.nimsum.base.Figures.plural;

import dev.nimsum.base.Figures;
import dev.nimsum.check.cluster.ClusterServices;
import dev.nimsum.check.cluster.Worker;
import dev.nimsum.check.cluster.YarnNodes;
import dev.nimsum.check.verdict.Observation;
import dev.nimsum.check.verdict.Observation.Attendee;
import dev.nimsum.check.workload.ThisHost;
import dev.nimsum.count.Problem;
import dev.nimsum.spark.Cluster;
import dev.nimsum.spark.Executor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.commons.collections4.ListUtils;
import org.apache.commons.collections4.SetUtils;
import org.jspecify.annotations.Nullable;

/** Waits for the hosts that are expected, and knows who came and who is missing. */
public final class Roster {
  private final Function<String, Set<String>> resolver;
  private HostList list;
  private final boolean onlyListed;
  private final Set<String> controls = new HashSet<>();

  /** Each machine that was seen, under the first name that Spark gave it, with its other names. */
  private final Map<String, Set<String>> aliases = new TreeMap<>();

  private final Map<ThisHost.Identity, String> hostByIdentity = new HashMap<>();
  private final Map<String, String> firstNames = new HashMap<>();
  private final Set<String> neverRegistered = new HashSet<>();
  private Optional<List<Worker>> workers = Optional.empty();

  private Map<String, String> complaints = Map.of();
  private boolean waited;

  /** With {@code onlyListed}, other hosts take part only as controls. */
  public Roster(List<String> listed, boolean onlyListed) {
    this(listed, onlyListed, new Resolver());
  }

  Roster(List<String> listed, boolean onlyListed, Function<String, Set<String>> resolver) {
    this.onlyListed = onlyListed;
    this.resolver = resolver;
    list = new HostList(listed, resolver);
  }

  boolean hasList() {
    return !list.names().isEmpty();
  }

  /** Takes YARN's nodes in the place of a list, if there is none. */
  void expect(YarnNodes nodes) {
    complaints = nodes.complaints();
    if (!hasList()) {
      list = new HostList(nodes.hosts(), resolver);
    }
  }

  /** Returns the listed names that no host has answered to so far. */
  public List<String> absent() {
    return ListUtils.removeAll(list.names(), list.match(aliases).keySet());
  }

  /** Tells which hosts are to work. */
  public Predicate<String> wanted() {
    return onlyListed
        ? SetUtils.union(Set.copyOf(list.match(aliases).values()), controls)::contains
        : host -> true;
  }

  public boolean needsControls() {
    return onlyListed;
  }

  public void addControls(Set<String> hosts) {
    controls.addAll(hosts);
  }

  public boolean isControl(String host) {
    return controls.contains(host);
  }

  /** Returns those of some names that do not mean this machine. */
  public static List<String> elsewhere(List<String> names) throws IOException {
    Roster here = new Roster(names, false);
    here.identify("localhost", ThisHost.identity());
    return here.absent();
  }

  /** Returns the number of machines that have been seen. */
  public int count() {
    return aliases.size();
  }

  public void saw(String host) {
    if (!host.equals(Executor.UNKNOWN_HOST)) {
      aliases.computeIfAbsent(nameOf(host), unused -> new HashSet<>());
    }
  }

  /** Takes in what an executor says of its machine, which may be one that is known already. */
  public void identify(String host, ThisHost.Identity identity) {
    String name =
        identity.addresses().isEmpty()
            ? host
            : hostByIdentity.computeIfAbsent(identity, unused -> nameOf(host));
    Set<String> others = aliases.computeIfAbsent(name, unused -> new HashSet<>());
    others.add(identity.name());
    others.addAll(identity.addresses());
    if (!name.equals(host)) {
      firstNames.put(host, name);
      aliases.remove(host);
      others.add(host);
    }
  }

  /** Returns the one name of a machine that Spark may know by several. */
  public String nameOf(String host) {
    return firstNames.getOrDefault(host, host);
  }

  /** Ends the wait, and asks the cluster manager about those who have not come. */
  public void close(Cluster cluster) {
    cluster.watch().launching().forEach(executor -> neverRegistered.add(executor.host()));
    close(absent().isEmpty() ? Optional.empty() : ClusterServices.of(cluster.spark()).workers());
  }

  void close(Optional<List<Worker>> known) {
    waited = true;

    workers = known;
  }

  /** {@code finished} tells whether every executor that was launched has had its chance. */
  public Observation.Attendance attendance(boolean finished) {
    Map<String, Set<String>> seen = new TreeMap<>(aliases);
    neverRegistered.forEach(host -> seen.putIfAbsent(nameOf(host), Set.of()));
    Map<String, String> hostByListedName = list.match(seen);
    Map<String, String> listedNameByHost = new HashMap<>();
    hostByListedName.forEach((name, host) -> listedNameByHost.putIfAbsent(host, name));

    List<Attendee> attendees = new ArrayList<>();
    for (String host : seen.keySet()) {
      if (!onlyListed || listedNameByHost.containsKey(host) || controls.contains(host)) {
        attendees.add(attendee(host, listedNameByHost.get(host), finished));
      }
    }
    if (waited) {
      List<String> unmatched = ListUtils.removeAll(list.names(), hostByListedName.keySet());
      attendees.addAll(absentees(unmatched, seen.keySet()));
      for (Map.Entry<String, String> name : hostByListedName.entrySet()) {
        String first = listedNameByHost.get(name.getValue());
        if (!name.getKey().equals(first)) {
          attendees.add(untested(name.getKey(), "this name leads to the same machine as " + first));
        }
      }
    }
    return new Observation.Attendance(attendees);
  }

  private Attendee attendee(String host, @Nullable String listedAs, boolean finished) {
    if (aliases.containsKey(host)) {
      return new Attendee(host, listedAs, null, null, controls.contains(host));
    }
    String absence = "an executor was launched there, and never registered";
    return new Attendee(host, listedAs, absence, finished ? Problem.IDLE : null, isControl(host));
  }

  private List<Attendee> absentees(List<String> names, Set<String> seen) {
    Map<String, Worker> alive = new TreeMap<>();
    workers.orElse(List.of()).stream()
        .filter(Worker::alive)
        .forEach(worker -> alive.putIfAbsent(worker.host(), worker));
    Map<String, String> workerByName = list.match(alive.keySet());
    Set<String> listed = Set.copyOf(workerByName.values());
    List<String> unlisted =
        alive.keySet().stream()
            .filter(host -> !listed.contains(host) && !seen.contains(nameOf(host)))
            .toList();
    Map<String, String> nodeByName = list.match(complaints.keySet());
    List<Attendee> absentees = new ArrayList<>();
    for (String name : names) {
      String complaint = complaints.get(nodeByName.getOrDefault(name, ""));
      absentees.add(
          complaint == null
              ? absentee(name, alive.get(workerByName.getOrDefault(name, "")), unlisted)
              : untested(name, complaint));
    }
    return absentees;
  }

  /** Not offered is not broken: only a manager that knows of no live worker there shows a fault. */
  private Attendee absentee(String name, @Nullable Worker worker, List<String> unlisted) {
    if (worker != null) {
      return untested(
          name,
          "its worker is alive, with %s and %d MB free, but the master gave it no executor"
              .formatted(plural(worker.freeCores(), "core"), worker.freeMegabytes()));
    }
    if (workers.isEmpty()) {
      return untested(name, "the cluster manager placed no executor there");
    }
    if (!unlisted.isEmpty()) {
      String doubt = "it may be a live worker that got no executor, and that the master knows as ";
      return untested(name, doubt + Figures.some(unlisted));
    }
    String absence = "it is on the list, but the master has no live worker there";
    return new Attendee(name, name, absence, Problem.MISSING, false);
  }

  private static Attendee untested(String name, String why) {
    return new Attendee(name, name, why, null, false);
  }
}
