package dev.nimsum.check.workload;


import dev.nimsum.check.verdict.Observation;
import dev.nimsum.check.verdict.TestReport;
import dev.nimsum.check.verdict.TestSpec;
import dev.nimsum.count.Mismatch;
import dev.nimsum.spark.Cost;
import dev.nimsum.spark.LocalDirectories;
import dev.nimsum.spark.UnfinishedException;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes a file in each of Spark's local directories, and reads it back past the page cache. */
record DiskWorkload() implements Workload {
  private static final Duration PATIENCE = Duration.ofSeconds(12);

  /** How one directory fared. */
  private record Reply(
      String directory, DiskProbe.@Nullable Result result, @Nullable String failure)
      implements Serializable {}

  @Override
  public TestSpec spec() {
    return new TestSpec("disk", "bytes", TestSpec.Subject.PART, 0.6);
  }

  @Override
  public void run(Session session) throws UnfinishedException, InterruptedException {
    session.begin(this);
    measure(session, session.onePerHost().keySet(), false);
  }

  @Override
  public void repeat(Session session, Set<String> hosts)
      throws UnfinishedException, InterruptedException {
    measure(session, hosts, true);
  }

  private void measure(Session session, Set<String> hosts, boolean repeat)
      throws UnfinishedException, InterruptedException {
    session.repeatIfDriverStalls(
        report -> {
          session
              .onePerHost()
              .forEach(
                  (host, executor) -> {
                    if (hosts.contains(host)) {
                      boolean spoiled = session.injectsOnce(name(), executor);
                      session.send(
                          executor,
                          Double.POSITIVE_INFINITY,
                          context -> probeAll(spoiled, context.heartbeat()),
                          replies ->
                              replies.forEach(
                                  reply ->
                                      observe(reply, host, executor.id(), session.now(), repeat)
                                          .forEach(report)));
                    }
                  });
          session.awaitAnswers(PATIENCE.plusSeconds(5));
        });
  }

  /** Side by side, so that a dozen disks take no longer than one, and a dead one holds up none. */
  private static ArrayList<Reply> probeAll(boolean spoiled, Runnable heartbeat) {
    return SideBySide.run(
        LocalDirectories.ofThisExecutor(),
        PATIENCE,
        heartbeat,
        directory -> new Reply(directory, DiskProbe.run(Path.of(directory), spoiled), null),
        (directory, failure) -> new Reply(directory, null, failure));
  }

  private List<Observation> observe(
      Reply reply, String host, String executor, double at, boolean repeat) {
    DiskProbe.Result result = reply.result;
    if (result == null) {
      return List.of(
          new Observation.Failure(
              name(), host, at, "it could not use " + reply.directory + ": " + reply.failure));
    }
    double seconds = result.writeSeconds() + result.readSeconds();
    TestReport.Part part =
        new TestReport.Part(
            reply.directory,
            result.bytes(),
            Math.rint(result.bytes() / result.writeSeconds()),
            Math.rint(result.bytes() / result.readSeconds()));
    List<Observation> seen =
        new ArrayList<>(
            List.of(
                new Observation.Sample(
                    name(),
                    host,
                    executor,
                    at,
                    2.0 * result.bytes(),
                    new Cost(seconds, 0, 0, 0, 0, List.of()),
                    seconds,
                    part,
                    repeat)));
    if (result.wrongBlocks() > 0) {
      seen.add(
          new Observation.Wrong(
              name(),
              Mismatch.of(
                      "blocks that were read back wrong from " + reply.directory,
                      0,
                      result.wrongBlocks())
                  .on(host, executor, List.of())));
    }
    if (!result.direct()) {
      seen.add(
          new Observation.Note(
              host,
              "a local directory refuses direct I/O, so its reads may have come from the page cache"));
    }
    return seen;
  }
}
