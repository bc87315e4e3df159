package dev.nimsum.check.workload;

import static java.util.Objects.requireNonNull;

import dev.nimsum.base.Daemons;
import dev.nimsum.check.cluster.Block;
import dev.nimsum.check.verdict.Counter;
import dev.nimsum.check.verdict.Observation;
import dev.nimsum.count.Mismatch;
import dev.nimsum.spark.SparkInternals;
import dev.nimsum.spark.Task;
import dev.nimsum.spark.UnfinishedException;
import java.io.Serializable;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Times links with blocks from memory, in pairs that share no host, one direction at a time. */
final class LinkTimer {
  static final double SECONDS = 0.4;
  private static final int WARM_UP_FETCHES = 4;
  private static final Duration PATIENCE = Duration.ofSeconds(12);

  record Offer() implements Task<Block> {
    @Override
    public Block run(Context context) {
      return Block.offer();
    }
  }

  record Withdraw(Block block) implements Task<Boolean> {
    @Override
    public Boolean run(Context context) {
      // A receiver that died in mid-transfer keeps the block locked until its connection times out.
      Daemons.start("withdraw", block::withdraw);
      return true;
    }
  }

  record Receipt(Block.Fetched fetched, @Nullable String failure) implements Serializable {}

  record Fetch(Block block) implements Task<Receipt> {
    @Override
    public Receipt run(Context context) {
      return SideBySide.run(
              List.of(block),
              PATIENCE,
              context.heartbeat(),
              one -> new Receipt(one.fetchFor(SECONDS), null),
              (one, failure) -> new Receipt(new Block.Fetched(0, 0, 0), failure))
          .get(0);
    }
  }

  private final Session session;
  private final Map<String, Block> blocks;
  private final Map<String, Map<Counter, Double>> counters = new HashMap<>();

  private LinkTimer(Session session, Map<String, Block> blocks) {
    this.session = session;
    this.blocks = blocks;
  }

  /** Fetches from this executor itself, over the same transport. */
  static void warmUp(Runnable heartbeat) {
    if (!SparkInternals.thisExecutor().equals("driver")) {
      Task.Context context = new Task.Context("", "", heartbeat);
      Block block = Block.offer();
      for (int i = 0; i < WARM_UP_FETCHES; i++) {
        new Fetch(block).run(context);
      }
      new Withdraw(block).run(context);
    }
  }

  /** Runs turns of pairs while there is time, and returns the hosts that were timed both ways. */
  static Set<String> run(Session session, List<List<Pair>> turns)
      throws UnfinishedException, InterruptedException {
    Set<String> hosts = new TreeSet<>();
    turns.forEach(turn -> hosts.addAll(hostsOf(turn)));
    Map<String, Block> blocks = session.onEachHost(hosts, member -> new Offer(), Session.GRACE);
    LinkTimer timer = new LinkTimer(session, blocks);
    timer.readCounters(hosts);
    Set<String> timed = new TreeSet<>();
    for (List<Pair> turn : turns) {
      if (session.hasTime(4)) {
        Set<Pair> there = timer.time(turn);
        Set<Pair> back = timer.time(turn.stream().map(Pair::reversed).toList());
        there.removeIf(pair -> !back.contains(pair.reversed()));
        timed.addAll(hostsOf(there));
      }
    }
    session.onEachHost(
        blocks.keySet(),
        member -> new Withdraw(requireNonNull(blocks.get(member.host))),
        Session.GRACE);
    return timed;
  }

  private static List<String> hostsOf(Collection<Pair> pairs) {
    return pairs.stream().flatMap(pair -> pair.hosts().stream()).toList();
  }

  /** Has the first of each pair send to the second, and returns the pairs that did. */
  private Set<Pair> time(List<Pair> turn) throws UnfinishedException, InterruptedException {
    Map<String, ExecutorPool.Member> members = session.pool.onePerHost();
    List<Pair> pairs =
        turn.stream()
            .filter(pair -> !session.links.isDead(pair) && offers(members, pair.from()))
            .toList();
    Map<Pair, Receipt> receipts = session.undisturbed(() -> fetch(pairs));

    Map<String, Map<Counter, Double>> before = Map.copyOf(counters);
    // Also the receivers', so that their acknowledgements do not count when they next send.
    readCounters(hostsOf(turn));
    Map<String, ExecutorPool.Member> left = session.pool.onePerHost();
    // A sender that has died is a finding of its own, and no fault of the link.
    receipts
        .entrySet()
        .removeIf(link -> link.getValue().failure != null && !offers(left, link.getKey().from()));
    receipts.forEach(
        (pair, receipt) -> {
          Map<String, Double> counted =
              ReadCounters.growth(
                  before.getOrDefault(pair.from(), Map.of()),
                  counters.getOrDefault(pair.from(), Map.of()));
          session.links.addTimed(transfer(pair, receipt), receipt.fetched, counted);
        });
    return receipts.keySet();
  }

  /** Wrong data is reported at once, since it counts even if the step must be run again. */
  private Map<Pair, Receipt> fetch(List<Pair> pairs)
      throws UnfinishedException, InterruptedException {
    Map<String, String> senderTo = new TreeMap<>();
    pairs.forEach(pair -> senderTo.put(pair.to(), pair.from()));
    Map<String, Receipt> byReceiver =
        session.onEachHost(
            senderTo.keySet(),
            member -> new Fetch(requireNonNull(blocks.get(senderTo.get(member.host)))),
            PATIENCE.plusSeconds(5));
    Map<Pair, Receipt> receipts = new LinkedHashMap<>();
    byReceiver.forEach(
        (to, receipt) -> {
          Pair pair = new Pair(requireNonNull(senderTo.get(to)), to);
          receipts.put(pair, receipt);
          if (receipt.fetched.wrongBlocks() > 0) {
            session.observe(transfer(pair, receipt));
          }
        });
    return receipts;
  }

  /** Tells whether the executor that made a host's block is still there. */
  private boolean offers(Map<String, ExecutorPool.Member> members, String host) {
    Block block = blocks.get(host);
    ExecutorPool.Member member = members.get(host);
    return block != null && member != null && block.executor().equals(member.executor.id());
  }

  private void readCounters(Collection<String> hosts)
      throws UnfinishedException, InterruptedException {
    counters.putAll(session.onEachHost(hosts, member -> new ReadCounters(""), Session.GRACE));
  }

  private Observation.Transfer transfer(Pair pair, Receipt receipt) {
    long wrong = receipt.fetched.wrongBlocks();
    String failure = receipt.failure == null ? null : "a bulk transfer failed: " + receipt.failure;
    Mismatch altered =
        wrong == 0 ? null : Mismatch.of("blocks that arrived with a wrong checksum", 0, wrong);
    return new Observation.Transfer(
        NetworkWorkload.NAME, pair.from(), pair.to(), session.now(), failure, altered);
  }
}
