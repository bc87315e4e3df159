package dev.nimsum.scale;

import dev.nimsum.base.Clock;
import dev.nimsum.base.UsageException;
import dev.nimsum.count.CountRequest;
import dev.nimsum.count.Estimate;
import dev.nimsum.range.Range;
import dev.nimsum.spark.Cluster;
import dev.nimsum.spark.Demand;
import dev.nimsum.spark.Environment;
import dev.nimsum.spark.Job;
import dev.nimsum.spark.Monitor;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.spark.UnfinishedException;
import dev.nimsum.stats.Interval;
import dev.nimsum.store.Header;
import dev.nimsum.store.Result;
import dev.nimsum.store.ResultStore;
import dev.nimsum.store.Verdict;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A sweep: wait for the executors, warm them up, run and store each trial. */
public final class SweepJob implements Job<Sweep> {
  private static final double WARM_UP_SECONDS = 0.4;
  private static final int WARM_UP_ROUNDS = 3;
  private static final long FIRST_WORK = 1L << 28;

  /** What a ladder keeps of its budget for storing and for stopping Spark. */
  private static final double LAST_SECONDS = 2;

  private final SweepRequest request;
  private final SparkSettings settings;
  private final ResultStore<Sweep> store;
  private final Monitor monitor;
  private final List<Trial> trials = new ArrayList<>();
  private Header header;
  private Environment environment;
  private List<Setting> plan = List.of();
  private int warmedAt = -1;
  private double coldSeconds;

  public SweepJob(
      String runId,
      SweepRequest request,
      SparkSettings settings,
      ResultStore<Sweep> store,
      Monitor monitor) {
    this.request = request;
    this.settings = settings;
    this.store = store;
    this.monitor = monitor;
    header = Header.now(Sweep.KIND, runId);
    environment = Environment.of(settings);
  }

  @Override
  public Optional<Sweep> prepare(Optional<Sweep> stored, boolean onDriver) {
    requireFeasible();
    // One that never got as far as a trial holds nothing to protect.
    Sweep earlier = stored.filter(sweep -> !sweep.trials().isEmpty()).orElse(null);
    if (earlier == null) {
      return Optional.empty();
    }
    if (!earlier.request().equals(request)) {
      throw store.refuse("holds another sweep, with other options");
    }
    Environment then = earlier.environment();
    if (onDriver && !then.isSetUpLike(environment)) {
      throw store.refuse("holds another sweep, from " + then.platform() + " " + then.settings());
    }
    int cores = earlier.plan().stream().mapToInt(Setting::cores).max().orElse(1);
    if (earlier.error() != null && cores > settings.coreLimit()) {
      throw new UsageException(
          "the sweep in %s needs %d cores, but %s has only %d here; continue it where it has them"
              .formatted(store, cores, settings.master(), settings.coreLimit()));
    }
    header = earlier.header().continuedBy(header);
    environment = then;
    coldSeconds = earlier.coldSeconds();
    plan = earlier.plan();
    trials.addAll(earlier.trials());
    // A finished one keeps its id, so that it cannot pass for a new measurement.
    return Optional.of(earlier).filter(sweep -> sweep.error() == null);
  }

  @Override
  public Demand demand() {
    return new Demand(request.mostCores(), 0, true);
  }

  /** Estimates the trials that are left, on the cores that the settings tell of. */
  public Estimate estimate() {
    int cores = settings.coreLimit() > Setting.MAX_CORES ? Estimate.THREADS : settings.coreLimit();
    Estimate unit =
        Estimate.of(request.search(), List.of(Range.ofExponent(40)), request.strategy());
    double rate = unit.work().doubleValue() / unit.coreSeconds();
    List<Setting> points = plan.isEmpty() ? Planner.plan(request, cores, rate) : plan;
    BigInteger work =
        Planner.remaining(points, request.repeats(), trials).stream()
            .map(slot -> request.workOf(slot.setting()))
            .reduce(BigInteger.ZERO, BigInteger::add);
    if (request.budgetSeconds() != null) {
      work = BigDecimal.valueOf(rate * cores * request.budgetSeconds()).toBigInteger();
    }
    return new Estimate(unit.strategy(), unit.kernel(), work, work.doubleValue() / rate);
  }

  private void requireFeasible() {
    int cores = request.mostCores();
    if (cores > settings.coreLimit()) {
      throw new UsageException(
          "%d cores are more than the %d that %s has%s"
              .formatted(cores, settings.coreLimit(), settings.master(), settings.taskCpusNote()));
    }
    for (int exponent : request.exponents()) {
      if (request.partitions().stream()
          .anyMatch(count -> request.workOf(exponent).compareTo(BigInteger.valueOf(count)) < 0)) {
        throw new UsageException("k = " + exponent + " has too little work for so many partitions");
      }
      CountRequest.requireFeasible(
          request.rangeOf(new Setting(cores, exponent)), request.search(), "");
    }
  }

  @Override
  public Sweep run(Cluster cluster) throws InterruptedException {
    try {
      return runTrials(cluster);
    } catch (UnfinishedException | IOException e) {
      return unfinished(String.valueOf(e.getMessage()));
    }
  }

  private Sweep runTrials(Cluster cluster)
      throws UnfinishedException, InterruptedException, IOException {
    if (!trials.isEmpty()) {
      monitor.tell("continuing the sweep in " + store + " after trial " + trials.size());
    }
    environment = environment.with(cluster.spark().applicationId(), List.of());
    TrialRunner runner =
        new TrialRunner(header.runId(), request, environment, cluster, monitor, this::storeWith);
    if (request.budgetSeconds() != null) {
      double spent = cluster.startupSeconds() + trials.stream().mapToDouble(Trial::seconds).sum();
      cluster.endWithin(request.budgetSeconds() - spent - LAST_SECONDS);
    }
    if (plan.isEmpty()) {
      cluster.requireCores(request.mostCores());
      cluster.await("executors to stop arriving", cluster::pause, cluster::hasSettled);
      warmedAt = cluster.watch().changes();
      plan = Planner.plan(request, usableCores(cluster), warmUp(cluster, runner));
    }
    if (request.budgetSeconds() != null) {
      climb(cluster, runner);
    } else {
      for (Planner.Slot slot : Planner.remaining(plan, request.repeats(), trials)) {
        runTrial(cluster, runner, slot, null);
      }
      int failed = Planner.remaining(plan, request.repeats(), trials).size();
      if (failed > 0) {
        throw new UnfinishedException(
            "failed trials: " + failed + "; the same command retries them");
      }
    }
    return result(null, trials);
  }

  private void climb(Cluster cluster, TrialRunner runner)
      throws UnfinishedException, InterruptedException, IOException {
    Supplier<Optional<Ladder.Step>> next = () -> Ladder.next(soFar(), cluster.secondsLeft());
    for (Optional<Ladder.Step> step = next.get(); step.isPresent(); step = next.get()) {
      Planner.Slot slot = step.get().slot();
      plan = Stream.concat(plan.stream(), Stream.of(slot.setting())).distinct().toList();
      Trial trial = runTrial(cluster, runner, slot, step.get().forecast());
      if (trial.verdict() == Verdict.MISMATCH
          || (cluster.secondsLeft() <= 0
              && trials.stream().anyMatch(one -> one.verdict() == Verdict.VERIFIED))) {
        return;
      }
      requireFinished(trial);
    }
  }

  private static void requireFinished(Trial trial) throws UnfinishedException {
    if (trial.error() != null) {
      throw new UnfinishedException(trial.error());
    }
  }

  private Trial runTrial(
      Cluster cluster, TrialRunner runner, Planner.Slot slot, @Nullable Interval forecast)
      throws UnfinishedException, InterruptedException, IOException {
    cluster.requireCores(plan.stream().mapToInt(Setting::cores).reduce(1, Math::max));
    if (warmedAt != cluster.watch().changes()) {
      warmedAt = cluster.watch().changes();
      warmUp(cluster, runner);
    }
    Trial trial = runner.run(trials.size() + 1, slot, request.rangeOf(slot.setting()), forecast);
    keep(trial, runner, cluster.clock());
    monitor.tell(trial.describe(request));
    cluster.throwIfStopped();
    return trial;
  }

  /** Gives every core work until its JIT has settled, and returns the rate of one. */
  private double warmUp(Cluster cluster, TrialRunner runner)
      throws UnfinishedException, InterruptedException, IOException {
    int cores = usableCores(cluster);
    BigInteger work = BigInteger.valueOf(cores * FIRST_WORK);
    double firstSeconds = 0;
    for (int round = 1; ; round++) {
      Planner.Slot slot = new Planner.Slot(new Setting(cores, 0), 0);
      Trial trial = runner.run(trials.size() + 1, slot, request.rangeHolding(work), null);
      if (trial.verdict() == Verdict.MISMATCH) {
        keep(trial, runner, cluster.clock());
      }
      requireFinished(trial);
      firstSeconds = round == 1 ? trial.seconds() : firstSeconds;
      if (trial.seconds() < WARM_UP_SECONDS) {
        work = work.shiftLeft(1);
      } else if (round >= WARM_UP_ROUNDS) {
        double rate = work.doubleValue() / cores / trial.seconds();
        coldSeconds = Math.max(coldSeconds, firstSeconds - FIRST_WORK / rate);
        return rate;
      }
    }
  }

  private int usableCores(Cluster cluster) {
    return Math.max(1, Math.min(cluster.slots(), settings.coreLimit()));
  }

  private void keep(Trial trial, TrialRunner runner, Clock clock) throws IOException {
    trials.add(trial);
    double slowest =
        trials.stream()
            .filter(other -> other.isSampleOf(trial.setting()))
            .mapToDouble(Trial::seconds)
            .reduce(0, Math::max);
    // Only the slowest trial of each point keeps its tasks' times.
    Predicate<Trial> isQuicker = one -> one.isSampleOf(trial.setting()) && one.seconds() < slowest;
    trials.replaceAll(one -> isQuicker.test(one) ? one.withTasks(List.of()) : one);
    environment = environment.with(environment.applicationId(), runner.machines());
    if (trial.verdict() == Verdict.MISMATCH || store.isDue(clock, 0)) {
      store.saveSoFar(soFar());
      // A save beside the next trial would disturb its time.
      store.await();
    }
  }

  private void storeWith(Trial running) {
    List<Trial> all = Stream.concat(trials.stream(), Stream.of(running)).toList();
    store.saveSoFar(result(Result.NOT_FINISHED, all));
  }

  @Override
  public Sweep unfinished(String why) {
    return result(why, trials);
  }

  private Sweep result(@Nullable String error, List<Trial> soFar) {
    return Sweep.of(header, error, request, environment, coldSeconds, plan, soFar);
  }
}
