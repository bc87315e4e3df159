package dev.nimsum.check.cluster;

import dev.nimsum.spark.Executor;
import dev.nimsum.spark.FakeSpark;
import dev.nimsum.spark.UnfinishedException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;

/** The fake Spark, with shuffles and a cluster manager. */
public class FakeCluster extends FakeSpark implements ClusterServices {
  private final Set<String> displaced = new HashSet<>();

  public final Map<String, String> complaints = new HashMap<>();
  private List<String> yarnNodes;

  /** Has a host's shuffle output written on another, as Spark may when it is busy. */
  public void displaceShufflesOf(String host) {
    displaced.add(host);
  }

  @Override
  public Shuffle shuffle(
      Executor sender, int receivers, Shuffle.Source source, String description) {
    double done = seconds() + 0.3;
    return new Shuffle() {
      @Override
      public boolean isDone() {
        return seconds() >= done;
      }

      @Override
      public Optional<String> failure() {
        return Optional.empty();
      }

      @Override
      public boolean isInPlace() {
        return executors().find(sender.id()).isPresent() && !displaced.contains(sender.host());
      }

      @Override
      public Part partOf(int receiver) {
        return new FakePart(sender.host(), source, receiver);
      }

      @Override
      public void close() {}
    };
  }

  /** Makes its records when they are read. */
  public record FakePart(String sender, Shuffle.Source source, int receiver)
      implements Shuffle.Part {
    @Override
    public ToLongFunction<Consumer<byte[]>> reader() {
      return records -> {
        source.recordsFor(receiver).forEachRemaining(records);
        return 0;
      };
    }
  }

  @Override
  public void requestExecutors(int total, List<String> hosts) {
    throw new AssertionError("a borrowed cluster was asked to grow");
  }

  @Override
  public void release(List<Executor> unwanted) {}

  @Override
  public Optional<List<Worker>> workers() {
    if (settings().master().isYarn()) {
      return Optional.empty();
    }
    return Optional.of(
        executors().executors().stream().map(one -> new Worker(one.host(), true, 0, 0)).toList());
  }

  @Override
  public YarnNodes nodes() throws UnfinishedException {
    if (yarnNodes == null) {
      throw new UnfinishedException("YARN does not answer");
    }
    return new YarnNodes(yarnNodes, complaints, List.of());
  }

  /**
   * Makes it a YARN cluster whose resource manager lists these nodes, or with null does not answer.
   */
  public FakeCluster onYarn(List<String> listed) {
    yarnNodes = listed;
    with("spark.master", "yarn");
    return this;
  }
}
