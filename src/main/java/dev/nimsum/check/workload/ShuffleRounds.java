package dev.nimsum.check.workload;

import static java.math.BigInteger.ONE;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.nimsum.base.Timer;
import dev.nimsum.check.verdict.Observation;
import dev.nimsum.count.Mismatch;
import dev.nimsum.exact.FibonacciCount;
import dev.nimsum.exact.MatchSum;
import dev.nimsum.range.Partitioner;
import dev.nimsum.range.Range;
import dev.nimsum.spark.Executor;
import dev.nimsum.spark.Shuffle;
import dev.nimsum.spark.UnfinishedException;
import java.io.Serializable;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Sends matches from every host to its peers through Spark's shuffle, and audits what arrives. */
final class ShuffleRounds {
  static final String DRILL = "record";

  /** A host sends at most this much at a time, which keeps memory and disks flat. */
  private static final long ROUND_BYTES = 32 << 20;

  private static final Duration WRITE_PATIENCE = Duration.ofSeconds(15);
  private static final Duration FETCH_PATIENCE = Duration.ofSeconds(20);
  private static final FibonacciCount EXACT = new FibonacciCount();

  /** A link, and the matches that it carries in each round. */
  private record Route(Executor from, Executor to, Range range) {}

  /** What came over a link. {@code bytes} are those that crossed the network. */
  record Receipt(long records, long checksum, long bytes, double seconds, @Nullable String failure)
      implements Serializable {}

  private final Session session;
  private final Set<Set<String>> dead = new HashSet<>();

  ShuffleRounds(Session session) {
    this.session = session;
  }

  /** Returns the pairs of hosts between which a fetch failed. */
  Set<Set<String>> run() throws UnfinishedException, InterruptedException {
    long rounds = (session.plan.shuffleBytes() + ROUND_BYTES - 1) / ROUND_BYTES;
    List<Route> routes = routes(session.plan.shuffleBytes() / rounds);

    for (long round = 0; round < rounds && !routes.isEmpty(); round++) {
      double began = session.now();
      Set<List<String>> goOn = new HashSet<>();
      for (Observation seen : session.repeatIfDriverStalls(report -> round(routes, report))) {
        if (seen instanceof Observation.Transfer link && link.failure() != null) {
          dead.add(Set.copyOf(List.of(link.from(), link.to())));
        } else if (seen instanceof Observation.Transfer link
            && 2 * link.seconds() < (double) FETCH_PATIENCE.toSeconds()) {
          // A link that is bad or nearly too slow would only hold up further rounds.
          goOn.add(List.of(link.from(), link.to()));
        }
      }
      routes.removeIf(
          route -> !goOn.contains(List.of(session.hostOf(route.from), session.hostOf(route.to))));
      session.allow(round > 0 ? session.now() - began : 0);
    }

    return dead;
  }

  /** One executor stands for each host: two on one host would read each other's files from disk. */
  private List<Route> routes(long bytes) {
    List<Executor> hosts = List.copyOf(session.onePerHost().values());
    Partitioner matches = new Partitioner(List.of(Range.ofExponent(61)), EXACT);
    List<Route> routes = new ArrayList<>();
    for (int host = 0; host < hosts.size(); host++) {
      int[] peers = Pairs.peersOf(host, hosts.size()).toArray();
      BigInteger each = BigInteger.valueOf(Math.max(1, bytes / Long.BYTES / peers.length));
      for (int peer : peers) {
        routes.add(new Route(hosts.get(host), hosts.get(peer), matches.next(each)));
      }
    }
    return routes;
  }

  private void round(List<Route> routes, Consumer<Observation> report)
      throws UnfinishedException, InterruptedException {
    Map<Executor, List<Route>> bySender =
        routes.stream().collect(groupingBy(Route::from, LinkedHashMap::new, toList()));
    Map<Executor, Shuffle> shuffles = new LinkedHashMap<>();
    try {
      bySender.forEach(
          (sender, own) ->
              shuffles.put(
                  sender,
                  session
                      .cluster
                      .spark()
                      .shuffle(
                          sender,
                          own.size(),
                          new Records(
                              own.stream().map(Route::range).toList(),
                              session.injects(DRILL, sender)),
                          "nimsum run "
                              + session.plan.runId()
                              + ": shuffle from "
                              + sender.host())));
      Map<Executor, Map<Route, Shuffle.Part>> byReceiver = new HashMap<>();
      for (Executor sender : awaitWrites(shuffles, report)) {
        List<Route> own = requireNonNull(bySender.get(sender));
        for (int i = 0; i < own.size(); i++) {
          byReceiver
              .computeIfAbsent(own.get(i).to, unused -> new LinkedHashMap<>())
              .put(own.get(i), requireNonNull(shuffles.get(sender)).partOf(i));
        }
      }
      Map<Route, Receipt> failed = new LinkedHashMap<>();
      byReceiver.forEach(
          (receiver, parts) -> {
            List<Shuffle.Part> wanted = List.copyOf(parts.values());
            session.send(
                receiver,
                Double.POSITIVE_INFINITY,
                context -> fetchAll(wanted, context.heartbeat()),
                receipts -> {
                  Iterator<Receipt> next = receipts.iterator();
                  for (Route route : parts.keySet()) {
                    Receipt receipt = next.next();
                    if (receipt.failure == null || isCorrupt(receipt)) {
                      report.accept(audit(route, receipt));
                    } else {
                      failed.put(route, receipt);
                    }
                  }
                });
          });
      session.awaitAnswers(FETCH_PATIENCE.plusSeconds(5));
      // A sender that has died is a finding of its own, and no fault of the link.
      session.cluster.spark().catchUp();
      Set<Executor> alive = Set.copyOf(session.cluster.watch().usable());
      failed.keySet().removeIf(route -> !alive.contains(route.from));
      failed.forEach((route, receipt) -> report.accept(audit(route, receipt)));
    } finally {
      shuffles.values().forEach(Shuffle::close);
    }
  }

  /** Returns the senders whose files are where they were meant to be. */
  private List<Executor> awaitWrites(Map<Executor, Shuffle> shuffles, Consumer<Observation> report)
      throws UnfinishedException, InterruptedException {
    // Timed from the last one that finished, since a large cluster's jobs queue at the driver.
    Set<Shuffle> writing = new HashSet<>(shuffles.values());
    boolean moving = true;
    while (moving && !writing.isEmpty()) {
      moving = session.until(() -> writing.removeIf(Shuffle::isDone), WRITE_PATIENCE);
    }
    session.cluster.spark().catchUp();
    List<Executor> written = new ArrayList<>();
    for (Executor sender : session.cluster.watch().usable()) {
      Shuffle shuffle = shuffles.get(sender);
      if (shuffle != null) {
        Optional<String> failure =
            shuffle.isDone()
                ? shuffle.failure()
                : Optional.of(
                    "they took over " + WRITE_PATIENCE.toSeconds() + " s longer than the others'");
        failure.ifPresent(
            cause ->
                report.accept(
                    new Observation.Failure(
                        NetworkWorkload.NAME,
                        session.hostOf(sender),
                        session.now(),
                        "it could not write its shuffle files: " + cause)));
        if (failure.isEmpty() && shuffle.isInPlace()) {
          written.add(sender);
        }
      }
    }
    return written;
  }

  @SuppressWarnings("NonApiType") // An errand's answer must be of a serializable type.
  private static ArrayList<Receipt> fetchAll(List<Shuffle.Part> parts, Runnable heartbeat) {

    return SideBySide.run(
        parts.stream().map(Shuffle.Part::reader).toList(),
        FETCH_PATIENCE,
        heartbeat,
        part -> {
          Timer timer = Timer.start();
          Records.Sum sum = new Records.Sum();
          long bytes = part.applyAsLong(sum);
          return new Receipt(sum.records, sum.checksum, bytes, timer.seconds(), null);
        },
        (part, failure) -> new Receipt(0, 0, 0, 0, failure));
  }

  /** Blocks carry checksums, so a flipped bit arrives as a failure with Spark's diagnosis in it. */
  private static boolean isCorrupt(Receipt receipt) {
    return StringUtils.containsIgnoreCase(receipt.failure, "corrupt");
  }

  private Observation audit(Route route, Receipt receipt) {
    String from = session.hostOf(route.from);
    Mismatch wrong =
        isCorrupt(receipt)
            ? Mismatch.of("corrupt shuffle blocks (" + receipt.failure + ")", 0, 1)
            : receipt.failure == null ? compare(route.range, receipt) : null;
    if (wrong != null && StringUtils.contains(receipt.failure, "DISK_ISSUE")) {
      // The sender has read its own file again, and found it changed.
      return new Observation.Wrong(
          NetworkWorkload.NAME, wrong.on(from, route.from.id(), List.of()));
    }
    return new Observation.Transfer(
        NetworkWorkload.NAME,
        from,
        session.hostOf(route.to),
        session.now(),
        receipt.records,
        receipt.bytes,
        receipt.seconds,
        false,
        wrong == null && receipt.failure != null
            ? "a shuffle fetch failed: " + receipt.failure
            : null,
        wrong);
  }

  static @Nullable Mismatch compare(Range range, Receipt receipt) {
    BigInteger count = EXACT.count(range);
    if (count.longValueExact() != receipt.records) {
      return Mismatch.of(Mismatch.Kind.RECORDS, range, count, BigInteger.valueOf(receipt.records));
    }
    BigInteger sum = MatchSum.of(range).mod(ONE.shiftLeft(Long.SIZE));
    BigInteger actual = new BigInteger(Long.toUnsignedString(receipt.checksum));
    return sum.equals(actual) ? null : Mismatch.of(Mismatch.Kind.CHECKSUM, range, sum, actual);
  }
}
