package dev.nimsum.check;

import static java.util.Comparator.comparing;

import dev.nimsum.check.hosts.Roster;
import dev.nimsum.check.record.CheckResult;
import dev.nimsum.check.tests.HostTest;
import dev.nimsum.check.tests.Session;
import dev.nimsum.check.verdict.Evidence;
import dev.nimsum.check.verdict.Judge;
import dev.nimsum.check.verdict.Observation;
import dev.nimsum.kernel.Kernels;
import dev.nimsum.result.Header;
import dev.nimsum.result.Kind;
import dev.nimsum.run.Application;
import dev.nimsum.run.ResultFolder;
import dev.nimsum.run.Run;
import dev.nimsum.spark.Cluster;
import dev.nimsum.spark.Demand;
import dev.nimsum.spark.LocalDirectories;
import dev.nimsum.spark.Monitor;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.spark.UnfinishedException;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A check: wait for the hosts, run the tests, judge, deliver. */
public final class CheckRun implements Run<CheckResult> {
  private static final int MOST_REPEATS = 2;

  private final CheckRequest request;
  private final SparkSettings settings;
  private final Monitor monitor;
  private final Header header;
  private final Roster roster;
  private final Evidence evidence = new Evidence();
  private final Judge judge;
  private final CheckStore store;
  private @Nullable String applicationId;

  public CheckRun(
      CheckRequest request,
      @Nullable ResultFolder<CheckResult> folder,
      SparkSettings settings,
      Monitor monitor) {
    this.request = request;
    this.settings = settings;
    this.monitor = monitor;
    header = Header.now(Kind.CHECK, request.plan().runId());
    roster = new Roster(request.hosts());
    judge = new Judge(request.criteria(), evidence);
    store = new CheckStore(folder, request.recording(), monitor);
  }

  @Override
  public CheckResult work(Cluster cluster) throws UnfinishedException, InterruptedException {
    applicationId = cluster.applicationId();
    Runnable storeIfDue =
        () ->
            store.storeIfDue(evidence.hasWrongAnswer(), () -> unfinished(Application.NOT_FINISHED));
    try (Session session =
        new Session(request.plan(), cluster, roster, monitor, this::observe, storeIfDue)) {
      RollCall.hold(request.demand(), request.criteria().minHosts(), roster, cluster, session);
      for (HostTest test : request.plan().tests()) {
        test.run(session);
      }
      // The burn-in last: should time run out, it is the one that can blame without a repeat.
      for (HostTest test :
          request.plan().tests().stream()
              .sorted(comparing(one -> one.standard().isBurnIn()))
              .toList()) {
        measureSuspectsAgain(test, session);
      }
    }
    return result(null);
  }

  private void measureSuspectsAgain(HostTest test, Session session)
      throws UnfinishedException, InterruptedException {
    for (int repeat = 0; repeat < MOST_REPEATS && session.hasTime(); repeat++) {
      observe(roster.attendance(false));
      Set<String> suspects = judge.suspects(test.standard());
      if (!suspects.isEmpty()) {
        session.begin(test);
        test.repeat(session, suspects);
      }
    }
  }

  private void observe(Observation seen) {
    evidence.accept(seen);
    store.record(seen);
  }

  private CheckResult result(@Nullable String error) {
    observe(roster.attendance(error == null));
    return judge.judge(
        header,
        request.terms(),
        Application.environmentOf(settings).with(applicationId, evidence.machines()),
        request.plan().shuffleBytes(),
        error);
  }

  @Override
  public Optional<CheckResult> preflight() throws IOException {
    return store.open(header.runId());
  }

  @Override
  public void requireFitDriver() {
    if (settings.master().isLocal() && settings.context() == null) {
      Kernels.select(request.plan().kernel());
      // Here the driver's disks are the host's, and Spark will not start on them.
      LocalDirectories.obstacle(settings)
          .ifPresent(
              cause -> {
                roster.saw("localhost");
                observe(
                    new Observation.Failure(
                        request.plan().tests().stream()
                            .map(HostTest::name)
                            .filter("disk"::equals)
                            .findAny()
                            .orElse(request.plan().tests().get(0).name()),
                        "localhost",
                        0,
                        cause));
              });
    }
  }

  @Override
  public Demand demand() {
    return request.demand();
  }

  @Override
  public CheckResult unfinished(String why) {
    return result(why);
  }

  @Override
  public void store(CheckResult result) throws IOException {
    store.store(result);
  }
}
