package dev.nimsum.check;

import static java.math.BigInteger.ONE;
import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import dev.nimsum.exact.FibonacciCount;
import dev.nimsum.exact.MatchSum;
import dev.nimsum.executor.Executor;
import dev.nimsum.range.Partitioner;
import dev.nimsum.range.Range;
import dev.nimsum.result.Fault;
import dev.nimsum.result.Mismatch;
import dev.nimsum.result.Problem;
import dev.nimsum.spark.Cluster;
import dev.nimsum.spark.Dispatcher;
import dev.nimsum.spark.Shuffle;
import dev.nimsum.spark.Timer;
import dev.nimsum.spark.UnfinishedException;
import dev.nimsum.spark.Work;
import dev.nimsum.task.FetchTask;
import dev.nimsum.task.Records;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Sends matches from every host to its peers through Spark's shuffle, and audits what arrives. */
final class Exchange {
  /** A host sends at most this much at a time, which keeps memory and disks flat. */
  private static final long ROUND_BYTES = 32 << 20;

  private static final Duration WRITE_PATIENCE = Duration.ofSeconds(15);
  private static final Duration TIME_FOR_A_RETEST = Duration.ofSeconds(10);
  private static final FibonacciCount EXACT = new FibonacciCount();

  /** A link, and the matches that it carries in each round. */
  private record Route(Executor from, Executor to, Range range) {}

  private final CheckRequest request;
  private final Runnable everyMoment;
  private final Map<Route, Passage> passages = new LinkedHashMap<>();
  private final Map<String, String> unwritable = new HashMap<>();
  private final SortedSet<String> passedOver = new TreeSet<>();
  private long records;
  private double seconds;

  Exchange(CheckRequest request, Runnable everyMoment) {
    this.request = request;
    this.everyMoment = everyMoment;
  }

  void run(Cluster cluster) throws UnfinishedException, InterruptedException {
    Timer timer = Timer.start();
    long rounds = (request.shuffleBytes() + ROUND_BYTES - 1) / ROUND_BYTES;
    List<Route> routes = routes(cluster, request.shuffleBytes() / rounds);
    Runnable stopWatching = Shuffle.watchWrites(cluster);
    try {
      for (long round = 1; !routes.isEmpty(); round++) {
        List<Route> sound = round(cluster, routes);
        seconds = timer.seconds();
        Network network = network();
        Set<Passage> again =
            round == 1 ? network.inDoubt(rounds > 1 || !timer.isPast(TIME_FOR_A_RETEST)) : Set.of();
        boolean more = round < rounds;
        // A slow link is left out of further rounds, which it would only hold up.
        Predicate<Passage> goesOn = link -> again.contains(link) || (more && !network.isSlow(link));
        routes =
            sound.stream().filter(one -> goesOn.test(requireNonNull(passages.get(one)))).toList();
      }
    } finally {
      stopWatching.run();
    }
  }

  /** One executor stands for each host: two on one host would read each other's files from disk. */
  private static List<Route> routes(Cluster cluster, long bytes) {
    List<Executor> hosts =
        List.copyOf(
            cluster.watch().usable().stream()
                .filter(one -> one.slots() > 0)
                .collect(toMap(Executor::host, one -> one, (first, other) -> first, TreeMap::new))
                .values());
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

  /** Returns the routes that are still sound. */
  private List<Route> round(Cluster cluster, List<Route> routes)
      throws UnfinishedException, InterruptedException {
    Map<Executor, List<Route>> bySender =
        routes.stream().collect(groupingBy(Route::from, LinkedHashMap::new, toList()));
    Map<Executor, Shuffle> shuffles = new HashMap<>();
    try {
      bySender.forEach(
          (sender, own) -> {
            boolean spoiled = request.fault() == Fault.RECORD && shuffles.isEmpty();
            Records source = new Records(own.stream().map(Route::range).toList(), spoiled);
            shuffles.put(
                sender,
                Shuffle.start(
                    cluster, sender, own.size(), source, describe("from " + sender.host())));
          });
      Set<Executor> written = awaitWrites(cluster, shuffles);
      Map<Executor, List<FetchTask.Order>> orders = new HashMap<>();
      Map<Executor, Integer> sent = new HashMap<>();
      for (int link = 0; link < routes.size(); link++) {
        Route route = routes.get(link);
        if (written.contains(route.from)) {
          Shuffle.Part part =
              requireNonNull(shuffles.get(route.from))
                  .partOf(sent.merge(route.from, 1, Integer::sum) - 1);
          orders
              .computeIfAbsent(route.to, unused -> new ArrayList<>())
              .add(new FetchTask.Order(link, part));
        }
      }
      List<FetchTask.Receipt> receipts = new ArrayList<>();
      List<Route> sound;
      try {
        fetch(cluster, orders, receipts);
      } finally {
        // What has arrived counts, even if the check is stopped.
        sound = audit(cluster, routes, receipts);
      }
      receipts.forEach(receipt -> orders.remove(routes.get(receipt.link()).to));
      orders.keySet().forEach(receiver -> passedOver.add(receiver.host()));
      return sound;
    } finally {
      shuffles.values().forEach(Shuffle::close);
    }
  }

  private Set<Executor> awaitWrites(Cluster cluster, Map<Executor, Shuffle> shuffles)
      throws UnfinishedException, InterruptedException {
    // Timed from the last one that finished, since a large cluster's jobs queue at the driver.
    Set<Executor> writing = new HashSet<>(shuffles.keySet());
    for (Timer quiet = Timer.start();
        !writing.isEmpty() && !quiet.isPast(WRITE_PATIENCE);
        Thread.sleep(20)) {
      cluster.requireAlive();
      everyMoment.run();
      if (writing.removeIf(sender -> requireNonNull(shuffles.get(sender)).isDone())) {
        quiet = Timer.start();
      }
    }
    cluster.catchUp();
    Set<Executor> written = new HashSet<>();
    passedOver.addAll(
        shuffles.keySet().stream()
            .filter(sender -> cluster.watch().find(sender.id()).isEmpty())
            .map(Executor::host)
            .toList());
    for (Executor sender : cluster.watch().usable()) {
      Shuffle shuffle = shuffles.get(sender);
      if (shuffle != null) {
        Optional<String> failure =
            shuffle.isDone()
                ? shuffle.failure()
                : Optional.of("they took over " + WRITE_PATIENCE.toSeconds() + " s");
        if (failure.isPresent()) {
          unwritable.put(sender.host(), failure.get());
        } else if (shuffle.isInPlace()) {
          written.add(sender);
        } else {
          passedOver.add(sender.host());
        }
      }
    }
    return written;
  }

  private void fetch(
      Cluster cluster,
      Map<Executor, List<FetchTask.Order>> orders,
      List<FetchTask.Receipt> receipts)
      throws UnfinishedException, InterruptedException {
    Work<List<FetchTask.Order>, FetchTask.Receipt> work =
        new Work<>(new FetchTask(), job -> describe("fetch"), any -> Double.POSITIVE_INFINITY);
    try (Dispatcher<List<FetchTask.Order>, FetchTask.Receipt> tasks =
        new Dispatcher<>(cluster, work)) {
      // A job for each, so that no executor fetches its code over the links under test.
      orders.forEach((receiver, own) -> tasks.submit(Map.of(receiver, List.of(own))));
      for (Timer quiet = Timer.start();
          tasks.pending() > 0 && !quiet.isPast(FetchTask.PATIENCE.plusSeconds(5)); ) {
        everyMoment.run();
        if (receipts.addAll(tasks.poll())) {
          quiet = Timer.start();
        }
      }
      tasks.blameOlderThan(FetchTask.PATIENCE);
    }
  }

  private List<Route> audit(Cluster cluster, List<Route> routes, List<FetchTask.Receipt> receipts) {
    Set<Executor> usable = Set.copyOf(cluster.watch().usable());
    List<Route> sound = new ArrayList<>();
    receipts.sort(comparingInt(FetchTask.Receipt::link));
    for (FetchTask.Receipt receipt : receipts) {
      Route route = routes.get(receipt.link());
      if (!receipt.executor().equals(route.to.id())) {
        passedOver.add(route.to.host());
      } else if (receipt.failure() == null || usable.contains(route.from)) {
        // Otherwise the sender has died, which is a finding of its own and no fault of the link.
        records += receipt.records();
        Passage passage =
            new Passage(
                route.from,
                route.to,
                receipt.bytes(),
                receipt.seconds(),
                receipt.failure() == null ? receipt.records() * Long.BYTES / receipt.seconds() : 0,
                receipt.failure(),
                receipt.failure() == null ? compare(route.range, receipt) : null);
        if (passages.merge(route, passage, Passage::followedBy).isSound()) {
          sound.add(route);
        }
      }
    }
    return sound;
  }

  static @Nullable Mismatch compare(Range range, FetchTask.Receipt receipt) {
    BigInteger count = EXACT.count(range);
    if (count.longValueExact() != receipt.records()) {
      return Mismatch.of(
          Mismatch.Kind.RECORDS, range, count, BigInteger.valueOf(receipt.records()));
    }
    BigInteger sum = MatchSum.of(range).mod(ONE.shiftLeft(Long.SIZE));
    BigInteger actual = new BigInteger(Long.toUnsignedString(receipt.checksum()));
    return sum.equals(actual) ? null : Mismatch.of(Mismatch.Kind.CHECKSUM, range, sum, actual);
  }

  private String describe(String step) {
    return "nimsum run " + request.runId() + ": shuffle, " + step;
  }

  Network network() {
    return new Network(passages.values());
  }

  HostReport judgeDisk(HostReport host) {
    String cause = unwritable.get(host.host());
    return cause == null
        ? host
        : host.with(Problem.FAILING, "it could not write its shuffle files: " + cause);
  }

  /** Tells whether Spark ran a host's part elsewhere, or not at all. */
  boolean passedOver(HostReport host) {
    return passedOver.contains(host.host());
  }

  Traffic traffic(int hosts) {
    return Traffic.of(request.shuffleBytes(), hosts, records, seconds, passages.values());
  }
}
