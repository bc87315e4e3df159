package dev.nimsum.check.workload;

import static java.util.Objects.requireNonNull;

import dev.nimsum.check.verdict.Observation;
import dev.nimsum.count.Mismatch;
import dev.nimsum.spark.Block;
import dev.nimsum.spark.Executor;
import dev.nimsum.spark.SparkInternals;
import dev.nimsum.spark.UnfinishedException;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Times links with blocks from memory, in pairs that share no host, one direction at a time. */
final class BulkTransfers {
  private static final double SECONDS = 0.4;
  private static final Duration PATIENCE = Duration.ofSeconds(12);

  private record Receipt(Block.Fetched fetched, @Nullable String failure) implements Serializable {}

  private BulkTransfers() {}

  /** Fetches from this executor itself, over the same transport. */
  static void warmUp(Runnable heartbeat) {
    if (!SparkInternals.thisExecutor().equals("driver")) {
      Block block = Block.offer();
      fetch(block, SECONDS, heartbeat);
      block.withdraw();
    }
  }

  static void run(
      Session session,
      List<List<List<String>>> matchings,
      Predicate<List<String>> wanted,
      boolean repeat)
      throws UnfinishedException, InterruptedException {
    Map<String, Executor> executors = session.onePerHost();
    Map<String, Block> blocks = new HashMap<>();
    matchings.stream()
        .flatMap(List::stream)
        .flatMap(List::stream)
        .distinct()
        .forEach(
            host ->
                session.send(
                    requireNonNull(executors.get(host)),
                    1,
                    context -> Block.offer(),
                    block -> blocks.put(host, block)));
    session.awaitAnswers(Session.GRACE);
    for (List<List<String>> matching : matchings) {
      for (int sender = 0; sender < 2 && (session.hasTime() || !repeat); sender++) {
        int end = sender;
        session.repeatIfDriverStalls(
            report -> {
              Set<Executor> usable = Set.copyOf(session.onePerHost().values());
              List<Observation.Transfer> seen = new ArrayList<>();
              for (List<String> pair : matching) {
                Block block = blocks.get(pair.get(end));
                if (block != null
                    && wanted.test(pair)
                    && pair.stream().map(executors::get).allMatch(usable::contains)) {
                  session.send(
                      requireNonNull(executors.get(pair.get(1 - end))),
                      Double.POSITIVE_INFINITY,
                      context -> fetch(block, SECONDS, context.heartbeat()),
                      receipt ->
                          seen.add(
                              transfer(
                                  pair.get(end),
                                  pair.get(1 - end),
                                  session.now(),
                                  receipt,
                                  repeat)));
                }
              }
              session.awaitAnswers(PATIENCE.plusSeconds(5));
              // A sender that has died is a finding of its own, and no fault of the link.
              seen.stream()
                  .filter(
                      one -> one.failure() == null || session.onePerHost().containsKey(one.from()))
                  .forEach(report);
            });
      }
    }
    session
        .onePerHost()
        .forEach(
            (host, executor) -> {
              Block block = blocks.get(host);
              if (block != null) {
                session.send(executor, 1, context -> block.withdraw(), done -> {});
              }
            });
    session.awaitAnswers(Session.GRACE);
  }

  private static Receipt fetch(Block block, double seconds, Runnable heartbeat) {
    return SideBySide.run(
            List.of(block),
            PATIENCE,
            heartbeat,
            one -> new Receipt(one.fetchFor(seconds), null),
            (one, failure) -> new Receipt(new Block.Fetched(0, 0, 0), failure))
        .get(0);
  }

  private static Observation.Transfer transfer(
      String from, String to, double at, Receipt receipt, boolean repeat) {
    Block.Fetched fetched = receipt.fetched;
    return new Observation.Transfer(
        NetworkWorkload.NAME,
        from,
        to,
        at,
        0,
        fetched.bytes(),
        fetched.seconds(),
        repeat,
        receipt.failure == null ? null : "a bulk transfer failed: " + receipt.failure,
        fetched.wrongBlocks() == 0
            ? null
            : Mismatch.of("blocks that arrived with a wrong checksum", 0, fetched.wrongBlocks()));
  }
}
