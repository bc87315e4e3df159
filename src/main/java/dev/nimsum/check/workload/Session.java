package dev.nimsum.check.workload;

import static java.util.Objects.requireNonNullElse;

import dev.nimsum.base.Timer;
import dev.nimsum.check.Roster;
import dev.nimsum.check.cluster.ClusterServices;
import dev.nimsum.check.verdict.Counter;
import dev.nimsum.check.verdict.Observation;
import dev.nimsum.count.Mismatch;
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
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The loop that all tests share: it runs their tasks, reports what is seen, and keeps time. */
public final class Session implements AutoCloseable {
  /** A task that is this late when all others have answered will not come. */
  static final Duration GRACE = Duration.ofSeconds(12);

  private static final Duration LONGEST_WARM_UP = Duration.ofSeconds(30);

  /** How long after the burn-in's planned end every test is over, whatever a host does. */
  private static final double OVERTIME_SECONDS = 52;

  /** Part of a test. */
  interface Step<T> {
    T run() throws UnfinishedException, InterruptedException;
  }

  final Plan plan;
  final Cluster cluster;
  final Dispatcher dispatcher;
  final ExecutorPool pool;
  final BurnInLog burnIn;
  final LinkLog links;
  final Drills drills;
  final ClusterServices services;
  final Monitor monitor;
  private final DriverStalls stalls;
  private final Roster roster;

  private final Consumer<Observation> observer;
  private final Consumer<Session> everyMoment;
  private final Set<String> hostsToldWrong = new HashSet<>();
  private @Nullable Timer clock;
  private String activity = "warm-up";
  private double deadline;
  private double poolUpdatedAt = Double.NEGATIVE_INFINITY;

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
    pool = new ExecutorPool(this, roster);
    burnIn = new BurnInLog(plan, observer);
    links = new LinkLog(plan, observer);
    drills = new Drills(plan, roster);
    services = ClusterServices.of(cluster.spark());
    stalls = new DriverStalls(cluster.clock());
    deadline = plan.seconds() + OVERTIME_SECONDS;
  }

  /** Gives the executors that are there some time to warm up, and tells whether any did. */
  public boolean warmUp() throws UnfinishedException, InterruptedException {
    Timer timer = cluster.clock().start();
    if (roster.needsControls()) {
      until(() -> pool.isComplete() || timer.isPast(LONGEST_WARM_UP.dividedBy(2)), LONGEST_WARM_UP);
      pool.chooseControls();
    }
    until(() -> pool.isComplete() || timer.isPast(LONGEST_WARM_UP), LONGEST_WARM_UP);
    if (pool.ready().isEmpty()) {
      dispatcher.giveUp(LONGEST_WARM_UP.dividedBy(2));
    }
    return !pool.ready().isEmpty();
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
        && hostsToldWrong.add(wrong.mismatch().host())) {
      monitor.tell("mismatch: " + wrong.mismatch().describe());
    }
    observer.accept(seen);
  }

  /** Reports a wrong answer that no processor can be named for. */
  void blame(String test, ExecutorPool.Member member, Mismatch wrong) {
    observe(new Observation.Wrong(test, wrong.on(member.host, member.executor.id(), List.of())));
  }

  void fail(String test, String host, String cause) {
    observe(new Observation.Failure(test, host, now(), cause));
  }

  /** What goes wrong just after the driver stood still may be the driver's doing. */
  void observe(Incident incident) {
    Executor executor = incident.executor();
    roster.saw(executor.host());
    if (incident.news().isPresent() && stalls.excuseTrouble()) {
      if (incident.isDeparture()) {
        observeEvent(executor, Incident.Type.LET_GO, "it was lost when the driver stood still");
      }
    } else if (incident.type() != Incident.Type.CAME) {
      incident.news().ifPresent(monitor::tell);
      observeEvent(executor, incident.type(), incident.reason());
    }
  }

  private void observeEvent(Executor executor, Incident.Type type, String reason) {
    Executor named = new Executor(executor.id(), roster.nameOf(executor.host()), executor.slots());
    observe(new Observation.Event(activity, new Incident(named, type, reason), now()));
  }

  /** Tells the operator something about one host, or with null about the whole check. */
  public void note(@Nullable String host, String text) {
    observe(new Observation.Note(host, text));
  }

  /** Reports what has been summed up so far. */
  public void report() {
    burnIn.report();
    observe(new Observation.Totals(burnIn.seconds(), links.traffic()));
  }

  /** Reports how each host's counters have grown. */
  public void readCounters() throws UnfinishedException, InterruptedException {
    Map<String, Map<Counter, Double>> latest =
        onEachHost(
            pool.onePerHost().keySet(), member -> Introduction.readCounters(member.facts()), GRACE);
    latest.forEach((host, now) -> observe(new Observation.Counters(host, pool.growth(host, now))));
  }

  <R> void send(Executor executor, double seconds, Task<R> task, Consumer<R> onAnswer) {
    dispatcher.submitTo(executor, task, 2 * seconds, onAnswer);
  }

  /** Sends a task whose time cannot be told. */
  <R> void ask(Executor executor, Task<R> task, Consumer<R> onAnswer) {
    send(executor, Double.POSITIVE_INFINITY, task, onAnswer);
  }

  /** Runs a task on each of some hosts, and returns the answers. One that gives none is blamed. */
  <R> Map<String, R> onEachHost(
      Collection<String> hosts, Function<ExecutorPool.Member, Task<R>> taskFor, Duration patience)
      throws UnfinishedException, InterruptedException {
    Map<String, ExecutorPool.Member> members = pool.onePerHost();
    Map<String, R> answers = new TreeMap<>();
    for (String host : hosts) {
      ExecutorPool.Member member = members.get(host);
      if (member != null) {
        ask(member.executor, taskFor.apply(member), answer -> answers.put(host, answer));
      }
    }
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

  /** Tells whether a condition came true before all answers had stopped for so long. */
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

  /** Does all that is due, or else waits a moment. Every wait of a check comes by here. */
  public void turn() throws UnfinishedException, InterruptedException {
    if (!hasTime(0)) {
      note(null, "time ran out in the " + activity + " test");
      throw new UnfinishedException("time ran out");
    }
    stalls.requireBearable(now());
    dispatcher.poll();
    stalls.requireBearable(now());
    if (takeIncidents()
        || cluster.clock().seconds() > poolUpdatedAt + (clock == null ? 0.1 : 0.5)) {
      poolUpdatedAt = cluster.clock().seconds();
      pool.update();
    }
    everyMoment.accept(this);
  }

  private boolean takeIncidents() {
    List<Incident> incidents = cluster.watch().takeIncidents();
    incidents.forEach(this::observe);
    return !incidents.isEmpty();
  }

  @Override
  public void close() {
    dispatcher.close();
    cluster.spark().catchUp();
    if (stalls.areBearable(now())) {
      takeIncidents();
    }
    stalls.remark().ifPresent(remark -> note(null, remark));
    report();
  }
}
