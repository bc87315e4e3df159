package dev.nimsum.spark;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toCollection;

import dev.nimsum.base.Clock;
import dev.nimsum.base.Timer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.annotation.concurrent.GuardedBy;
import org.apache.commons.lang3.math.NumberUtils;

/** Follows a context's executors as they come and go, and knows which to keep work from. */
public final class ExecutorWatch {

  private static final Pattern YARN_HOST = Pattern.compile("on host: (\\S+?)\\.?(\\s|$)");

  /** After this an executor gets another chance: a long run should not lose it to one hiccup. */
  private static final Duration AVOIDED_FOR = Duration.ofMinutes(5);

  private final Clock clock;

  @GuardedBy("this")
  private final Map<String, Executor> live = new LinkedHashMap<>();

  @GuardedBy("this")
  private final Map<String, Executor> launching = new HashMap<>();

  @GuardedBy("this")
  private final Set<String> hostsWithDeaths = new TreeSet<>();

  @GuardedBy("this")
  private final BitSet gone = new BitSet();

  @GuardedBy("this")
  private final BitSet letGo = new BitSet();

  @GuardedBy("this")
  private final Map<String, Timer> avoided = new HashMap<>();

  @GuardedBy("this")
  private final List<Incident> incidents = new ArrayList<>();

  @GuardedBy("this")
  private int slots;

  @GuardedBy("this")
  private int changes;

  @GuardedBy("this")
  private Timer sinceLastArrival;

  ExecutorWatch(Clock clock) {
    this.clock = clock;
    sinceLastArrival = clock.start();
  }

  /** Hears that a worker or a node is starting an executor. */
  synchronized void launched(String id, String host) {
    if (!live.containsKey(id) && !gone.get(number(id))) {
      launching.put(id, new Executor(id, host, 0));
    }
  }

  /** Returns where an executor is starting, if its cluster manager has said so. */
  synchronized Optional<String> hostOfLaunch(String id) {
    return Optional.ofNullable(launching.get(id)).map(Executor::host);
  }

  synchronized void added(Executor executor) {
    String id = executor.id();
    launching.remove(id);
    if (!gone.get(number(id)) && live.putIfAbsent(id, executor) == null) {
      slots += executor.slots();
      changes++;
      // A host that is in a crash loop keeps nobody waiting.
      if (!hostsWithDeaths.contains(executor.host())) {
        sinceLastArrival = clock.start();
      }
      report(new Incident(executor, Incident.Type.CAME, ""));
    }
  }

  synchronized void removed(String id, String reason) {
    // Spark may announce one removal several times.
    if (gone.get(number(id))) {
      return;
    }
    gone.set(number(id));
    avoided.remove(id);

    Executor executor = live.remove(id);
    Matcher named = YARN_HOST.matcher(reason);
    String host = named.find() ? named.group(1) : Executor.UNKNOWN_HOST;
    Executor launch = requireNonNullElse(launching.remove(id), new Executor(id, host, 0));
    Executor known = requireNonNullElse(executor, launch);
    LossReason why = new LossReason(reason, known);
    Incident.Type type = why.type();
    if (type != Incident.Type.LET_GO) {
      hostsWithDeaths.add(known.host());
    }
    if (executor != null) {
      slots -= executor.slots();
      changes++;
      report(new Incident(executor, type, why.describe()));
    } else if (type != Incident.Type.LET_GO) {
      Incident.Type early = type == Incident.Type.LOST ? Incident.Type.NEVER_REGISTERED : type;
      report(new Incident(launch, early, why.describe()));
    }
    letGo.set(number(id), type != Incident.Type.LOST);
  }

  /** Executors are numbered in order, so a bit for each keeps a week's crash loop small. */
  private static int number(String id) {
    return 1 + NumberUtils.toInt(id, id.hashCode() & 0xFFFFFF);
  }

  synchronized void excluded(Predicate<Executor> which) {
    for (Executor executor : executors().stream().filter(which).toList()) {
      report(new Incident(executor, Incident.Type.EXCLUDED, "Spark excluded it"));
      avoid(executor.id());
    }
  }

  /** Once an executor has been let go, its tasks' end is no fault of its own. */
  synchronized void report(Incident incident) {
    if (incident.type() == Incident.Type.TASK_LOST
        || !letGo.get(number(incident.executor().id()))) {
      incidents.add(incident);
    }
  }

  /** Returns what has happened since the last call. */
  public synchronized List<Incident> takeIncidents() {
    List<Incident> taken = List.copyOf(incidents);
    incidents.clear();
    return taken;
  }

  public synchronized void avoid(String id) {
    if (live.containsKey(id)) {
      avoided.put(id, clock.start());
    }
  }

  synchronized void trustAgain(String id) {
    avoided.remove(id);
  }

  synchronized boolean avoidsAny() {
    avoided.values().removeIf(since -> since.isPast(AVOIDED_FOR));
    return !avoided.isEmpty();
  }

  synchronized boolean isUsable(String id) {
    return live.containsKey(id) && !avoided.containsKey(id);
  }

  public synchronized Optional<Executor> find(String id) {
    return Optional.ofNullable(live.get(id));
  }

  public synchronized List<Executor> executors() {
    return List.copyOf(live.values());
  }

  /** Returns the executors that can be trusted with work. */
  public synchronized List<Executor> usable() {
    return avoidsAny()
        ? live.values().stream().filter(one -> isUsable(one.id())).toList()
        : executors();
  }

  /** Returns the executors that are on their way, on hosts where none has died. */
  public synchronized List<Executor> launching() {
    Set<String> dying = hostsWithDeaths;
    return launching.values().stream().filter(one -> !dying.contains(one.host())).toList();
  }

  /** Returns the hosts that have an executor, or have had one die. */
  synchronized Set<String> hosts() {
    return Stream.concat(hostsWithDeaths.stream(), live.values().stream().map(Executor::host))
        .collect(toCollection(TreeSet::new));
  }

  public synchronized int count() {
    return live.size();
  }

  synchronized int slots() {
    return slots;
  }

  /** Returns how often an executor has come or gone. */
  public synchronized int changes() {
    return changes;
  }

  synchronized Timer sinceLastArrival() {
    return sinceLastArrival;
  }
}
