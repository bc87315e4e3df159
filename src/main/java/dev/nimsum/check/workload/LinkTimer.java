package dev.nimsum.check.workload;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import dev.nimsum.base.Daemons;
import dev.nimsum.check.verdict.Counter;
import dev.nimsum.check.verdict.Observation;
import dev.nimsum.count.Mismatch;
import dev.nimsum.spark.Block;
import dev.nimsum.spark.SparkInternals;
import dev.nimsum.spark.Task;
import dev.nimsum.spark.UnfinishedException;
import java.io.Serializable;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
  static Set<String> run(Session session, List<List<List<String>>> turns)
      throws UnfinishedException, InterruptedException {
    Set<String> hosts =
        turns.stream()
            .flatMap(List::stream)
            .flatMap(List::stream)
            .collect(toCollection(TreeSet::new));
    LinkTimer timer =
        new LinkTimer(session, session.onEachHost(hosts, member -> new Offer(), Session.GRACE));
    timer.readCounters(hosts);
    Set<String> timed = new TreeSet<>();
    for (List<List<String>> turn : turns) {
      if (session.hasTime(4)) {
        Set<List<String>> there = timer.time(turn);
        timer.time(turn.stream().map(pair -> List.of(pair.get(1), pair.get(0))).toList()).stream()
            .filter(back -> there.contains(List.of(back.get(1), back.get(0))))
            .forEach(timed::addAll);
      }
    }
    session.onEachHost(
        timer.blocks.keySet(),
        member -> new Withdraw(requireNonNull(timer.blocks.get(member.host))),
        Session.GRACE);
    return timed;
  }

  /** Has the first of each pair send to the second, and returns the pairs that did. */
  private Set<List<String>> time(List<List<String>> pairs)
      throws UnfinishedException, InterruptedException {
    Map<String, String> senderTo = new TreeMap<>();
    Map<String, Crew.Member> members = session.crew.onePerHost();
    pairs.stream()
        .filter(pair -> !session.links.isDead(pair) && offers(members, pair.get(0)))
        .forEach(pair -> senderTo.put(pair.get(1), pair.get(0)));
    Map<String, Receipt> receipts =
        session.undisturbed(
            () -> {
              Map<String, Receipt> answers =
                  session.onEachHost(
                      senderTo.keySet(),
                      member -> new Fetch(requireNonNull(blocks.get(senderTo.get(member.host)))),
                      PATIENCE.plusSeconds(5));
              // Wrong data counts even if the step must be run again.
              answers.forEach(
                  (to, receipt) ->
                      Optional.of(transfer(requireNonNull(senderTo.get(to)), to, receipt))
                          .filter(one -> one.wrong() != null)
                          .ifPresent(session::observe));
              return answers;
            });
    Map<String, Map<Counter, Double>> before = Map.copyOf(counters);
    // Also the receivers', so that their acknowledgements do not count when they next send.
    readCounters(pairs.stream().flatMap(List::stream).toList());
    Map<String, Crew.Member> left = session.crew.onePerHost();
    Set<List<String>> timed = new HashSet<>();
    receipts.forEach(
        (to, receipt) -> {
          String from = requireNonNull(senderTo.get(to));
          // A sender that has died is a finding of its own, and no fault of the link.
          if (receipt.failure == null || offers(left, from)) {
            session.links.addTimed(
                transfer(from, to, receipt),
                receipt.fetched,
                ReadCounters.growth(
                    before.getOrDefault(from, Map.of()), counters.getOrDefault(from, Map.of())));
            timed.add(List.of(from, to));
          }
        });
    return timed;
  }

  /** Tells whether the executor that made a host's block is still there. */
  private boolean offers(Map<String, Crew.Member> members, String host) {
    Block block = blocks.get(host);
    Crew.Member member = members.get(host);
    return block != null && member != null && block.executor().equals(member.executor.id());
  }

  private void readCounters(Collection<String> hosts)
      throws UnfinishedException, InterruptedException {
    counters.putAll(session.onEachHost(hosts, member -> new ReadCounters(""), Session.GRACE));
  }

  private Observation.Transfer transfer(String from, String to, Receipt receipt) {
    long wrong = receipt.fetched.wrongBlocks();
    return new Observation.Transfer(
        NetworkWorkload.NAME,
        from,
        to,
        session.now(),
        receipt.failure == null ? null : "a bulk transfer failed: " + receipt.failure,
        wrong == 0 ? null : Mismatch.of("blocks that arrived with a wrong checksum", 0, wrong));
  }
}
