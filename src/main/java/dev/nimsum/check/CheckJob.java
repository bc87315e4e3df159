package dev.nimsum.check;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.nimsum.base.Clock;
import dev.nimsum.base.ExitCode;
import dev.nimsum.check.verdict.CheckResult;
import dev.nimsum.check.verdict.Evidence;
import dev.nimsum.check.verdict.Judge;
import dev.nimsum.check.verdict.Observation;
import dev.nimsum.check.workload.Session;
import dev.nimsum.check.workload.Workload;
import dev.nimsum.kernel.Kernels;
import dev.nimsum.spark.Cluster;
import dev.nimsum.spark.Demand;
import dev.nimsum.spark.Environment;
import dev.nimsum.spark.Job;
import dev.nimsum.spark.LocalDirectories;
import dev.nimsum.spark.Monitor;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.spark.UnfinishedException;
import dev.nimsum.store.Header;
import dev.nimsum.store.ResultStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A check: wait for the hosts, run the tests, judge. */
public final class CheckJob implements Job<CheckResult> {
  private static final int MOST_REPEATS = 2;
  private static final double STORE_EVERY_SECONDS = 15;

  private final CheckRequest request;
  private final ResultStore<CheckResult> store;
  private final SparkSettings settings;
  private final Monitor monitor;
  private final Header header;
  private final Roster roster;
  private final Evidence evidence = new Evidence();
  private final Recording recording;
  private final Judge judge;
  private @Nullable String applicationId;
  private boolean storedWrongAnswer;

  public CheckJob(
      CheckRequest request,
      ResultStore<CheckResult> store,
      SparkSettings settings,
      Monitor monitor) {
    this.request = request;
    this.store = store;
    this.settings = settings;
    this.monitor = monitor;
    header = Header.now(CheckResult.KIND, request.plan().runId());
    roster = new Roster(request.hosts(), request.onlyThose());
    recording = new Recording(request.recording(), monitor);
    judge = new Judge(request.criteria(), evidence);
  }

  @Override
  public CheckResult run(Cluster cluster) throws InterruptedException {
    applicationId = cluster.spark().applicationId();
    Consumer<Session> save = running -> storeIfDue(running, cluster.clock());
    try (Session session =
        new Session(request.plan(), cluster, roster, monitor, this::observe, save)) {
      new RollCall(request.demand(), request.criteria().minHosts(), roster, cluster, monitor)
          .hold(session);
      runTests(session);
    } catch (UnfinishedException | UncheckedIOException e) {
      return result(e.getMessage());
    }
    return result(null);
  }

  /** When time runs out, the hosts that are short of evidence leave the check open. */
  private void runTests(Session session) throws UnfinishedException, InterruptedException {
    try {
      // The burn-in's repeats follow it at once, while the hosts are still hot.
      for (boolean burnIn : List.of(true, false)) {
        List<Workload> tests =
            request.plan().tests().stream().filter(test -> test.isBurnIn() == burnIn).toList();
        for (Workload test : tests) {
          session.begin(test);
          test.run(session);
        }
        for (int repeat = 0; repeat < MOST_REPEATS; repeat++) {
          measureSuspectsAgain(tests, burnIn, session);
        }
        session.readCounters();
      }
    } catch (UnfinishedException e) {
      if (session.hasTime(0)) {
        throw e;
      }
    }
  }

  /** The last test comes first: it is the shortest, and the likeliest to fit in the time left. */
  private void measureSuspectsAgain(List<Workload> tests, boolean burnIn, Session session)
      throws UnfinishedException, InterruptedException {
    observe(roster.attendance(false));
    Map<Workload, List<Observation.Measurement>> suspects =
        tests.stream().collect(toMap(test -> test, test -> judge.suspects(test.spec())));
    // In the burn-in every suspect takes part in every repeat, so that none cools off meanwhile.
    List<Observation.Measurement> all = suspects.values().stream().flatMap(List::stream).toList();
    for (int i = tests.size() - 1; i >= 0; i--) {
      List<Observation.Measurement> own = requireNonNull(suspects.get(tests.get(i)));
      if (!own.isEmpty() && session.hasTime(6)) {
        session.begin(tests.get(i));
        tests.get(i).repeat(session, burnIn ? all : own);
      }
    }
  }

  private void observe(Observation seen) {
    evidence.accept(seen);
    recording.add(seen);
  }

  /** A driver that is killed leaves what it had found. */
  private void storeIfDue(Session session, Clock clock) {
    try {
      if (evidence.hasWrongAnswer() != storedWrongAnswer
          || store.isDue(clock, STORE_EVERY_SECONDS)) {
        storedWrongAnswer = evidence.hasWrongAnswer();
        session.report();
        store.saveSoFar(soFar());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  private CheckResult result(@Nullable String error) {
    observe(roster.attendance(error == null));
    recording.flush();
    Environment environment = Environment.of(settings).with(applicationId, evidence.machines());
    return judge.judge(header, request.terms(), environment, error);
  }

  @Override
  public CheckResult unfinished(String why) {
    return result(why);
  }

  @Override
  public Optional<CheckResult> prepare(Optional<CheckResult> stored, boolean onDriver) {
    // A site's restart policy must not turn a finding into a pass.
    Optional<CheckResult> stands =
        stored.filter(
            one -> one.runId().equals(header.runId()) && one.exitCode() >= ExitCode.MISMATCH);
    if (onDriver && stands.isEmpty()) {
      recording.requireNew();
    }
    if (onDriver && settings.master().isLocal() && !settings.isOfRunningContext()) {
      Kernels.select(request.plan().kernel());
      // Here the driver's disks are the host's, and Spark will not start on them.
      LocalDirectories.obstacle(settings).ifPresent(this::blameThisHost);
    }
    return stands;
  }

  private void blameThisHost(String cause) {
    List<String> tests = request.plan().tests().stream().map(Workload::name).toList();
    roster.saw("localhost");
    observe(
        new Observation.Failure(
            tests.contains("disk") ? "disk" : tests.get(0), "localhost", 0, cause));
  }

  @Override
  public Demand demand() {
    return request.demand();
  }

  @Override
  public Map<String, String> sparkDefaults() {
    // Every task is meant for one executor, and waits for it. A check is very many small jobs.
    return Map.of("spark.locality.wait", "60s", "spark.ui.retainedJobs", "20");
  }
}
