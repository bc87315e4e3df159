package dev.nimsum.check.workload;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.nimsum.check.verdict.Facts;
import dev.nimsum.check.verdict.Hardware.Directory;
import dev.nimsum.check.verdict.Observation;
import dev.nimsum.check.verdict.Subject;
import dev.nimsum.check.verdict.TestReport;
import dev.nimsum.check.verdict.TestSpec;
import dev.nimsum.count.Mismatch;
import dev.nimsum.spark.Task;
import dev.nimsum.spark.UnfinishedException;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a file in each of Spark's local directories, and reads it back past the page cache. */
record DiskWorkload() implements Workload {
  private static final Duration PATIENCE = Duration.ofSeconds(12);

  /** So few disks at once cannot hold each other up at their controller. */
  private static final int AT_ONCE_IN_A_REPEAT = 3;

  /** How one directory fared. */
  record Reply(
      Directory directory,
      boolean timed,
      DiskProbe.@Nullable Result result,
      @Nullable String failure)
      implements Serializable {}

  /** Times the first directory on each disk. The others then get a brief test of their own. */
  record Probe(List<Directory> directories, boolean spoiled) implements Task<List<Reply>> {
    boolean times(Directory directory) {
      return !directory.inMemory()
          && directories.stream()
              .filter(one -> one.device().equals(directory.device()))
              .findFirst()
              .orElseThrow()
              .equals(directory);
    }

    /**
     * Side by side, so that a dozen disks take no longer than one, and a dead one holds up none.
     */
    @Override
    public List<Reply> run(Context context) {
      Map<String, Semaphore> turns =
          directories.stream()
              .collect(
                  toMap(
                      Directory::device,
                      one -> new Semaphore(one.inMemory() ? 1 : 0),
                      (first, other) -> first));
      return SideBySide.run(
          directories,
          PATIENCE,
          context.heartbeat(),
          directory -> {
            Semaphore turn = requireNonNull(turns.get(directory.device()));
            if (!times(directory)) {
              turn.acquire();
            }
            try {
              return new Reply(
                  directory,
                  times(directory),
                  DiskProbe.run(directory, times(directory), spoiled),
                  null);
            } finally {
              turn.release();
            }
          },
          (directory, failure) -> new Reply(directory, false, null, failure));
    }
  }

  @Override
  public TestSpec spec() {
    return new TestSpec("disk", "bytes", 0.6, 2, List.of());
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
        .crew
        .onePerHost()
        .forEach((host, member) -> all.put(host, directoriesOf(member.introduction.facts())));
    probe(session, all, false)
        .forEach(
            (host, replies) -> {
              List<TestReport.Part> parts = new ArrayList<>();
              double seconds = 0;
              for (Reply reply : replies) {
                DiskProbe.Result result = reply.result;
                if (result != null) {
                  seconds += result.writeSeconds() + result.readSeconds();
                  parts.add(
                      new TestReport.Part(
                          reply.directory.path(),
                          result.bytes(),
                          reply.timed ? Math.rint(result.bytes() / result.writeSeconds()) : null,
                          reply.timed ? Math.rint(result.bytes() / result.readSeconds()) : null));
                }
              }
              session.observe(Observation.Coverage.of(name(), host, seconds, parts, null));
            });
  }

  @Override
  public void repeat(Session session, List<Observation.Measurement> suspects)
      throws UnfinishedException, InterruptedException {
    Map<String, Set<String>> paths =
        suspects.stream()
            .collect(
                groupingBy(
                    Observation.Measurement::host, mapping(one -> one.subject().part(), toSet())));
    for (long done = 0; session.hasTime(5); done += AT_ONCE_IN_A_REPEAT) {
      long skipped = done;
      Map<String, List<Directory>> turn = new TreeMap<>();
      session
          .crew
          .onePerHost()
          .forEach(
              (host, member) ->
                  turn.put(
                      host,
                      directoriesOf(member.introduction.facts()).stream()
                          .filter(one -> paths.getOrDefault(host, Set.of()).contains(one.path()))
                          .skip(skipped)
                          .limit(AT_ONCE_IN_A_REPEAT)
                          .toList()));
      turn.values().removeIf(List::isEmpty);
      if (turn.isEmpty()) {
        return;
      }
      probe(session, turn, true);
    }
  }

  private Map<String, List<Reply>> probe(
      Session session, Map<String, List<Directory>> directories, boolean repeat)
      throws UnfinishedException, InterruptedException {
    Map<String, Crew.Member> members = session.crew.onePerHost();
    Map<String, List<Reply>> replies =
        session.undisturbed(
            () -> {
              Map<String, List<Reply>> answers =
                  session.onEachHost(
                      directories.keySet(),
                      member ->
                          new Probe(
                              requireNonNull(directories.get(member.host)),
                              session.injectsOnce(name(), member.host)),
                      PATIENCE.plusSeconds(5));
              // Wrong data counts even if the step must be run again.
              answers.forEach(
                  (host, own) ->
                      own.forEach(
                          reply -> audit(session, requireNonNull(members.get(host)), reply)));
              return answers;
            });
    replies.forEach(
        (host, own) ->
            own.forEach(
                reply -> observe(session, requireNonNull(members.get(host)), reply, repeat)));
    return replies;
  }

  private void audit(Session session, Crew.Member member, Reply reply) {
    if (reply.result != null && reply.result.wrongBlocks() > 0) {
      session.observe(
          new Observation.Wrong(
              name(),
              Mismatch.of(
                      "blocks that were read back wrong from " + reply.directory.path(),
                      0,
                      reply.result.wrongBlocks())
                  .on(member.host, member.executor.id(), List.of())));
    }
  }

  private void observe(Session session, Crew.Member member, Reply reply, boolean repeat) {
    DiskProbe.Result result = reply.result;
    String path = reply.directory.path();
    if (result == null) {
      session.observe(
          new Observation.Failure(
              name(),
              member.host,
              session.now(),
              "it could not use " + path + ": " + reply.failure));
    } else if (reply.directory.inMemory()) {
      session.observe(
          new Observation.Note(
              member.host,
              "a local directory is in memory (tmpfs), so it was tested briefly, and no disk was"));
    } else if (!result.direct()) {
      session.observe(
          new Observation.Note(
              member.host,
              "a local directory refuses direct I/O, so its writes were flushed to the disk, but its reads may have come from the page cache"));
    }
    if (result != null && reply.timed) {
      session.observe(
          new Observation.Measurement(
              name(),
              member.host,
              new Subject(
                  path,
                  kindOf(reply.directory, member.introduction.facts())
                      + (result.direct() ? "" : ", cached"),
                  "",
                  1,
                  Subject.Role.WHOLE),
              "in " + path,
              Math.rint(2 * result.bytes() / (result.writeSeconds() + result.readSeconds())),
              DiskProbe.WRITE_SECONDS,
              1,
              repeat,
              null));
    }
  }
}
