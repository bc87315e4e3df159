package dev.nimsum.compare;

import static java.util.Objects.requireNonNull;

import dev.nimsum.base.Clock;
import dev.nimsum.base.Figures;
import dev.nimsum.base.Timer;
import dev.nimsum.compare.TurnSeries.Rehearsal;
import dev.nimsum.spark.Monitor;
import dev.nimsum.spark.UnfinishedException;
import dev.nimsum.store.Header;
import dev.nimsum.store.Result;
import dev.nimsum.store.ResultStore;
import dev.nimsum.store.StoreFailure;
import dev.nimsum.store.Verdict;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Times the sides against each other until the question is settled. Each is first run whole. If all
 * can take turns, they then do; otherwise they are run whole again and again.
 */
public final class ComparisonJob {
  /** What to compare, against which limit, and for how long in all. */
  public record Request(List<Comparison.Side> sides, @Nullable Double limit, Duration maxTime) {}

  /** After so long the sides are started anew, since one JVM may be luckier than the next. */
  private static final double SERIES_SECONDS = 12;

  /** Turns that must be whole counts gain little if a count takes longer than this. */
  private static final double LONGEST_WHOLE_TURN_SECONDS = 5;

  private final Request request;
  private final ResultStore<Comparison> store;
  private final Monitor monitor;
  private final Runner runner;
  private final Random random;
  private Header header = Header.now(Comparison.KIND, UUID.randomUUID().toString());
  private Rounds rounds;
  private Timer timer;
  private boolean warnedOfTime;

  public ComparisonJob(
      Request request,
      ResultStore<Comparison> store,
      Monitor monitor,
      Runner runner,
      Clock clock,
      Random random) {
    this.request = request;
    this.store = store;
    this.monitor = monitor;
    this.runner = runner;
    this.random = random;
    rounds = new Rounds(request.sides);
    timer = clock.start();
  }

  String runId() {
    return header.runId();
  }

  /** Takes what the output holds, and continues that if it can. */
  public Comparison run(Optional<Comparison> stored) throws IOException, InterruptedException {
    // A single round is not worth keeping, and would tie the rest to its method.
    Optional<Comparison> earlier =
        stored.filter(one -> one.rounds() > 1 || one.verdict() == Verdict.MISMATCH);
    if (earlier.isPresent()) {
      requireSameCommands(earlier.get());
      if (stands(earlier.get())) {
        monitor.tell(store + " holds this comparison, finished; nothing was run");
        return earlier.get();
      }
      continueFrom(earlier.get());
    }
    try {
      measure();
      monitor.throwIfStopRequested();
      return result(rounds.count() == 0 ? "the time ran out in the first round" : null);
    } catch (UnfinishedException | StoreFailure e) {
      return result(e.getMessage());
    }
  }

  private void requireSameCommands(Comparison earlier) {
    List<Comparison.Side> sides =
        earlier.sides().stream()
            .map(side -> Comparison.Side.of(side.name(), side.command()))
            .toList();
    if (!sides.equals(request.sides)) {
      throw store.refuse("holds a comparison of other commands");
    }
  }

  private boolean stands(Comparison earlier) {
    return earlier.verdict() == Verdict.MISMATCH
        || (earlier.verdict() == Verdict.VERIFIED
            && earlier.settled()
            && Objects.equals(earlier.limit(), request.limit));
  }

  private void continueFrom(Comparison earlier) {
    monitor.tell("continuing the comparison in " + store + " after round " + earlier.rounds());
    header = earlier.header().continuedBy(header).withRunId(earlier.runId());
    rounds = new Rounds(earlier.sides());
    timer = new Timer(timer.clock(), timer.clock().seconds() - earlier.seconds());
  }

  private void measure() throws UnfinishedException, IOException, InterruptedException {
    while (!mustStop() && !result(null).settled()) {
      List<Integer> order = rounds.order(random);
      List<Rehearsal> whole = runWhole(order);
      if (whole.isEmpty()) {
        return;
      }
      List<PrintedCount> counts = whole.stream().map(Rehearsal::count).toList();
      rounds.admit(counts);
      // The two methods time different things, so the first round's is kept.
      boolean byWholeRuns = rounds.count() > 0 && rounds.starts() == 0;
      if (!byWholeRuns) {
        takeTurnsIfPossible(whole);
        if (rounds.count() > 0) {
          rounds.keepAsCold(counts);
          return;
        }
      }
      warnIfItNeeds(TurnSeries.FEWEST_ROUNDS * secondsOf(whole));
      rounds.add(counts, order, 0);
      keep();
    }
  }

  private boolean mustStop() {
    return monitor.stopRequested() || timer.isPast(request.maxTime);
  }

  /** Returns each side's run, or none if the time ran out. */
  private List<Rehearsal> runWhole(List<Integer> order)
      throws UnfinishedException, IOException, InterruptedException {
    Map<Integer, Rehearsal> runs = new TreeMap<>();
    for (int side : order) {
      monitor.tell("running " + rounds.side(side).name() + " whole");
      Timer running = timer.clock().start();
      Runner.Ended ended = runner.run(rounds.side(side).command(), this::mustStop).orElse(null);
      monitor.throwIfStopRequested();
      if (ended == null) {
        return List.of();
      }
      PrintedCount count = rounds.read(side, ended.output(), describeExit(ended));
      // A command that runs several counts, or rewrites their times, must be taken at its word.
      List<Turns.Offer> offers = ended.offers();
      boolean isOwn =
          offers.size() == 1 && offers.get(0).computeSeconds() == count.computeSeconds();
      Optional<Turns.Offer> offer = isOwn ? Optional.of(offers.get(0)) : Optional.empty();
      runs.put(side, new Rehearsal(count, running.seconds(), offer));
    }
    return List.copyOf(runs.values());
  }

  private static String describeExit(Runner.Ended ended) {
    String lastWords =
        ended.lastWords().isEmpty() ? "" : ": " + StringUtils.abbreviate(ended.lastWords(), 600);
    return ended.code() == 0 ? "" : "it exited with " + ended.code() + lastWords;
  }

  /** Has the sides take turns until the question is settled, or the time is up. */
  private void takeTurnsIfPossible(List<Rehearsal> whole)
      throws UnfinishedException, IOException, InterruptedException {
    try {
      requireOffers(whole);
      // After each start, the sides play for at least as long as it took.
      double startSeconds = whole.stream().mapToDouble(run -> run.count().startupSeconds()).sum();
      warnIfItNeeds(timer.seconds() + Comparison.FEWEST_STARTS * 2 * startSeconds);
      while (!mustStop() && !result(null).settled()) {
        monitor.tell("starting the sides for turns, start " + (rounds.starts() + 1));
        try (TurnSeries series = new TurnSeries(whole, rounds, timer.clock(), this::mustStop)) {
          series.play(runner, random, Math.min(SERIES_SECONDS, request.maxTime.toSeconds() / 10.0));
        }
        keep();
      }
    } catch (TurnSeries.NoTurn e) {
      if (rounds.count() > 0 && !mustStop()) {
        throw new UnfinishedException(String.valueOf(e.getMessage()));
      }
      if (!mustStop()) {
        monitor.tell("timing whole runs, which settles far more slowly: " + e.getMessage());
      }
    }
  }

  private void requireOffers(List<Rehearsal> whole) throws TurnSeries.NoTurn {
    for (int side = 0; side < whole.size(); side++) {
      if (whole.get(side).offer().isEmpty()) {
        throw new TurnSeries.NoTurn(
            rounds.side(side).name()
                + " cannot take turns; that needs one count of version 1.1 or later, with its driver on this machine and its output unchanged");
      }
    }
    boolean tooLong =
        whole.stream().anyMatch(run -> run.count().computeSeconds() > LONGEST_WHOLE_TURN_SECONDS);
    if (tooLong && !TurnSeries.areDivisible(whole)) {
      throw new TurnSeries.NoTurn(
          "the counts are long, and differ in range or strategy or fix their partitions");
    }
  }

  private void keep() throws IOException {
    Comparison soFar = result(Result.NOT_FINISHED);
    // Only the second round shows whether a side repeats itself, and a refusal must leave no file.
    if (soFar.rounds() > 1 && store.isDue(timer.clock(), 0)) {
      store.saveSoFar(soFar);
      // A save beside the next round would disturb its times.
      store.await();
    }
    if (soFar.rounds() > 0) {
      monitor.tell(progress(soFar));
    }
    soFar.secondsNeeded().ifPresent(this::warnIfItNeeds);
  }

  private static double secondsOf(List<Rehearsal> whole) {
    return whole.stream().mapToDouble(Rehearsal::seconds).sum();
  }

  private void warnIfItNeeds(double seconds) {
    if (!warnedOfTime && seconds > (double) request.maxTime.toSeconds()) {
      warnedOfTime = true;
      monitor.tell(
          "on this machine it may take %s in all to settle, which is more than the time allowed"
              .formatted(Figures.roughly(seconds)));
    }
  }

  private static String progress(Comparison soFar) {
    String start = "round %d, %s: ".formatted(soFar.rounds(), Figures.duration(soFar.seconds()));
    StringJoiner line = new StringJoiner("; ", start, "");
    for (Comparison.Side side : soFar.sides().subList(1, soFar.sides().size())) {
      String time = requireNonNull(side.time()).describe(Figures::threeDigits, " times as long");
      line.add(side.name() + " takes " + time);
    }
    return line.toString();
  }

  private Comparison result(@Nullable String error) {
    return Comparison.of(
        header, rounds.sides(), request.limit, timer.seconds(), error, rounds.hasMismatch());
  }
}
