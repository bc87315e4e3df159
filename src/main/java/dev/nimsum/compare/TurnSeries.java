package dev.nimsum.compare;

import static java.util.Objects.requireNonNull;

import dev.nimsum.base.Clock;
import dev.nimsum.base.Timer;
import dev.nimsum.count.CountRequest;
import dev.nimsum.spark.UnfinishedException;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;

/**
 * Starts every side, warms it up, and has the sides count in turn for a while. Noise that lasts
 * longer than a turn then strikes all sides alike, and the rest averages out over many rounds.
 */
final class TurnSeries implements AutoCloseable {
  static final int FEWEST_ROUNDS = 8;

  private static final double SHORTEST_TURN_SECONDS = 0.1;

  /** A turn takes at least this many times as long as a job with nothing to do. */
  private static final double TIMES_AN_EMPTY_JOB = 10;

  private static final double WARM_UP_SECONDS = 1;
  private static final BigInteger NEXT_TO_NOTHING = BigInteger.ONE.shiftLeft(20);
  private static final BigInteger ALL = BigInteger.ONE.shiftLeft(CountRequest.MAX_WORK_EXPONENT);

  /** A side's whole run, how long its command took, and what it offered. */
  record Rehearsal(PrintedCount count, double seconds, Optional<Turns.Offer> offer) {}

  /** A side cannot take its turn, or the time for that is up. */
  static final class NoTurn extends Exception {
    NoTurn(String why) {
      super(why);
    }
  }

  private final List<Rehearsal> rehearsals;
  private final Rounds rounds;
  private final Clock clock;
  private final BooleanSupplier stop;
  private final Map<Integer, Runner.Player> players = new HashMap<>();

  TurnSeries(List<Rehearsal> rehearsals, Rounds rounds, Clock clock, BooleanSupplier stop) {
    this.rehearsals = rehearsals;
    this.rounds = rounds;
    this.clock = clock;
    this.stop = stop;
  }

  /** Tells whether a part of the range can stand for the whole, on every side. */
  static boolean areDivisible(List<Rehearsal> rehearsals) {
    List<PrintedCount> counts = rehearsals.stream().map(Rehearsal::count).toList();
    return Rounds.agree(counts, PrintedCount.RANGE)
        && Rounds.agree(counts, PrintedCount.STRATEGY)
        && rehearsals.stream()
            .allMatch(one -> one.offer.filter(Turns.Offer::divisible).isPresent());
  }

  /** Plays for as long as the start took, and at least for {@code leastSeconds}. */
  void play(Runner runner, Random random, double leastSeconds)
      throws NoTurn, UnfinishedException, InterruptedException {
    Timer starting = clock.start();
    List<BigInteger> wishes = new ArrayList<>();
    for (int side : rounds.order(random)) {
      start(side, runner);
      wishes.add(warmUp(side));
    }
    // The fastest side sets the size, unless that would make another's turn far too long.
    BigInteger work = Collections.max(wishes).min(Collections.min(wishes).shiftLeft(2));
    double seconds = Math.max(leastSeconds, starting.seconds());

    int start = rounds.starts() + 1;
    Timer playing = clock.start();
    for (int round = 0; round < FEWEST_ROUNDS || playing.seconds() < seconds; round++) {
      List<Integer> order = rounds.order(random);
      Map<Integer, PrintedCount> counts = new TreeMap<>();
      for (int side : order) {
        counts.put(side, count(side, work));
      }
      rounds.add(List.copyOf(counts.values()), order, start);
    }
  }

  private void start(int side, Runner runner) throws NoTurn {
    try {
      players.put(side, runner.start(rounds.side(side).command()));
    } catch (IOException e) {
      throw new NoTurn(
          rounds.side(side).name() + " could not be started for turns: " + e.getMessage());
    }
  }

  /** Returns the work for a turn that is short, but in which Spark's own costs have a fair part. */
  private BigInteger warmUp(int side) throws NoTurn, UnfinishedException, InterruptedException {
    boolean divisible = areDivisible(rehearsals);
    BigInteger work = divisible ? NEXT_TO_NOTHING.shiftLeft(8) : ALL;
    PrintedCount last = count(side, work);
    double emptySeconds = divisible ? quickestEmptyJob(side) : 0;
    for (Timer timer = clock.start(); timer.seconds() < WARM_UP_SECONDS; ) {
      last = count(side, work);
      if (divisible) {
        double wanted = Math.max(SHORTEST_TURN_SECONDS, TIMES_AN_EMPTY_JOB * emptySeconds);
        double growth = Math.min(8, wanted / last.computeSeconds());
        BigInteger grown = BigDecimal.valueOf(work.doubleValue() * growth).toBigInteger();
        work = grown.max(NEXT_TO_NOTHING).min(ALL);
      }
    }
    if (last.executors() < rehearsals.get(side).count.executors()) {
      throw new NoTurn(
          rounds.side(side).name() + " got fewer executors while another side held its own");
    }
    rounds.requireSameBuild(side, last);
    return work;
  }

  /** Spark's own code needs warming up too, and many small jobs do that best. */
  private double quickestEmptyJob(int side)
      throws NoTurn, UnfinishedException, InterruptedException {
    double quickest = Double.POSITIVE_INFINITY;
    Timer timer = clock.start();
    do {
      quickest = Math.min(quickest, count(side, NEXT_TO_NOTHING).computeSeconds());
    } while (timer.seconds() < WARM_UP_SECONDS);
    return quickest;
  }

  private PrintedCount count(int side, BigInteger work)
      throws NoTurn, UnfinishedException, InterruptedException {
    double patience = 10 + 3 * rehearsals.get(side).seconds;
    Timer timer = clock.start();
    Optional<String> answer =
        requireNonNull(players.get(side))
            .count(work, () -> stop.getAsBoolean() || timer.seconds() > patience);
    // Even an answer that comes too late is read, since it may be a wrong count.
    PrintedCount count = answer.isEmpty() ? null : rounds.read(side, answer.get(), "");
    if (count == null || stop.getAsBoolean()) {
      throw new NoTurn(
          rounds.side(side).name()
              + " did not take its turn; the cluster may have no room for all sides at once");
    }
    return count;
  }

  @Override
  public void close() {
    players.values().forEach(Runner.Player::close);
  }
}
