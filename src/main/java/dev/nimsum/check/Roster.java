package dev.nimsum.check;

import static dev.nimsum.base.Figures.plural;
import static java.util.stream.Collectors.toMap;

import dev.nimsum.base.Figures;
import dev.nimsum.check.verdict.Observation;
import dev.nimsum.check.verdict.Observation.Attendee;
import dev.nimsum.check.workload.ThisHost;
import dev.nimsum.count.Problem;
import dev.nimsum.spark.Cluster;
import dev.nimsum.spark.Executor;
import dev.nimsum.spark.Worker;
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
  private final HostList list;
  private final boolean onlyListed;
  private final Set<String> controls = new HashSet<>();

  /** Each machine that was seen, under the first name that Spark gave it, with its other names. */
  private final Map<String, Set<String>> aliases = new TreeMap<>();

  private final Map<ThisHost.Identity, String> hostByIdentity = new HashMap<>();
  private final Map<String, String> firstNames = new HashMap<>();
  private final Set<String> neverRegistered = new HashSet<>();
  private Optional<List<Worker>> workers = Optional.empty();

  private boolean waited;

  /** With {@code onlyListed}, other hosts take part only as controls. */
  public Roster(List<String> listed, boolean onlyListed) {
    this(listed, onlyListed, new Resolver());
  }

  Roster(List<String> listed, boolean onlyListed, Function<String, Set<String>> resolver) {
    this.onlyListed = onlyListed;
    list = new HostList(listed, resolver);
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
    close(absent().isEmpty() ? Optional.empty() : cluster.spark().workers());
  }

  void close(Optional<List<Worker>> known) {
    waited = true;

    workers = known;
  }

  /** {@code finished} tells whether every executor that was launched has had its chance. */
  public Observation.Attendance attendance(boolean finished) {
    Map<String, Set<String>> all = new TreeMap<>(aliases);
    neverRegistered.forEach(host -> all.putIfAbsent(nameOf(host), Set.of()));
    Map<String, String> matched = list.match(all);
    Map<String, String> listedAs = new HashMap<>();
    matched.forEach((name, host) -> listedAs.putIfAbsent(host, name));

    List<Attendee> attendees = new ArrayList<>();
    for (String host :
        all.keySet().stream()
            .filter(one -> !onlyListed || listedAs.containsKey(one) || controls.contains(one))
            .toList()) {
      boolean came = aliases.containsKey(host);
      attendees.add(
          new Attendee(
              host,
              listedAs.get(host),
              came ? null : "an executor was launched there, and never registered",
              came || !finished ? null : Problem.IDLE,
              controls.contains(host)));
    }
    Map<String, Worker> alive =
        workers.orElse(List.of()).stream()
            .filter(Worker::alive)
            .collect(toMap(Worker::host, one -> one, (one, other) -> one));
    Map<String, String> workerOf =
        list.match(alive.keySet().stream().collect(toMap(host -> host, host -> Set.of())));
    List<String> strangers =
        alive.keySet().stream()
            .filter(host -> !workerOf.containsValue(host) && !all.containsKey(nameOf(host)))
            .toList();
    for (String name : waited ? list.names() : List.<String>of()) {
      String host = matched.get(name);
      if (host == null) {
        attendees.add(absentee(name, alive.get(workerOf.get(name)), strangers));
      } else if (!name.equals(listedAs.get(host))) {
        attendees.add(
            new Attendee(
                name,
                name,
                "this name leads to the same machine as " + listedAs.get(host),
                null,
                false));
      }
    }
    return new Observation.Attendance(attendees);
  }

  /** Not offered is not broken: only a manager that knows of no live worker there shows a fault. */
  private Attendee absentee(String name, @Nullable Worker worker, List<String> strangers) {
    if (worker != null) {
      return new Attendee(
          name,
          name,
          "its worker is alive, with %s and %d MB free, but the master gave it no executor"
              .formatted(plural(worker.freeCores(), "core"), worker.freeMegabytes()),
          null,
          false);
    }
    if (workers.isEmpty()) {
      return new Attendee(name, name, "the cluster manager placed no executor there", null, false);
    }
    return strangers.isEmpty()
        ? new Attendee(
            name,
            name,
            "it is on the list, but the master has no live worker there",
            Problem.MISSING,
            false)
        : new Attendee(
            name,
            name,
            "it may be a live worker that got no executor, and that the master knows as "
                + Figures.some(strangers),
            null,
            false);
  }
}
