package dev.nimsum.check.workload;

import static java.util.Objects.requireNonNullElse;

import dev.nimsum.check.verdict.Observation;
import dev.nimsum.check.verdict.TestSpec;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.spark.UnfinishedException;
import java.util.List;
import java.util.Set;

/** Proves the links with Spark's shuffle, and then times them with its transport alone. */
record NetworkWorkload() implements Workload {
  static final String NAME = "network";

  @Override
  public TestSpec spec() {
    return new TestSpec(NAME, "bytes", TestSpec.Subject.LINKS, 0.5);
  }

  @Override
  public List<String> drills() {
    return List.of(ShuffleRounds.DRILL);
  }

  @Override
  public void warmUp(Plan plan, Runnable heartbeat) throws Exception {
    BulkTransfers.warmUp(heartbeat);
  }

  @Override
  public void run(Session session) throws UnfinishedException, InterruptedException {
    session.begin(this);
    SparkSettings settings = session.cluster.settings();
    if (!requireNonNullElse(settings.get("spark.shuffle.manager"), "sort")
        .matches("(tungsten-)?sort|.*\\.SortShuffleManager")) {
      session.observe(
          new Observation.Note(
              null,
              "the shuffle went through another shuffle manager, and so tested no link between hosts; only the bulk transfers did"));
    }
    if (session.onePerHost().size() > 1
        && !"0".equals(settings.get("spark.shuffle.io.maxRetries"))) {
      session.observe(
          new Observation.Note(
              null,
              "spark.shuffle.io.maxRetries is not 0, so a fetch that succeeded on a retry shows only as slowness"));
    }
    Set<Set<String>> dead = new ShuffleRounds(session).run();
    List<String> hosts = List.copyOf(session.onePerHost().keySet());
    BulkTransfers.run(
        session, Pairs.matchings(hosts), pair -> !dead.contains(Set.copyOf(pair)), false);
  }

  @Override
  public void repeat(Session session, Set<String> hosts)
      throws UnfinishedException, InterruptedException {
    BulkTransfers.run(
        session,
        Pairs.withControls(List.copyOf(session.onePerHost().keySet()), hosts, (int) session.now()),
        pair -> true,
        true);
  }
}
