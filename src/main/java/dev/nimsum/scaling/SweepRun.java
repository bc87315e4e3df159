package dev.nimsum.scaling;

import dev.nimsum.job.Application;
import dev.nimsum.job.Cluster;
import dev.nimsum.job.CountRequest;
import dev.nimsum.job.Monitor;
import dev.nimsum.job.SparkSettings;
import dev.nimsum.job.UnfinishedException;
import dev.nimsum.job.Verdict;
import java.io.IOException;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A sweep as an application: wait for the executors, warm them up, run and store each trial. */
public final class SweepRun {

  private static final double WARM_UP_SECONDS = 0.4;
  private static final int WARM_UP_ROUNDS = 3;

  private final String runId;
  private final SweepRequest request;
  private final SparkSettings settings;
  private final SweepFolder folder;
  private final Monitor monitor;
  private final List<Trial> trials = new ArrayList<>();
  private final String startedAt;
  private Environment environment;
  private List<Setting> plan = List.of();
  private @Nullable Sweep finished;

  /** Checks all that can be checked without Spark, and changes no file. */
  public SweepRun(
      String runId,
      SweepRequest request,
      SparkSettings settings,
      SweepFolder folder,
      Monitor monitor)
      throws IOException {
    this.runId = runId;
    this.request = request;
    this.settings = settings;
    this.folder = folder;
    this.monitor = monitor;
    requireFeasible();
    environment = Environment.of(settings);
    // One that never got as far as a trial holds nothing to protect.
    Sweep earlier = folder.open().filter(sweep -> !sweep.trials().isEmpty()).orElse(null);
    if (earlier == null) {
      startedAt = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
      return;
    }
    if (!earlier.request().equals(request)) {
      throw folder.refuse("holds another sweep, with other options");
    }
    finished = earlier.error() == null ? earlier : null;
    if (settings.isErrand() && finished != null) {
      throw folder.refuse("holds this sweep, finished");
    }
    Environment before = earlier.environment();
    if (!settings.isErrand() && !before.isSetUpLike(environment)) {
      throw folder.refuse(
          "holds another sweep, from " + before.platform() + " " + before.settings());
    }
    startedAt = earlier.startedAt();
    environment = before;
    plan = earlier.plan();
    trials.addAll(earlier.trials());
  }

  private void requireFeasible() {
    if (settings.isElastic()) {
      throw new IllegalArgumentException(
          "a sweep needs fixed executors; set spark.dynamicAllocation.enabled=false");
    }
    int cores = request.cores().stream().reduce(1, Math::max);
    if (cores > settings.coreLimit()) {
      throw new IllegalArgumentException(
          "--cores %d is more than the %d that %s has"
              .formatted(cores, settings.coreLimit(), settings.master()));
    }
    for (int exponent : request.exponents()) {
      CountRequest.requireFeasible(
          request.rangeOf(new Setting(cores, exponent)), request.workload());
    }
  }

  /** Runs what is left to run, stores the sweep, and hands it to {@code print}. */
  public Sweep run(Duration patience, Consumer<Sweep> print)
      throws IOException, InterruptedException {
    if (finished != null) {
      // It keeps its id, so that it cannot pass for a new measurement.
      monitor.tell("this sweep was finished before; to measure again, choose another --output");
      folder.storeWithViews(finished);
      print.accept(finished);
      return finished;
    }
    if (!trials.isEmpty()) {
      monitor.tell("continuing the sweep in " + folder.folder() + " after trial " + trials.size());
    }
    folder.storeWithViews(sweep(Application.NOT_FINISHED));
    return new Application(settings, patience, monitor)
        .run(this::runTrials, error -> deliver(error, print));
  }

  private void runTrials(Cluster cluster)
      throws UnfinishedException, InterruptedException, IOException {
    TrialRunner runner = new TrialRunner(request, environment, cluster, monitor);
    int warmedAt = -1;
    if (plan.isEmpty()) {
      cluster.requireCores(request.cores().stream().reduce(1, Math::max), monitor);
      if (!settings.isLocal()) {
        cluster.awaitStragglers(monitor);
      }
      warmedAt = cluster.watch().changes();
      plan = Planner.plan(request, usableCores(cluster), warmUp(cluster, runner));
    }
    int widest = plan.stream().mapToInt(Setting::cores).reduce(1, Math::max);
    for (Planner.Slot slot : Planner.remaining(plan, request.repeats(), trials)) {
      cluster.requireCores(widest, monitor);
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
    environment = environment.with(runner.machines());
    folder.store(sweep(Application.NOT_FINISHED));
  }

  private Sweep deliver(@Nullable String error, Consumer<Sweep> print) throws IOException {
    Sweep sweep = sweep(error);
    folder.storeWithViews(sweep);
    print.accept(sweep);
    return sweep;
  }

  private Sweep sweep(@Nullable String error) {
    return Sweep.of(runId, startedAt, error, request, environment, plan, trials);
  }
}
