package dev.nimsum.check.workload;

import static dev.nimsum.check.workload.NetworkWorkload.NAME;
import static java.math.BigInteger.ONE;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.nimsum.base.Timer;
import dev.nimsum.check.cluster.Shuffle;
import dev.nimsum.check.verdict.Observation;
import dev.nimsum.count.Mismatch;
import dev.nimsum.exact.FibonacciCount;
import dev.nimsum.range.Partitioner;
import dev.nimsum.range.Range;
import dev.nimsum.spark.Executor;
import dev.nimsum.spark.Incident;
import dev.nimsum.spark.Task;
import dev.nimsum.spark.UnfinishedException;
import java.io.Serializable;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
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
  private record Route(ExecutorPool.Member from, ExecutorPool.Member to, Range range) {}

  /** Reads a host's parts, all at once. */
  record Fetch(List<Shuffle.Part> parts) implements Task<List<Receipt>> {
    @Override
    public List<Receipt> run(Context context) {
      return SideBySide.run(
          parts.stream().map(Shuffle.Part::reader).toList(),
          FETCH_PATIENCE,
          context.heartbeat(),
          Fetch::read,
          (reader, failure) -> new Receipt(0, 0, 0, 0, failure));
    }

    private static Receipt read(ToLongFunction<Consumer<byte[]>> reader) {
      Timer timer = Timer.start();
      Records.Sum sum = new Records.Sum();
      long bytes = reader.applyAsLong(sum);
      return new Receipt(sum.records, sum.checksum, bytes, timer.seconds(), null);
    }
  }

  /** One host's output in a round, with a part for each of its routes. */
  private record Output(ExecutorPool.Member sender, List<Route> routes, Shuffle shuffle) {}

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
      report(round, session.now() - began);
      routes.removeIf(route -> !isWorthAnotherRound(round.receipts.get(route)));
      session.allow(done > 0 ? session.now() - roundBegan : 0);
    }
  }

  /** One executor stands for each host: two on one host would read each other's files from disk. */
  private List<Route> routes(long bytes) {
    List<ExecutorPool.Member> hosts = List.copyOf(session.pool.onePerHost().values());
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
    Map<ExecutorPool.Member, List<Route>> bySender =
        routes.stream().collect(groupingBy(Route::from, LinkedHashMap::new, toList()));
    List<Output> outputs = new ArrayList<>();
    try {
      bySender.forEach((sender, itsRoutes) -> outputs.add(startWriting(sender, itsRoutes)));
      awaitWrites(outputs);
      Map<String, String> unwritten = new TreeMap<>();
      Map<Route, Receipt> receipts = fetch(written(outputs, unwritten));
      reportWrongData(receipts);
      // A sender that has died is a finding of its own, and no fault of the link.
      Set<Executor> alive = aliveExecutors();
      receipts
          .entrySet()
          .removeIf(
              link ->
                  link.getValue().failure != null && !alive.contains(link.getKey().from.executor));
      return new Round(receipts, unwritten);
    } finally {
      outputs.forEach(output -> output.shuffle.close());
    }
  }

  private Output startWriting(ExecutorPool.Member sender, List<Route> routes) {
    List<Range> ranges = routes.stream().map(Route::range).toList();
    Records records = new Records(ranges, session.drills.strikes(DRILL, sender.host));
    String description =
        "nimsum run " + session.plan.runId() + ": shuffle from " + sender.executor.host();
    return new Output(
        sender,
        routes,
        session.services.shuffle(sender.executor, routes.size(), records, description));
  }

  /** Each write that ends renews the wait, since a large cluster's jobs queue at the driver. */
  private void awaitWrites(List<Output> outputs) throws UnfinishedException, InterruptedException {
    List<Output> writing = new ArrayList<>(outputs);
    boolean moving = true;
    while (moving && !writing.isEmpty()) {
      moving =
          session.until(() -> writing.removeIf(output -> output.shuffle.isDone()), WRITE_PATIENCE);
    }
  }

  /** Returns the outputs that are where they were meant to be, and notes why any host has none. */
  private List<Output> written(List<Output> outputs, Map<String, String> unwritten)
      throws InterruptedException {
    Set<Executor> alive = aliveExecutors();
    List<Output> written = new ArrayList<>();
    for (Output output : outputs) {
      if (!alive.contains(output.sender.executor)) {
        continue;
      }
      String late = "they took over " + WRITE_PATIENCE.toSeconds() + " s longer than the others'";
      Optional<String> failure =
          output.shuffle.isDone() ? output.shuffle.failure() : Optional.of(late);
      if (failure.isPresent()) {
        unwritten.put(output.sender.host, failure.get());
      } else if (output.shuffle.isInPlace()) {
        written.add(output);
      }
    }
    return written;
  }

  private Set<Executor> aliveExecutors() {
    session.cluster.spark().catchUp();
    return Set.copyOf(session.cluster.watch().usable());
  }

  /** Has every receiver read its parts. One that gives no answer has no receipts. */
  private Map<Route, Receipt> fetch(List<Output> outputs)
      throws UnfinishedException, InterruptedException {
    Map<String, Map<Route, Shuffle.Part>> byReceiver = new TreeMap<>();
    for (Output output : outputs) {
      for (int i = 0; i < output.routes.size(); i++) {
        Route route = output.routes.get(i);
        byReceiver
            .computeIfAbsent(route.to.host, unused -> new LinkedHashMap<>())
            .put(route, output.shuffle.partOf(i));
      }
    }
    Map<String, List<Receipt>> answers =
        session.onEachHost(
            byReceiver.keySet(),
            member -> new Fetch(List.copyOf(requireNonNull(byReceiver.get(member.host)).values())),
            FETCH_PATIENCE.plusSeconds(5));
    Map<Route, Receipt> receipts = new LinkedHashMap<>();
    for (Map.Entry<String, List<Receipt>> host : answers.entrySet()) {
      Iterator<Receipt> inOrder = host.getValue().iterator();
      requireNonNull(byReceiver.get(host.getKey()))
          .forEach((route, part) -> receipts.put(route, inOrder.next()));
    }
    return receipts;
  }

  /** Wrong data is reported at once, since it counts even if the round must be run again. */
  private void reportWrongData(Map<Route, Receipt> receipts) {
    receipts.entrySet().removeIf(link -> blamesSendersDisk(link.getKey(), link.getValue()));
    receipts.entrySet().stream()
        .map(link -> transfer(link.getKey(), link.getValue()))
        .filter(transfer -> transfer.wrong() != null)
        .forEach(session::observe);
  }

  private void report(Round round, double secondsSoFar) {
    round.unwritten.forEach(
        (host, why) -> session.fail(NAME, host, "it could not write its shuffle files: " + why));
    round.receipts.forEach(
        (route, receipt) ->
            session.links.addShuffled(transfer(route, receipt), receipt, secondsSoFar));
  }

  /** A link that is bad or nearly too slow would only hold up further rounds. */
  private static boolean isWorthAnotherRound(@Nullable Receipt receipt) {
    return receipt != null
        && receipt.failure == null
        && 2 * receipt.seconds < (double) FETCH_PATIENCE.toSeconds();
  }

  /** Blocks carry checksums, so a flipped bit arrives as a failure with Spark's diagnosis in it. */
  private static @Nullable Mismatch corruption(Route route, Receipt receipt) {
    Executor sender = route.from.executor;
    return receipt.failure != null
            && Incident.says(receipt.failure, "corrupt(ed|ion)?", sender.host(), sender.address())
        ? Mismatch.of("corrupt shuffle blocks (" + receipt.failure + ")", 0, 1)
        : null;
  }

  /** Reports it if the sender has read its own file again, and found it changed. */
  private boolean blamesSendersDisk(Route route, Receipt receipt) {
    Mismatch wrong = corruption(route, receipt);
    if (wrong == null || !StringUtils.contains(receipt.failure, "DISK_ISSUE")) {
      return false;
    }
    session.blame(NAME, route.from, wrong);
    return true;
  }

  private Observation.Transfer transfer(Route route, Receipt receipt) {
    Mismatch wrong =
        receipt.failure == null ? compare(route.range, receipt) : corruption(route, receipt);
    boolean failed = wrong == null && receipt.failure != null;
    String failure = failed ? "a shuffle fetch failed: " + receipt.failure : null;
    return new Observation.Transfer(
        NAME, route.from.host, route.to.host, session.now(), failure, wrong);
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
