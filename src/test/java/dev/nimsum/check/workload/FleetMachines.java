package dev.nimsum.check.workload;

import dev.nimsum.check.cluster.Block;
import dev.nimsum.check.cluster.FakeCluster;
import dev.nimsum.check.verdict.Counter;
import dev.nimsum.check.verdict.Hardware;
import dev.nimsum.check.verdict.TestReport;
import dev.nimsum.exact.FibonacciCount;
import dev.nimsum.kernel.KernelChoice;
import dev.nimsum.kernel.Strategy;
import dev.nimsum.range.Range;
import dev.nimsum.spark.Cost;
import dev.nimsum.spark.FakeSpark;
import dev.nimsum.spark.Machine;
import dev.nimsum.spark.Task;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.BiPredicate;
import java.util.function.IntConsumer;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Answers a check's tasks as the machines of a {@link Fleet} would. */
final class FleetMachines implements FakeSpark.Machines {
  private static final double GBIT = 125e6;
  private static final double MOMENT = 0.02;
  private static final FibonacciCount EXACT = new FibonacciCount();

  final FakeCluster spark = new FakeCluster();
  private final Fleet fleet;
  private final Map<String, FleetHost> hosts = new LinkedHashMap<>();
  private final Map<String, Integer> flowsByUplink = new HashMap<>();
  private double began = Double.NaN;

  FleetMachines(Fleet fleet) {
    spark.with(this).with("spark.shuffle.io.maxRetries", "0");
    this.fleet = fleet;
    Random random = new Random(new SplittableRandom(fleet.seed).nextLong());
    for (Fleet.Group group : fleet.groups) {
      for (int i = 1; i <= group.hosts; i++) {
        FleetHost host =
            new FleetHost(group.name + "-" + i, group, hosts.size() / fleet.perRack, fleet, random);
        hosts.put(host.name, host);
        host.faults(Fleet.Kind.DISPLACED).forEach(fault -> spark.displaceShufflesOf(host.name));
        if (host.faults(Fleet.Kind.LATE).findAny().isEmpty()) {
          host.executor = spark.add(host.name, host.slots());
        }
      }
    }
  }

  private double now() {
    return spark.seconds() - began;
  }

  private void beginFirstTest() {
    began = spark.seconds();
    for (FleetHost host : hosts.values()) {
      host.faults(Fleet.Kind.DIES)
          .forEach(
              fault ->
                  spark.after(
                      fault.from,
                      () -> spark.remove(host.executor, "Command exited with code 137")));
      host.faults(Fleet.Kind.EVICTED)
          .forEach(
              fault ->
                  spark.after(
                      fault.from, () -> spark.remove(host.executor, "its pod was evicted")));
      host.faults(Fleet.Kind.LATE)
          .forEach(
              fault ->
                  spark.after(
                      fault.from, () -> host.executor = spark.add(host.name, host.slots())));
      host.faults(Fleet.Kind.COUNTS).forEach(fault -> host.counters.putAll(fault.counters));
    }
  }

  @Override
  public void start(Task<?> task, FakeSpark.Attempt attempt) {
    FleetHost host = hosts.get(attempt.executor().host());
    if (task instanceof Introduction.Ask ask) {
      String kernel = ask.kernel() == KernelChoice.SCALAR ? "scalar" : "vector";
      long millis = System.currentTimeMillis();
      attempt.answerAfter(
          MOMENT,
          new Introduction(
              new Machine(
                  attempt.executor().id(),
                  host.name,
                  "17",
                  host.group.cpu,
                  kernel,
                  256,
                  null,
                  null,
                  null,
                  2),
              new ThisHost.Identity(host.name, host.name, List.of()),
              host.facts(),
              Map.copyOf(host.counters),
              millis,
              millis));
    } else if (task instanceof WarmUp) {
      attempt.answerAfter(2, true);
    } else if (task instanceof ReadCounters) {
      answer(host, attempt, MOMENT, Map.copyOf(host.counters));
    } else {
      if (Double.isNaN(began)) {
        beginFirstTest();
      }
      work(host, task, attempt);
    }
  }

  private void work(FleetHost host, Task<?> task, FakeSpark.Attempt attempt) {
    if (task instanceof BurnInTask burnIn) {
      burn(host, burnIn, attempt);
    } else if (task instanceof MemoryWorkload.Release) {
      answer(host, attempt, MOMENT, 0L);
    } else if (task instanceof DiskWorkload.Probe probe) {
      answer(
          host,
          attempt,
          2,
          probe.directories().stream().map(directory -> probe(host, directory, probe)).toList());
    } else if (task instanceof ShuffleRounds.Fetch fetch) {
      List<ShuffleRounds.Receipt> receipts =
          fetch.parts().stream()
              .map(part -> receive(host, (FakeCluster.FakePart) part, fetch.parts().size()))
              .toList();
      answer(
          host,
          attempt,
          MOMENT + receipts.stream().mapToDouble(ShuffleRounds.Receipt::seconds).max().orElse(0),
          receipts);
    } else if (task instanceof LinkTimer.Offer) {
      answer(host, attempt, MOMENT, new Block("block", host.name, 0, attempt.executor().id(), 0));
    } else if (task instanceof LinkTimer.Fetch fetch) {
      transfer(hosts.get(fetch.block().host()), host, attempt);
    } else if (task instanceof LinkTimer.Withdraw) {
      answer(host, attempt, MOMENT, true);
    } else {
      throw new AssertionError("a fleet cannot run " + task);
    }
  }

  /** A host that is silent holds its answers back until that is over. */
  private void answer(FleetHost host, FakeSpark.Attempt attempt, double seconds, Object answer) {
    double due = now() + seconds;
    attempt.answerAfter(
        host.faults(Fleet.Kind.SILENT)
            .filter(fault -> fault.from <= due && due < fault.to)
            .mapToDouble(fault -> fault.to - now())
            .max()
            .orElse(seconds),
        answer);
  }

  private void burn(FleetHost host, BurnInTask task, FakeSpark.Attempt attempt) {
    double from = now();
    boolean rerun = task.mostSteps() < Long.MAX_VALUE;
    double seconds = rerun ? task.seconds() / 5 : task.seconds();
    int processor = host.occupy(from);
    String test = task.test().name();
    // The load is read half-way, when the tasks that started with this one are all there.
    spark.after(
        seconds / 2,
        () -> {
          double running =
              host.faults(Fleet.Kind.PAUSED)
                  .filter(fault -> fault.from <= from && from < fault.to)
                  .mapToDouble(fault -> fault.factor)
                  .min()
                  .orElse(Plan.SLOW.equals(task.drill()) ? 1 / 3.0 : 1);
          double work =
              host.rateOf(test, processor)
                  * host.health(test, processor, from, from + seconds)
                  * host.within(0.04)
                  * running
                  * seconds;
          long steps =
              rerun ? task.mostSteps() : Math.max(1, Math.round(work / task.test().workInAStep()));
          double cpuSeconds = seconds * running * host.cpuShare();
          boolean wrong =
              (task.drill() != null && !task.drill().equals(Plan.SLOW))
                  || host.faults(Fleet.Kind.WRONG).anyMatch(fault -> fault.covers(test));
          BurnInTask.Done done =
              new BurnInTask.Done(
                  steps,
                  rightAnswer(task, steps).map(figure -> wrong ? figure + 1 : figure).toList(),
                  new Cost(
                      seconds,
                      cpuSeconds,
                      0,
                      0,
                      host.faults(Fleet.Kind.BOXED).count() * (long) work,
                      List.of(processor)),
                  seconds,
                  List.of(new BurnInTask.Stint(processor, (double) steps, cpuSeconds)),
                  test.equals("memory")
                      ? new TestReport.Part(
                          "heap of executor " + attempt.executor().id(),
                          host.heapBytes() * 4 / 5,
                          null,
                          null)
                      : null);
          spark.after(seconds / 2, () -> host.vacate(processor, now()));
          answer(host, attempt, seconds / 2 + 1e-6, done);
        });
  }

  static Stream<Long> rightAnswer(BurnInTask task, long steps) {
    return task.test() instanceof IntegerWorkload integer
        ? Stream.of(Strategy.values())
            .map(
                strategy -> integer.compare(strategy, task.seed(), steps, 0).expected().longValue())
        : Stream.of(
            task.test()
                .compare(task.seed(), steps, new long[1])
                .map(wrong -> wrong.expected().longValue())
                .orElse(0L));
  }

  private DiskWorkload.Reply probe(
      FleetHost host, Hardware.Directory directory, DiskWorkload.Probe probe) {
    boolean timed = probe.times(directory);
    long sharing =
        probe.directories().stream()
            .filter(
                other -> other.device().equals(directory.device()) && probe.times(other) == timed)
            .count();
    double rate =
        1e6
            * host.group.diskMBps
            * host.health("disk", 0, now(), now() + 1.5)
            * host.within(0.15)
            / sharing;
    long bytes = (long) Math.min(timed ? 1 << 30 : 16 << 20, DiskProbe.WRITE_SECONDS * rate);
    return new DiskWorkload.Reply(
        directory,
        timed,
        new DiskProbe.Result(bytes, bytes / rate, bytes / rate, probe.spoiled() ? 1 : 0, true),
        null);
  }

  private double cardRate(FleetHost host) {
    return GBIT
        * host.negotiatedGbit()
        * host.health("network", 0, now(), now() + LinkTimer.SECONDS);
  }

  private boolean isCut(FleetHost from, FleetHost to) {
    BiPredicate<FleetHost, FleetHost> cuts =
        (one, other) ->
            one.faults(Fleet.Kind.CUT)
                .anyMatch(fault -> fault.peers.isEmpty() || fault.peers.contains(other.name));
    return spark.executors().find(from.executor.id()).isEmpty()
        || cuts.test(from, to)
        || cuts.test(to, from);
  }

  private ShuffleRounds.Receipt receive(FleetHost host, FakeCluster.FakePart part, int atOnce) {
    FleetHost sender = hosts.get(part.sender());
    if (isCut(sender, host)) {
      return new ShuffleRounds.Receipt(0, 0, 0, 5, "No route to host");
    }
    Records records = (Records) part.source();
    Range range = records.ranges().get(part.receiver());
    long count = EXACT.count(range).longValue();
    double rate = Math.min(cardRate(sender), cardRate(host)) / atOnce * host.within(0.15);
    return new ShuffleRounds.Receipt(
        count,
        MatchSum.of(range).longValue() + (records.spoiled() ? 1 : 0),
        sender == host ? 0 : count * Long.BYTES,
        count * Long.BYTES / rate,
        null);
  }

  private void transfer(FleetHost from, FleetHost to, FakeSpark.Attempt attempt) {
    List<String> uplinks =
        from.rack == to.rack ? List.of() : List.of("out of " + from.rack, "into " + to.rack);
    IntConsumer use =
        change -> {
          from.sending += change;
          to.receiving += change;
          uplinks.forEach(uplink -> flowsByUplink.merge(uplink, change, Integer::sum));
        };
    use.accept(1);
    spark.after(LinkTimer.SECONDS, () -> use.accept(-1));
    spark.after(
        LinkTimer.SECONDS / 2,
        () -> {
          double rate =
              DoubleStream.concat(
                      DoubleStream.of(
                          cardRate(from) / from.sending,
                          cardRate(to) / to.receiving,
                          GBIT
                              * Block.CONNECTIONS
                              * Math.min(from.group.flowGbit, to.group.flowGbit)),
                      uplinks.stream()
                          .mapToDouble(
                              uplink -> GBIT * fleet.uplinkGbit / flowsByUplink.get(uplink)))
                  .min()
                  .orElseThrow();
          long bytes = (long) (rate * to.within(0.15) * LinkTimer.SECONDS);
          from.counters.merge(Counter.SEGMENTS, Math.rint(bytes / 1448.0), Double::sum);
          from.counters.merge(
              Counter.RETRANSMITS,
              Math.rint(
                  bytes
                      / 1448.0
                      * to.faults(Fleet.Kind.LOSSY).mapToDouble(fault -> fault.factor).sum()),
              Double::sum);
          answer(
              to,
              attempt,
              LinkTimer.SECONDS / 2 + MOMENT,
              isCut(from, to)
                  ? new LinkTimer.Receipt(new Block.Fetched(0, 0, 0), "Connection reset")
                  : new LinkTimer.Receipt(new Block.Fetched(bytes, LinkTimer.SECONDS, 0), null));
        });
  }
}
