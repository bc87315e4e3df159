package dev.nimsum.count;

import static dev.nimsum.base.Figures.percent;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.nimsum.base.Figures;
import dev.nimsum.base.SharedSentences;
import dev.nimsum.base.Timer;
import dev.nimsum.kernel.MatchCount;
import dev.nimsum.range.Measure;
import dev.nimsum.range.Range;
import dev.nimsum.spark.Cluster;
import dev.nimsum.spark.Environment;
import dev.nimsum.spark.Executor;
import dev.nimsum.spark.Incident;
import dev.nimsum.spark.Monitor;
import dev.nimsum.store.Header;
import dev.nimsum.store.Json;
import dev.nimsum.store.Result;
import dev.nimsum.store.Verdict;
import java.lang.management.ManagementFactory;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows a running count, and writes its {@link CountResult}. The {@link Audit} has the sums. */
final class CountRecorder {
  private static final double COLD_FOR_SECONDS = 60;
  private static final double HOUR = 3600;

  private final CountRequest request;
  private final Audit audit;
  private final Environment environment;
  private final Monitor monitor;
  private final Header header;
  private final Measure measure;
  private final double totalWork;
  private final Findings findings = new Findings();
  private final ExecutorStats stats = new ExecutorStats();
  private final Set<String> warnings = new LinkedHashSet<>();
  private final List<RunRecord> earlierRuns = new ArrayList<>();
  private @Nullable Range verifiedSpan;
  private double verifiedWork;
  private @Nullable Cluster cluster;
  private @Nullable Timer timer;
  private long partitions;
  private MatchCount counted = MatchCount.NOTHING;
  private double resumedWork;
  private double handedOutWork;
  private Pace pace = Pace.UNKNOWN;

  /** Leaves out each core's first task, unless that was too long for a cold start to matter. */
  private Pace warmPace = Pace.UNKNOWN;

  private long answers;
  private double seconds;
  private double stalledBefore;
  private double pausedSeconds;

  CountRecorder(CountRequest request, Audit audit, Environment environment, Monitor monitor) {
    this.request = request;
    this.audit = audit;
    this.environment = environment;
    this.monitor = monitor;
    header = Header.now(CountResult.KIND, request.runId());
    measure = request.measure();
    totalWork = request.work().doubleValue();
  }

  void warn(String warning) {
    warnings.add(warning);
  }

  void addEarlierRun(RunRecord run) {
    earlierRuns.add(run);
  }

  void runsOn(Cluster started) {
    cluster = started;
  }

  /** Starts the clock, with this much work left to do. */
  void begin(BigInteger work) {
    timer = requireNonNull(cluster).clock().start();
    stalledBefore = cluster.clock().stalledSeconds();
    BigInteger resumed = request.work().subtract(work);
    resumedWork = resumed.doubleValue();
    Integer asked = request.partitions();
    if (asked != null && request.work().compareTo(BigInteger.valueOf(asked)) < 0) {
      warn(
          "the range has only %d %s, so it gets fewer than %d partitions"
              .formatted(request.work(), unit(), asked));
    }
    if (isAllResumed()) {
      warn("the ledger had the whole range, so this run tested nothing");
    }
    warnings.forEach(monitor::tell);
    if (resumed.signum() > 0 && work.signum() > 0) {
      BigInteger percent = resumed.multiply(BigInteger.valueOf(100)).divide(request.work());
      monitor.tell("resuming: the ledger has " + percent + "% of the work");
    }
  }

  Pace pace() {
    return pace;
  }

  /** Is infinite until the first answer has shown the rate. */
  double expectedSeconds(CountTask task) {
    return pace.isKnown() ? workOf(task) / pace.ratePerCore() : Double.POSITIVE_INFINITY;
  }

  private double workOf(CountTask task) {
    return task.partitions().stream()
        .mapToDouble(partition -> measure.work(partition.range()).doubleValue())
        .sum();
  }

  /** Notes the tasks of a new job, and returns its description for Spark's UI. */
  String addJob(List<CountTask> tasks) {
    double from = (resumedWork + handedOutWork) / totalWork;
    for (CountTask task : tasks) {
      partitions += task.partitions().size();
      handedOutWork += workOf(task);
    }
    double to = (resumedWork + handedOutWork) / totalWork;
    OptionalDouble left = progress().secondsLeft();
    String time =
        left.isEmpty()
            ? ""
            : ", with " + Figures.duration(left.getAsDouble()) + " left at its start";
    return "%s: from %s to %s of the range%s (nimsum run %s)"
        .formatted(request.describe(), percent(from), percent(to), time, request.runId());
  }

  void addPartition(PartitionResult result, boolean right) {
    counted = counted.plus(result.answer().counted());
    double work = measure.work(result.range()).doubleValue();
    pace = pace.plus(work, result.cost().seconds());
    int cores = cluster == null ? 0 : cluster.slots();
    if (++answers > cores || result.cost().seconds() > COLD_FOR_SECONDS) {
      warmPace = warmPace.plus(work, result.cost().seconds());
    }
    if (right) {
      verifiedWork += work;
      verifiedSpan = result.range().including(requireNonNullElse(verifiedSpan, result.range()));
    }

    stats.add(result, right);
    result.machine().advice().ifPresent(monitor::tell);
    result.machine().advice().ifPresent(this::warn);
  }

  /** Counts a wrong result, and tells whether it is among those that the result will list. */
  boolean addMismatch(Mismatch mismatch, PartitionResult result) {
    return findings.add(mismatch, result);
  }

  /** Counts a mismatch that no task of this run can be blamed for. */
  void addMismatch(Mismatch mismatch) {
    findings.add(mismatch);
  }

  /** Reads the clock and the cluster's news, and shows the progress. */
  void showProgress() {
    takeIncidents();
    // The cluster's clock leaves the driver's pauses out, but executors work on through those.
    pausedSeconds = requireNonNull(timer).clock().stalledSeconds() - stalledBefore;
    seconds = timer.seconds() + pausedSeconds;
    Monitor.Progress progress = progress();
    if (request.search().couldPrune() && progress.secondsLeft().orElse(0) > HOUR) {
      monitor.tell(
          "this scan has over an hour to go on these cores; the strategy 'prune' is far quicker");
    }
    monitor.progress(progress);
  }

  private Monitor.Progress progress() {
    int slots = requireNonNull(cluster).usableSlots();
    int cores = Math.min(slots, requireNonNullElse(request.partitions(), slots));
    double rate = warmPace.hasSettledOn(cores) ? warmPace.ratePerCore() * cores : 0;
    return new Monitor.Progress(resumedWork + pace.work(), totalWork, seconds, unit(), rate);
  }

  boolean hasMismatch() {
    return findings.count() > 0;
  }

  List<PartitionResult> worthRerunning() {
    return findings.worthRerunning();
  }

  void addRerun(PartitionResult again) {
    findings.addRerun(again, audit.checkAnswer(again).isPresent());
  }

  /** Sums up. With no {@code failure} the count is whole. */
  CountResult result(@Nullable String failure) {
    takeIncidents();
    return result(failure, stats.reports(absentExecutors(failure)));
  }

  /** Sums up a count that is under way. An executor with no answer yet is not idle, but new. */
  CountResult soFar() {
    takeIncidents();
    List<ExecutorReport> executors =
        stats.reports(List.of()).stream()
            .filter(one -> !one.flags().contains(Problem.IDLE))
            .toList();
    return result(Result.NOT_FINISHED, executors);
  }

  private CountResult result(@Nullable String failure, List<ExecutorReport> executors) {
    CountResult.Totals totals =
        new CountResult.Totals(
            audit.count(), audit.expected(), partitions, counted.tested(), audit.resumed());
    String application = cluster == null ? null : cluster.spark().applicationId();
    CountResult.Details details =
        new CountResult.Details(
            executors,
            findings.count(),
            findings.mismatches(),
            environment.with(application, stats.machines()));
    CountResult.Status status = status(failure, executors);
    return new CountResult(
        header, status, request.question(), totals, timing(), history(), details);
  }

  /** Returns what a ledger should keep of this run, once it has verified anything. */
  Optional<RunRecord> thisRun(boolean goesOn) {
    return Optional.ofNullable(verifiedSpan)
        .map(
            span ->
                new RunRecord(
                    Json.SCHEMA,
                    header.runId(),
                    header.startedAt(),
                    environment.spark(),
                    span.from(),
                    span.to(),
                    verifiedWork,
                    seconds,
                    goesOn));
  }

  private CountResult.History history() {
    List<RunRecord> records = new ArrayList<>(earlierRuns);
    records.sort(Comparator.comparing(RunRecord::startedAt));
    thisRun(false).ifPresent(records::add);
    List<RunShare> runs = records.stream().flatMap(run -> run.shareOf(request).stream()).toList();
    return new CountResult.History(runs.stream().mapToDouble(RunShare::computeSeconds).sum(), runs);
  }

  /** A count that had nothing to do did not wait for executors, and so misses none. */
  private List<Executor> absentExecutors(@Nullable String failure) {
    return cluster == null || (partitions == 0 && failure == null)
        ? List.of()
        : cluster.watch().launching();
  }

  private CountResult.Status status(@Nullable String failure, List<ExecutorReport> executors) {
    String error = failure;
    if (failure == null && request.fault() != null && !hasMismatch()) {
      error = "the drill found nothing to inject its fault into, so it rehearsed nothing";
    }
    Set<String> allWarnings = new LinkedHashSet<>(warnings);
    if (pausedSeconds > 0) {
      allWarnings.add(
          "the driver stood still for %s during the count, so its time and rates are disturbed"
              .formatted(Figures.duration(pausedSeconds)));
    }
    allWarnings.addAll(warningsAbout(executors));
    return new CountResult.Status(
        Verdict.of(hasMismatch(), error == null), error, List.copyOf(allWarnings));
  }

  /** A thousand executors may be idle or fall back for one reason, which is then given once. */
  private static List<String> warningsAbout(List<ExecutorReport> executors) {
    SharedSentences causes = new SharedSentences();
    for (ExecutorReport executor : executors) {
      for (int i = 0; i < executor.flags().size(); i++) {
        Problem flag = executor.flags().get(i);
        String cause = requireNonNull(executor.causes()).get(i);
        if (flag == Problem.FALLBACK) {
          causes.add(cause);
        } else if (flag != Problem.WRONG) {
          causes.add(cause, "host " + executor.host() + ", executor " + executor.id());
        }
      }
    }
    return causes.groups().stream().map(CountRecorder::warningAbout).toList();
  }

  private static String warningAbout(SharedSentences.Group group) {
    List<String> hosts = group.hosts();
    String others = hosts.size() > 1 ? " and " + (hosts.size() - 1) + " more" : "";
    return (hosts.isEmpty() ? "" : hosts.get(0) + others + ": ") + group.sentence();
  }

  private Timing timing() {
    return cluster == null
        ? Timing.of(ManagementFactory.getRuntimeMXBean().getUptime() / 1e3, 0, 0, 0, counted)
        : Timing.of(
            cluster.startupSeconds(), cluster.waitSeconds(), seconds, pausedSeconds, counted);
  }

  private void takeIncidents() {
    // With nothing to do, no executor is idle.
    if (cluster != null && !isAllResumed()) {
      for (Incident incident : cluster.watch().takeIncidents()) {
        stats.add(incident);
        incident.news().ifPresent(monitor::tell);
      }
    }
  }

  private boolean isAllResumed() {
    return audit.resumed().equals(request.range().size());
  }

  private String unit() {
    return Search.unit(request.search().strategy());
  }
}
