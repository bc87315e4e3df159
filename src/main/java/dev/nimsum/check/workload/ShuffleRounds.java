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
import dev.nimsum.spark.Incident;
import dev.nimsum.spark.Shuffle;
import dev.nimsum.spark.Task;
import dev.nimsum.spark.UnfinishedException;
import java.io.Serializable;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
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
  private record Route(Crew.Member from, Crew.Member to, Range range) {}

  /** Reads a host's parts, all at once. */
  record Fetch(List<Shuffle.Part> parts) implements Task<List<Receipt>> {
    @Override
    public List<Receipt> run(Context context) {
      return SideBySide.run(
          parts.stream().map(Shuffle.Part::reader).toList(),
          FETCH_PATIENCE,
          context.heartbeat(),
          reader -> {
            Timer timer = Timer.start();
            Records.Sum sum = new Records.Sum();
            long bytes = reader.applyAsLong(sum);
            return new Receipt(sum.records, sum.checksum, bytes, timer.seconds(), null);
          },
          (reader, failure) -> new Receipt(0, 0, 0, 0, failure));
    }
  }

  /** How a round went: each route's receipt, and why some senders wrote nothing. */
  private record Round(Map<Route, Receipt> receipts, Map<String, String> unwritten) {}

  /** What came over a link. {@code bytes} are those that crossed the network. */
  record Receipt(long records, long checksum, long bytes, double seconds, @Nullable String failure)
      implements Serializable {}

  private final Session session;

  ShuffleRounds(Session session) {
    this.session = session;
  }

  void run() throws UnfinishedException, InterruptedException {
    long rounds = (session.plan.shuffleBytes() + ROUND_BYTES - 1) / ROUND_BYTES;
    List<Route> routes = routes(session.plan.shuffleBytes() / rounds);
    double began = session.now();
    for (long done = 0; done < rounds && !routes.isEmpty(); done++) {
      double roundBegan = session.now();
      Round round = session.undisturbed(() -> round(routes));
      round.unwritten.forEach(
          (host, cause) ->
              session.observe(
                  new Observation.Failure(
                      NetworkWorkload.NAME,
                      host,
                      session.now(),
                      "it could not write its shuffle files: " + cause)));
      round.receipts.forEach(
          (route, receipt) ->
              session.links.addShuffled(transfer(route, receipt), receipt, session.now() - began));
      // A link that is bad or nearly too slow would only hold up further rounds.
      routes.removeIf(
          route ->
              Optional.ofNullable(round.receipts.get(route))
                  .filter(
                      receipt ->
                          receipt.failure == null
                              && 2 * receipt.seconds < (double) FETCH_PATIENCE.toSeconds())
                  .isEmpty());
      session.allow(done > 0 ? session.now() - roundBegan : 0);
    }
  }

  /** One executor stands for each host: two on one host would read each other's files from disk. */
  private List<Route> routes(long bytes) {
    List<Crew.Member> hosts = List.copyOf(session.crew.onePerHost().values());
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

  private Round round(List<Route> routes) throws UnfinishedException, InterruptedException {
    Map<Executor, List<Route>> bySender =
        routes.stream()
            .collect(groupingBy(route -> route.from.executor, LinkedHashMap::new, toList()));
    Map<Executor, Shuffle> shuffles = new LinkedHashMap<>();
    Round round = new Round(new LinkedHashMap<>(), new TreeMap<>());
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
                              session.injects(DRILL, own.get(0).from.host)),
                          "nimsum run "
                              + session.plan.runId()
                              + ": shuffle from "
                              + sender.host())));
      Map<String, Map<Route, Shuffle.Part>> byReceiver = new TreeMap<>();
      for (Executor sender :
          awaitWrites(
              shuffles,
              (executor, cause) ->
                  round.unwritten.put(
                      requireNonNull(bySender.get(executor)).get(0).from.host, cause))) {
        List<Route> own = requireNonNull(bySender.get(sender));
        for (int i = 0; i < own.size(); i++) {
          byReceiver
              .computeIfAbsent(own.get(i).to.host, unused -> new LinkedHashMap<>())
              .put(own.get(i), requireNonNull(shuffles.get(sender)).partOf(i));
        }
      }
      session
          .onEachHost(
              byReceiver.keySet(),
              member ->
                  new Fetch(List.copyOf(requireNonNull(byReceiver.get(member.host)).values())),
              FETCH_PATIENCE.plusSeconds(5))
          .forEach(
              (host, receipts) -> {
                Iterator<Receipt> next = receipts.iterator();
                requireNonNull(byReceiver.get(host))
                    .keySet()
                    .forEach(route -> round.receipts.put(route, next.next()));
              });
      // Wrong data counts even if the round must be run again.
      round.receipts.entrySet().removeIf(one -> blamesSendersDisk(one.getKey(), one.getValue()));
      round.receipts.forEach(
          (route, receipt) ->
              Optional.of(transfer(route, receipt))
                  .filter(one -> one.wrong() != null)
                  .ifPresent(session::observe));
      // A sender that has died is a finding of its own, and no fault of the link.
      session.cluster.spark().catchUp();
      Set<Executor> alive = Set.copyOf(session.cluster.watch().usable());
      round
          .receipts
          .entrySet()
          .removeIf(
              one -> one.getValue().failure != null && !alive.contains(one.getKey().from.executor));
      return round;
    } finally {
      shuffles.values().forEach(Shuffle::close);
    }
  }

  /** Returns the senders whose files are where they were meant to be. */
  private List<Executor> awaitWrites(
      Map<Executor, Shuffle> shuffles, BiConsumer<Executor, String> onFailure)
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
        failure.ifPresent(cause -> onFailure.accept(sender, cause));
        if (failure.isEmpty() && shuffle.isInPlace()) {
          written.add(sender);
        }
      }
    }
    return written;
  }

  /** Blocks carry checksums, so a flipped bit arrives as a failure with Spark's diagnosis in it. */
  private static @Nullable Mismatch corruption(Route route, Receipt receipt) {
    return receipt.failure != null
            && Incident.says(
                receipt.failure,
                "corrupt(ed|ion)?",
                route.from.executor.host(),
                route.from.executor.address())
        ? Mismatch.of("corrupt shuffle blocks (" + receipt.failure + ")", 0, 1)
        : null;
  }

  /** Reports it if the sender has read its own file again, and found it changed. */
  private boolean blamesSendersDisk(Route route, Receipt receipt) {
    Mismatch wrong = corruption(route, receipt);
    if (wrong == null || !StringUtils.contains(receipt.failure, "DISK_ISSUE")) {
      return false;
    }
    session.observe(
        new Observation.Wrong(
            NetworkWorkload.NAME, wrong.on(route.from.host, route.from.executor.id(), List.of())));
    return true;
  }

  private Observation.Transfer transfer(Route route, Receipt receipt) {
    Mismatch wrong =
        receipt.failure == null ? compare(route.range, receipt) : corruption(route, receipt);
    return new Observation.Transfer(
        NetworkWorkload.NAME,
        route.from.host,
        route.to.host,
        session.now(),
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
