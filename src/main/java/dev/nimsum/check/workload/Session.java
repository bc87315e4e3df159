package dev.nimsum.check.workload;

import static dev.nimsum.base.Figures.duration;
import static java.util.Objects.requireNonNullElse;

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
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The loop that all tests share: it runs their tasks, passes on what is seen, and keeps the time.
 */
public final class Session implements AutoCloseable {
  /** A task that is this late when all others have answered will not come. */
  static final Duration GRACE = Duration.ofSeconds(12);

  private static final Duration LONGEST_WARM_UP = Duration.ofSeconds(30);

  /** How long after the burn-in's planned end every test is over, whatever a host does. */
  private static final double OVERTIME_SECONDS = 52;

  /** Standing still for longer, the driver would lose its executors, and seem to find faults. */
  private static final double LONGEST_STALL = 45;

  /** A stall this long can time an executor's requests out, which we hear of a little later. */
  private static final double HARMFUL_STALL = 3;

  private static final double STALL_ECHO_SECONDS = 15;

  /** Part of a test. */
  interface Step<T> {
    T run() throws UnfinishedException, InterruptedException;
  }

  final Plan plan;
  final Cluster cluster;
  final Dispatcher dispatcher;
  final Crew crew;
  final BurnInLog burnIn;
  final LinkLog links;
  private final Roster roster;
  private final Monitor monitor;
  private final Consumer<Observation> observer;
  private final Consumer<Session> everyMoment;
  private final Set<String> doneOnce = new HashSet<>();
  private @Nullable Timer clock;
  private @Nullable String victim;
  private String activity = "warm-up";
  private double deadline;
  private double crewUpdatedAt = Double.NEGATIVE_INFINITY;
  private double stalledSeconds;
  private double excusesUntil = Double.NEGATIVE_INFINITY;

  public Session(
      Plan plan,
      Cluster cluster,
      Roster roster,
      Monitor monitor,
      Consumer<Observation> observer,
      Consumer<Session> everyMoment) {
    this.plan = plan;
    this.cluster = cluster;
    this.roster = roster;
    this.monitor = monitor;
    this.observer = observer;
    this.everyMoment = everyMoment;
    dispatcher = new Dispatcher(cluster);
    dispatcher.describeAs("nimsum run " + plan.runId() + ": " + activity);
    crew = new Crew(this, roster);
    burnIn = new BurnInLog(plan, observer);
    links = new LinkLog(plan, observer);
    deadline = (double) plan.duration().toSeconds() + OVERTIME_SECONDS;
  }

  /** Gives the executors that are there some time to warm up, and tells whether any did. */
  public boolean warmUp() throws UnfinishedException, InterruptedException {
    Timer timer = cluster.clock().start();
    if (roster.needsControls()) {
      until(() -> crew.isComplete() || timer.isPast(LONGEST_WARM_UP.dividedBy(2)), LONGEST_WARM_UP);
      crew.chooseControls();
    }
    until(() -> crew.isComplete() || timer.isPast(LONGEST_WARM_UP), LONGEST_WARM_UP);
    if (crew.ready().isEmpty()) {
      dispatcher.giveUp(LONGEST_WARM_UP.dividedBy(2));
    }
    return !crew.ready().isEmpty();
  }

  /** Starts a test, or returns to an earlier one. */
  public void begin(Workload test) {
    clock = requireNonNullElse(clock, cluster.clock().start());
    activity = test.name();
    dispatcher.describeAs("nimsum run " + plan.runId() + ": " + activity);
  }

  /** Returns the time since the first test began. */
  double now() {
    return clock == null ? 0 : clock.seconds();
  }

  /** Tells whether so many seconds are left before the deadline. */
  public boolean hasTime(double seconds) {
    return now() + seconds < deadline;
  }

  /** Lets the check end later by this much, for work that the operator asked for on top. */
  void allow(double seconds) {
    deadline += seconds;
  }

  void observe(Observation seen) {
    if (seen instanceof Observation.Wrong wrong
        && wrong.mismatch().rerun() == null
        && doneOnce.add("told of " + wrong.mismatch().host())) {
      monitor.tell("mismatch: " + wrong.mismatch().describe());
    }
    observer.accept(seen);
  }

  /** What goes wrong just after the driver stood still may be the driver's doing. */
  void observe(Incident incident) {
    Executor executor = incident.executor();
    roster.saw(executor.host());
    Executor named = new Executor(executor.id(), roster.nameOf(executor.host()), executor.slots());
    if (incident.news().isEmpty() || cluster.clock().seconds() > excusesUntil) {
      incident.news().ifPresent(monitor::tell);
      if (incident.type() != Incident.Type.CAME) {
        observe(
            new Observation.Event(
                activity, new Incident(named, incident.type(), incident.reason()), now()));
      }
    } else if (incident.isDeparture()) {
      observe(
          new Observation.Event(
              activity,
              new Incident(named, Incident.Type.LET_GO, "it was lost when the driver stood still"),
              now()));
    }
  }

  /** Reports what has been summed up so far. */
  public void report() {
    burnIn.report();
    observe(new Observation.Totals(burnIn.seconds(), links.traffic()));
  }

  /** Reports how each host's counters have grown. */
  public void readCounters() throws UnfinishedException, InterruptedException {
    onEachHost(
            crew.onePerHost().keySet(),
            member -> Introduction.readCounters(member.introduction.facts()),
            GRACE)
        .forEach(
            (host, now) ->
                observe(
                    new Observation.Counters(
                        host, ReadCounters.growth(crew.firstCounters(host), now))));
  }

  Monitor monitor() {
    return monitor;
  }

  /**
   * Tells whether this drill was asked for, and this is its host: the first that is asked after.
   */
  boolean injects(String drill, String host) {
    if (drill.equals(plan.drill()) && victim == null && !roster.isControl(host)) {
      victim = host;
    }
    return drill.equals(plan.drill()) && host.equals(victim);
  }

  /** The same, for a drill that injects a single time. */
  boolean injectsOnce(String drill, String host) {
    return injects(drill, host) && doneOnce.add(drill);
  }

  <R> void send(Executor executor, double seconds, Task<R> task, Consumer<R> onAnswer) {
    dispatcher.submitTo(executor, task, 2 * seconds, onAnswer);
  }

  /** Runs a task on each of some hosts, and returns the answers. One that gives none is blamed. */
  <R> Map<String, R> onEachHost(
      Collection<String> hosts, Function<Crew.Member, Task<R>> taskFor, Duration patience)
      throws UnfinishedException, InterruptedException {
    Map<String, Crew.Member> members = crew.onePerHost();
    Map<String, R> answers = new TreeMap<>();
    hosts.stream()
        .map(members::get)
        .filter(Objects::nonNull)
        .forEach(
            member ->
                send(
                    member.executor,
                    Double.POSITIVE_INFINITY,
                    taskFor.apply(member),
                    answer -> answers.put(member.host, answer)));
    awaitAnswers(patience);
    return answers;
  }

  /** Runs a step, and again if the driver stood still meanwhile. */
  <T> T undisturbed(Step<T> step) throws UnfinishedException, InterruptedException {
    double stalledBefore = cluster.clock().stalledSeconds();
    T outcome = step.run();
    return cluster.clock().stalledSeconds() > stalledBefore ? undisturbed(step) : outcome;
  }

  /** Waits for every task, for as long as answers keep coming, and blames those that give none. */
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

  /**
   * Does all that is due, and waits a moment if nothing is. Every wait of a check comes by here.
   */
  public void turn() throws UnfinishedException, InterruptedException {
    if (!hasTime(0)) {
      observe(new Observation.Note(null, "time ran out in the " + activity + " test"));
      throw new UnfinishedException("time ran out");
    }
    requireSteadyDriver();
    dispatcher.poll();
    requireSteadyDriver();
    if (takeIncidents()
        || cluster.clock().seconds() > crewUpdatedAt + (clock == null ? 0.1 : 0.5)) {
      crewUpdatedAt = cluster.clock().seconds();
      crew.update();
    }
    everyMoment.accept(this);
  }

  private boolean isDriverSteady() {
    double stall = cluster.clock().stalledSeconds() - stalledSeconds;
    stalledSeconds += stall;
    if (stall >= HARMFUL_STALL) {
      excusesUntil = cluster.clock().seconds() + STALL_ECHO_SECONDS;
    }
    return stalledSeconds <= LONGEST_STALL + now() / 100;
  }

  private void requireSteadyDriver() throws UnfinishedException {
    if (!isDriverSteady()) {
      throw new UnfinishedException(
          "the driver stood still for "
              + duration(stalledSeconds)
              + ", so nothing since can be held against a host");
    }
  }

  private boolean takeIncidents() {
    List<Incident> incidents = cluster.watch().takeIncidents();
    incidents.forEach(this::observe);
    return !incidents.isEmpty();
  }

  @Override
  public void close() {
    dispatcher.close();
    if (isDriverSteady()) {
      takeIncidents();
    }
    if (stalledSeconds > 2) {
      observe(
          new Observation.Note(
              null,
              "the driver stood still for "
                  + duration(stalledSeconds)
                  + ", which was left out and made up for"));
    }
    report();
  }
}
