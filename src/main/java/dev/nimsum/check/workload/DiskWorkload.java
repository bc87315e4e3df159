package dev.nimsum.check.workload;

import static java.util.Objects.requireNonNull;

import dev.nimsum.base.Timer;
import dev.nimsum.check.verdict.Component;
import dev.nimsum.check.verdict.Facts;
import dev.nimsum.check.verdict.Hardware.Directory;
import dev.nimsum.check.verdict.Observation;
import dev.nimsum.check.verdict.Observation.Measurement;
import dev.nimsum.check.verdict.Subject;
import dev.nimsum.check.verdict.TestReport;
import dev.nimsum.check.verdict.TestSpec;
import dev.nimsum.check.workload.ExecutorPool.Member;
import dev.nimsum.count.Mismatch;
import dev.nimsum.spark.Task;
import dev.nimsum.spark.UnfinishedException;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a file in each of Spark's local directories, and reads it back past the page cache. */
record DiskWorkload() implements Workload {
  private static final Duration PATIENCE = Duration.ofSeconds(12);

  /** So few disks at once cannot hold each other up at their controller. */
  private static final int AT_ONCE_IN_A_REPEAT = 3;

  /** How one directory fared. With neither a result nor a failure, its turn came too late. */
  record Reply(
      Directory directory,
      boolean timed,
      DiskProbe.@Nullable Result result,
      @Nullable String failure)
      implements Serializable {}

  /** Times the first directory on each disk. The others then get a brief test of their own. */
  record Probe(List<Directory> directories, boolean spoiled) implements Task<List<Reply>> {
    boolean times(Directory directory) {
      List<String> devices = directories.stream().map(Directory::device).toList();
      Directory firstOnItsDisk = directories.get(devices.indexOf(directory.device()));
      return !directory.inMemory() && firstOnItsDisk.equals(directory);
    }

    /** They run side by side, so a dozen take as long as one, and a dead one holds up none. */
    @Override
    public List<Reply> run(Context context) {
      // A disk's turn is first released by the directory that is timed on it.
      Map<String, Semaphore> turns = new HashMap<>();
      for (Directory directory : directories) {
        turns.putIfAbsent(directory.device(), new Semaphore(directory.inMemory() ? 1 : 0));
      }
      return SideBySide.run(
          directories,
          PATIENCE,
          context.heartbeat(),
          directory -> probeInTurn(directory, requireNonNull(turns.get(directory.device()))),
          (directory, failure) -> new Reply(directory, false, null, failure));
    }

    private Reply probeInTurn(Directory directory, Semaphore turn)
        throws IOException, InterruptedException {
      boolean timed = times(directory);
      Timer waiting = Timer.start();
      if (!timed) {
        turn.acquire();
      }
      try {
        if (waiting.isPast(PATIENCE.dividedBy(2))) {
          return new Reply(directory, false, null, null);
        }
        return new Reply(directory, timed, DiskProbe.run(directory, timed, spoiled), null);
      } finally {
        turn.release();
      }
    }
  }

  @Override
  public TestSpec spec() {
    return new TestSpec("disk", "bytes", Component.DISK, 0.6, 60e6, List.of());
  }

  @Override
  public Stream<String> hardwareOf(Facts facts) {
    return directoriesOf(facts).stream().map(one -> kindOf(one, facts));
  }

  private static String kindOf(Directory directory, Facts facts) {
    return directory.model().isEmpty()
        ? directory.fileSystem() + " " + facts.kindOf("")
        : facts.kindOf(directory.model());
  }

  private static List<Directory> directoriesOf(Facts facts) {
    List<Directory> known = requireNonNull(facts.hardware()).directories();
    return known.isEmpty()
        ? facts.localDirectories().stream().map(path -> new Directory(path, path, "", "")).toList()
        : known;
  }

  @Override
  public void run(Session session) throws UnfinishedException, InterruptedException {
    Map<String, List<Directory>> all = new TreeMap<>();
    session
        .pool
        .onePerHost()
        .forEach((host, member) -> all.put(host, directoriesOf(member.facts())));
    probe(session, all, false).forEach((host, replies) -> session.observe(coverage(host, replies)));
  }

  private Observation.Coverage coverage(String host, List<Reply> replies) {
    List<TestReport.Part> parts = new ArrayList<>();
    double seconds = 0;
    for (Reply reply : replies) {
      DiskProbe.Result result = reply.result;
      if (result != null) {
        seconds += result.writeSeconds() + result.readSeconds();
        Double writeRate = reply.timed ? Math.rint(result.bytes() / result.writeSeconds()) : null;
        Double readRate = reply.timed ? Math.rint(result.bytes() / result.readSeconds()) : null;
        parts.add(new TestReport.Part(reply.directory.path(), result.bytes(), writeRate, readRate));
      }
    }
    boolean whole =
        replies.stream().allMatch(reply -> reply.result != null || reply.failure != null);
    String gap = whole ? null : "a disk was too slow to test all of its directories";
    return Observation.Coverage.of(name(), host, seconds, parts, gap);
  }

  @Override
  public void repeat(Session session, List<Measurement> suspects)
      throws UnfinishedException, InterruptedException {
    List<Measurement> waiting = new ArrayList<>(suspects);
    while (!waiting.isEmpty() && session.hasTime(5)) {
      probe(session, takeTurn(waiting, session.pool.onePerHost()), true);
    }
  }

  /** Takes a few of each host's suspects off the list, and returns their directories. */
  private static Map<String, List<Directory>> takeTurn(
      List<Measurement> waiting, Map<String, Member> members) {
    Map<String, List<Directory>> turn = new TreeMap<>();
    for (Iterator<Measurement> suspects = waiting.iterator(); suspects.hasNext(); ) {
      Measurement suspect = suspects.next();
      List<Directory> taken = turn.computeIfAbsent(suspect.host(), host -> new ArrayList<>());
      if (taken.size() < AT_ONCE_IN_A_REPEAT) {
        suspects.remove();
        Member member = members.get(suspect.host());
        if (member != null) {
          directoriesOf(member.facts()).stream()
              .filter(directory -> directory.path().equals(suspect.subject().part()))
              .forEach(taken::add);
        }
      }
    }
    return turn;
  }

  private Map<String, List<Reply>> probe(
      Session session, Map<String, List<Directory>> directories, boolean repeat)
      throws UnfinishedException, InterruptedException {
    Map<String, Member> members = session.pool.onePerHost();
    Map<String, List<Reply>> replies =
        session.undisturbed(() -> probeOnce(session, directories, members));
    for (Map.Entry<String, List<Reply>> host : replies.entrySet()) {
      Member member = requireNonNull(members.get(host.getKey()));
      host.getValue().forEach(reply -> observe(session, member, reply, repeat));
    }
    return replies;
  }

  /** Wrong data is reported at once, since it counts even if the step must be run again. */
  private Map<String, List<Reply>> probeOnce(
      Session session, Map<String, List<Directory>> directories, Map<String, Member> members)
      throws UnfinishedException, InterruptedException {
    Map<String, List<Reply>> replies =
        session.onEachHost(
            directories.keySet(),
            member ->
                new Probe(
                    requireNonNull(directories.get(member.host)),
                    session.drills.strikesOnce(name(), member.host)),
            PATIENCE.plusSeconds(5));
    for (Map.Entry<String, List<Reply>> host : replies.entrySet()) {
      Member member = requireNonNull(members.get(host.getKey()));
      host.getValue().forEach(reply -> audit(session, member, reply));
    }
    return replies;
  }

  private void audit(Session session, Member member, Reply reply) {
    if (reply.result != null && reply.result.wrongBlocks() > 0) {
      String what = "blocks that were read back wrong from " + reply.directory.path();
      session.blame(name(), member, Mismatch.of(what, 0, reply.result.wrongBlocks()));
    }
  }

  private void observe(Session session, Member member, Reply reply, boolean repeat) {
    DiskProbe.Result result = reply.result;
    String path = reply.directory.path();
    if (reply.failure != null) {
      session.fail(name(), member.host, "it could not use " + path + ": " + reply.failure);
    }
    if (result == null) {
      return;
    }
    if (reply.directory.inMemory()) {
      session.note(
          member.host,
          "a local directory is in memory (tmpfs), so it was tested briefly, and no disk was");
    } else if (!result.direct()) {
      session.note(
          member.host,
          "a local directory refuses direct I/O, so its writes were flushed to the disk, but its reads may have come from the page cache");
    }
    if (reply.timed) {
      String hardware =
          kindOf(reply.directory, member.facts()) + (result.direct() ? "" : ", cached");
      Subject subject = new Subject(path, hardware, "", 1, Subject.Role.WHOLE);
      double rate = Math.rint(2 * result.bytes() / (result.writeSeconds() + result.readSeconds()));
      double seconds = DiskProbe.WRITE_SECONDS;
      session.observe(
          new Measurement(
              name(), member.host, subject, "in " + path, rate, seconds, 1, repeat, null));
    }
  }
}
