package dev.nimsum.compare;

import dev.nimsum.count.CountJob;
import dev.nimsum.count.CountRequest;
import dev.nimsum.count.CountResult;
import dev.nimsum.spark.Cluster;
import dev.nimsum.spark.Demand;
import dev.nimsum.spark.Job;
import dev.nimsum.spark.Monitor;
import dev.nimsum.spark.UnfinishedException;
import dev.nimsum.store.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.channels.SocketChannel;
import java.util.Optional;

/** A side of a comparison, which counts parts of its range for as long as it is asked to. */
public final class TurnTaker implements Job<CountResult> {
  private final Turns turns;
  private final CountRequest whole;
  private final CountJob wholeJob;
  private final Monitor quiet = new Monitor() {};

  public TurnTaker(Turns turns, CountRequest whole, CountJob wholeJob) {
    this.turns = turns;
    this.whole = whole;
    this.wholeJob = wholeJob;
  }

  @Override
  public Optional<CountResult> prepare(Optional<CountResult> stored, boolean onDriver)
      throws IOException {
    return wholeJob.prepare(stored, onDriver);
  }

  @Override
  public Demand demand() {
    return wholeJob.demand();
  }

  @Override
  public CountResult run(Cluster cluster) throws InterruptedException {
    try (SocketChannel comparison = SocketChannel.open(turns.socket())) {
      cluster.requireCores(whole.minCores());
      cluster.awaitLaunches();
      BufferedReader requests = Turns.reader(comparison);
      for (String work = requests.readLine(); work != null; work = requests.readLine()) {
        CountRequest turn = whole.firstPart(new BigInteger(work), cluster.usableSlots());
        Turns.send(
            comparison, Json.line(new CountJob(turn, cluster.settings(), quiet).run(cluster)));
      }
      return unfinished("it only took turns in a comparison");
    } catch (IOException | UnfinishedException e) {
      return unfinished(String.valueOf(e.getMessage()));
    }
  }

  @Override
  public CountResult unfinished(String why) {
    return wholeJob.unfinished(why);
  }
}
