package dev.nimsum.scaling;

import dev.nimsum.count.CountRequest;
import dev.nimsum.count.Estimate;
import dev.nimsum.range.Range;
import dev.nimsum.result.Environment;
import dev.nimsum.result.Header;
import dev.nimsum.result.Kind;
import dev.nimsum.result.Verdict;
import dev.nimsum.run.Application;
import dev.nimsum.run.ResultFolder;
import dev.nimsum.run.Run;
import dev.nimsum.spark.Cluster;
import dev.nimsum.spark.Demand;
import dev.nimsum.spark.Monitor;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.spark.UnfinishedException;
import dev.nimsum.usage.UsageException;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A sweep: wait for the executors, warm them up, run and store each trial. */
public final class SweepRun implements Run<Sweep> {
  private static final double WARM_UP_SECONDS = 0.4;
  private static final int WARM_UP_ROUNDS = 3;

  private final SweepRequest request;
  private final SparkSettings settings;
  private final ResultFolder<Sweep> folder;
  private final Monitor monitor;
  private final List<Trial> trials = new ArrayList<>();
  private Header header;
  private Environment environment;
  private List<Setting> plan = List.of();

  public SweepRun(
      String runId,
      SweepRequest request,
      SparkSettings settings,
      ResultFolder<Sweep> folder,
      Monitor monitor) {
    this.request = request;
    this.settings = settings;
    this.folder = folder;
    this.monitor = monitor;
    header = Header.now(Kind.SWEEP, runId);
    environment = Application.environmentOf(settings);
  }

  @Override
  public Optional<Sweep> preflight() throws IOException {
    requireFeasible();
    // One that never got as far as a trial holds nothing to protect.
    Sweep earlier =
        folder.open(Sweep::read).filter(sweep -> !sweep.trials().isEmpty()).orElse(null);
    if (earlier == null) {
      return Optional.empty();
    }
    if (!earlier.request().equals(request)) {
      throw folder.refuse("holds another sweep, with other options");
    }
    header = earlier.header().continuedBy(header);
    environment = earlier.environment();
    plan = earlier.plan();
    trials.addAll(earlier.trials());
    // A finished one keeps its id, so that it cannot pass for a new measurement.
    return Optional.of(earlier).filter(sweep -> sweep.error() == null);
  }

  @Override
  public Demand demand() {
    return new Demand(request.cores().stream().reduce(1, Math::max), 0, true);
  }

  @Override
  public void requireFitDriver() {
    if (!environment.isSetUpLike(Application.environmentOf(settings))) {
      throw folder.refuse(
          "holds another sweep, from " + environment.platform() + " " + environment.settings());
    }
  }

  /**
   * Estimates the trials that are left, on the cores that the settings tell of. Comes after the
   * preflight.
   */
  public Estimate estimate() {
    int cores = settings.coreLimit() > Setting.MAX_CORES ? Estimate.THREADS : settings.coreLimit();
    Estimate unit =
        Estimate.of(request.workload(), List.of(Range.ofExponent(40)), request.strategy());
    List<Setting> points =
        plan.isEmpty()
            ? Planner.plan(request, cores, unit.work().doubleValue() / unit.coreSeconds())
            : plan;
    BigInteger work =
        Planner.remaining(points, request.repeats(), trials).stream()
            .map(slot -> request.workOf(slot.setting()))
            .reduce(BigInteger.ZERO, BigInteger::add);
    return new Estimate(
        unit.strategy(),
        unit.kernel(),
        work,
        unit.coreSeconds() * work.doubleValue() / unit.work().doubleValue());
  }

  private void requireFeasible() {

    int cores = request.cores().stream().reduce(1, Math::max);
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
          request.rangeOf(new Setting(cores, exponent)), request.workload(), "");
    }
  }

  @Override
  public Sweep work(Cluster cluster) throws UnfinishedException, InterruptedException, IOException {
    if (!trials.isEmpty()) {
      monitor.tell("continuing the sweep in " + folder.folder() + " after trial " + trials.size());
    }
    environment = environment.with(cluster.applicationId(), List.of());
    TrialRunner runner =
        new TrialRunner(header.runId(), request, environment, cluster, monitor, this::storeWith);
    int warmedAt = -1;
    if (plan.isEmpty()) {
      cluster.requireCores(request.cores().stream().reduce(1, Math::max));
      cluster.awaitStragglers(Cluster.Pastime.NONE);
      warmedAt = cluster.watch().changes();
      plan = Planner.plan(request, usableCores(cluster), warmUp(cluster, runner));
    }
    int widest = plan.stream().mapToInt(Setting::cores).reduce(1, Math::max);
    for (Planner.Slot slot : Planner.remaining(plan, request.repeats(), trials)) {
      cluster.requireCores(widest);
      if (warmedAt != cluster.watch().changes()) {
        warmedAt = cluster.watch().changes();
        warmUp(cluster, runner);
      }
      Trial trial = runner.run(trials.size() + 1, slot, request.rangeOf(slot.setting()));
      keep(trial, runner);
      monitor.tell(trial.describe(request.repeats()));
      monitor.throwIfStopRequested();
    }
    int failed = Planner.remaining(plan, request.repeats(), trials).size();
    if (failed > 0) {
      throw new UnfinishedException("failed trials: " + failed + "; the same command retries them");
    }
    return Sweep.of(header, null, request, environment, plan, trials);
  }

  /** Gives every core work until its JIT has settled, and returns the rate of one. */
  private double warmUp(Cluster cluster, TrialRunner runner)
      throws UnfinishedException, InterruptedException, IOException {
    int cores = usableCores(cluster);
    BigInteger work = BigInteger.valueOf(cores).shiftLeft(28);
    for (int round = 1; ; round++) {
      Planner.Slot slot = new Planner.Slot(new Setting(cores, 0), 0);
      Trial trial = runner.run(trials.size() + 1, slot, request.rangeHolding(work));
      if (trial.verdict() == Verdict.MISMATCH) {
        keep(trial, runner);
      }
      if (trial.error() != null) {
        throw new UnfinishedException(trial.error());
      }
      if (trial.seconds() < WARM_UP_SECONDS) {
        work = work.shiftLeft(1);
      } else if (round >= WARM_UP_ROUNDS) {
        return work.doubleValue() / cores / trial.seconds();
      }
    }
  }

  private int usableCores(Cluster cluster) {
    return Math.max(1, Math.min(cluster.slots(), settings.coreLimit()));
  }

  private void keep(Trial trial, TrialRunner runner) throws IOException {
    trials.add(trial);
    double slowest =
        trials.stream()
            .filter(other -> other.isSampleOf(trial.setting()))
            .mapToDouble(Trial::seconds)
            .reduce(0, Math::max);
    trials.replaceAll(
        t -> t.isSampleOf(trial.setting()) && t.seconds() < slowest ? t.withoutTasks() : t);
    environment = environment.with(environment.applicationId(), runner.machines());
    folder.store(unfinished(Application.NOT_FINISHED));
  }

  private void storeWith(Trial running) throws IOException {
    List<Trial> all = Stream.concat(trials.stream(), Stream.of(running)).toList();
    folder.store(Sweep.of(header, Application.NOT_FINISHED, request, environment, plan, all));
  }

  @Override
  public Sweep unfinished(String why) {
    return Sweep.of(header, why, request, environment, plan, trials);
  }

  @Override
  public void store(Sweep sweep) throws IOException {
    folder.store(sweep);
  }
}
