package dev.nimsum.check.workload;

import static dev.nimsum.base.Figures.duration;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.nimsum.base.Timer;
import dev.nimsum.check.Roster;
import dev.nimsum.check.verdict.Observation;
import dev.nimsum.spark.Cluster;
import dev.nimsum.spark.Dispatcher;
import dev.nimsum.spark.Executor;
import dev.nimsum.spark.Incident;
import dev.nimsum.spark.Monitor;
import dev.nimsum.spark.Task;
import dev.nimsum.spark.UnfinishedException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The loop that all tests share: it greets executors, runs errands and passes on what is seen. */
public final class Session implements AutoCloseable {
  /** A task that is this late when all others have answered will not come. */
  static final Duration GRACE = Duration.ofSeconds(12);

  private static final Duration LONGEST_WARM_UP = Duration.ofSeconds(30);

  /** No step starts later than this after the burn-in should have ended. */
  private static final double LAST_START = 50;

  /** Standing still for longer, the driver would lose its executors, and seem to find faults. */
  private static final double LONGEST_STALL = 45;

  /** What is kept for an executor, from its greeting until it leaves or is given up. */
  static final class ExecutorState {
    final Executor executor;
    final Timetable timetable;

    /** The last test of the burn-in that it was given a task of. */
    String test = "";

    /** Only so many of its wrong answers are run again. */
    int reruns;

    ExecutorState(Executor executor) {
      this.executor = executor;
      timetable = new Timetable(executor.slots());
    }
  }

  /** Part of a test. It reports to its argument, so that a spoiled attempt can be left out. */
  interface Step {
    void run(Consumer<Observation> report) throws UnfinishedException, InterruptedException;
  }

  final Plan plan;
  final Cluster cluster;
  final Dispatcher dispatcher;
  private final Roster roster;
  private final Monitor monitor;
  private final Consumer<Observation> observer;
  private final Runnable everyMoment;
  private final Map<Executor, ExecutorState> ready = new LinkedHashMap<>();
  private final Set<String> injected = new HashSet<>();
  private @Nullable Timer clock;
  private @Nullable String victim;
  private String activity = "warm-up";
  private double lastStart;
  private double greetedAt = Double.NEGATIVE_INFINITY;

  public Session(
      Plan plan,
      Cluster cluster,
      Roster roster,
      Monitor monitor,
      Consumer<Observation> observer,
      Runnable everyMoment) {
    this.plan = plan;
    this.cluster = cluster;
    this.roster = roster;
    this.monitor = monitor;
    this.observer = observer;
    this.everyMoment = everyMoment;
    dispatcher = new Dispatcher(cluster);
    lastStart = (double) plan.duration().toSeconds() + LAST_START;
  }

  /** Waits for the executors that are there to warm up. */
  public void greetAll() throws UnfinishedException, InterruptedException {
    greetedAt = Double.NEGATIVE_INFINITY;
    until(
        () ->
            cluster.watch().usable().stream()
                .allMatch(one -> one.slots() == 0 || ready.containsKey(one)),
        LONGEST_WARM_UP);
    if (ready.isEmpty()) {
      dispatcher.giveUp(LONGEST_WARM_UP);
    }
  }

  /** Tells whether any executor is ready for work. */
  public boolean hasAnyone() {
    return !ready.isEmpty();
  }

  /** Starts a test that takes as long as it needs, or returns to an earlier one. */
  public void begin(Workload test) {
    begin(test, now(), 0, 0);
  }

  /** Starts a test's part of the burn-in. */
  void begin(Workload test, double at, double seconds, double taskSeconds) {
    clock = requireNonNullElse(clock, cluster.clock().start());
    activity = test.name();
    dispatcher.describeAs("nimsum run " + plan.runId() + ": " + activity);
    observe(new Observation.Phase(test.name(), at, seconds, taskSeconds));
  }

  /** Returns the time since the first test began. */
  double now() {
    return clock == null ? 0 : clock.seconds();
  }

  void observe(Observation seen) {
    if (seen instanceof Observation.Wrong wrong
        && wrong.mismatch().rerun() == null
        && injected.add("told of " + wrong.mismatch().host())) {
      monitor.tell("mismatch: " + wrong.mismatch().describe());
    }
    observer.accept(seen);
  }

  Monitor monitor() {
    return monitor;
  }

  Collection<ExecutorState> ready() {
    return ready.values();
  }

  /** Returns one executor for each host, by the hosts' names. */
  SortedMap<String, Executor> onePerHost() {
    return ready.keySet().stream()
        .collect(toMap(this::hostOf, one -> one, (first, other) -> first, TreeMap::new));
  }

  String hostOf(Executor executor) {
    return roster.nameOf(executor.host());
  }

  /**
   * Tells whether this drill was asked for, and this is its host: the first that is asked after.
   */
  boolean injects(String drill, Executor executor) {
    if (drill.equals(plan.drill())) {
      victim = requireNonNullElse(victim, hostOf(executor));
    }
    return drill.equals(plan.drill()) && hostOf(executor).equals(victim);
  }

  /** The same, for a drill that injects a single time. */
  boolean injectsOnce(String drill, Executor executor) {
    return injects(drill, executor) && injected.add(drill);
  }

  /** Tells whether another step may start. */
  public boolean hasTime() {
    return now() < lastStart;
  }

  /** Runs a step, and again if the driver stood still meanwhile. A wrong answer always counts. */
  List<Observation> repeatIfDriverStalls(Step step)
      throws UnfinishedException, InterruptedException {
    if (!hasTime()) {
      throw new UnfinishedException("time ran out in the " + activity + " test");
    }
    double stalledBefore = cluster.clock().stalledSeconds();
    List<Observation> held = new ArrayList<>();
    step.run(
        seen -> {
          boolean wrong =
              seen instanceof Observation.Wrong
                  || (seen instanceof Observation.Transfer transfer && transfer.wrong() != null);
          if (wrong) {
            observe(seen);
          } else {
            held.add(seen);
          }
        });
    if (cluster.clock().stalledSeconds() > stalledBefore) {
      return repeatIfDriverStalls(step);
    }
    held.forEach(this::observe);
    return held;
  }

  /** Lets the check end later by this much, for work that the operator asked for on top. */
  void allow(double seconds) {
    lastStart += seconds;
  }

  /** Waits for every errand, for as long as answers keep coming, and blames those that do not. */
  void awaitAnswers(Duration patience) throws UnfinishedException, InterruptedException {
    if (!until(() -> dispatcher.pending() == 0, patience)) {
      dispatcher.giveUp(patience);
      turn();
    }
  }

  /**
   * Waits for a condition until nobody has answered for so long, and tells whether it came true.
   */
  boolean until(BooleanSupplier condition, Duration patience)
      throws UnfinishedException, InterruptedException {
    for (Timer quiet = cluster.clock().start(); !condition.getAsBoolean(); ) {
      long answers = dispatcher.answers();
      turn();
      if (dispatcher.answers() > answers) {
        quiet = cluster.clock().start();
      } else if (quiet.isPast(patience)) {
        return false;
      }
    }
    return true;
  }

  /** Does all that is due, and waits a moment if nothing is. */
  public void turn() throws UnfinishedException, InterruptedException {
    requireSteadyDriver();
    dispatcher.poll();
    requireSteadyDriver();
    if (takeIncidents() || cluster.clock().seconds() > greetedAt + 0.5) {
      greetedAt = cluster.clock().seconds();
      Set<Executor> usable = new LinkedHashSet<>(cluster.watch().usable());
      ready.keySet().retainAll(usable);
      usable.stream()
          .filter(
              one -> one.slots() > 0 && !ready.containsKey(one) && dispatcher.pendingOn(one) == 0)
          .forEach(this::greet);
    }
    everyMoment.run();
  }

  private boolean isDriverSteady() {
    return cluster.clock().stalledSeconds() <= LONGEST_STALL + now() / 100;
  }

  private void requireSteadyDriver() throws UnfinishedException {
    if (!isDriverSteady()) {
      throw new UnfinishedException(
          "the driver stood still for "
              + duration(cluster.clock().stalledSeconds())
              + ", so nothing since can be held against a host");
    }
  }

  private boolean takeIncidents() {
    List<Incident> incidents = cluster.watch().takeIncidents();
    for (Incident incident : incidents) {
      Executor executor = incident.executor();
      roster.saw(executor.host());
      incident.news().ifPresent(monitor::tell);
      if (incident.type() != Incident.Type.CAME) {
        observe(
            new Observation.Event(
                new Incident(
                    new Executor(executor.id(), hostOf(executor), executor.slots()),
                    incident.type(),
                    incident.reason()),
                now()));
      }
    }
    return !incidents.isEmpty();
  }

  private void greet(Executor executor) {
    Plan sent = plan;
    boolean early = clock == null;
    long asked = System.currentTimeMillis();
    send(
        executor,
        Double.POSITIVE_INFINITY,
        context -> Introduction.give(sent, context),
        greeting -> {
          roster.identify(executor.host(), greeting.identity());
          ready.put(executor, new ExecutorState(executor));
          observe(
              new Observation.Arrival(
                  greeting.machine().on(hostOf(executor)),
                  executor.slots(),
                  greeting.factsAsSeenBetween(asked, System.currentTimeMillis()),
                  early ? 0 : now()));
        });
  }

  @Override
  public void close() {
    dispatcher.close();
    if (isDriverSteady()) {
      takeIncidents();
    }
    if (cluster.clock().stalledSeconds() > 2) {
      observe(
          new Observation.Note(
              null,
              "the driver stood still for "
                  + duration(cluster.clock().stalledSeconds())
                  + ", which was left out and made up for"));
    }
  }

  <R> void send(Executor executor, double seconds, Task<R> task, Consumer<R> onAnswer) {
    dispatcher.submitTo(executor, task, 2 * seconds, onAnswer);
  }
}
