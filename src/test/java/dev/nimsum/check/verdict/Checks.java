package dev.nimsum.check.verdict;

import dev.nimsum.check.verdict.Observation.Attendee;
import dev.nimsum.check.workload.Workload;
import dev.nimsum.count.Mismatch;
import dev.nimsum.scale.Sweeps;
import dev.nimsum.spark.Cost;
import dev.nimsum.spark.Environment;
import dev.nimsum.spark.Executor;
import dev.nimsum.spark.Incident;
import dev.nimsum.spark.Machine;
import dev.nimsum.store.Header;
import dev.nimsum.store.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes up the observations of a check, and judges them. */
public final class Checks {
  public static final List<TestSpec> TESTS = Workload.all().stream().map(Workload::spec).toList();
  static final double RATE = 30e9;

  /** A host, healthy until it is told otherwise. */
  public static final class Host {
    final String name;
    public String cpu = "cpu";
    public int cores = 1;
    public int processors = 1;
    public double speed = 1;
    public double running = 1;
    public double disk = 1;
    public double link = 1;
    public double comes;
    public double leaves = Double.MAX_VALUE;
    public double silentFrom;
    public double silentUntil;
    public boolean boxed;

    Host(String name) {
      this.name = name;
    }
  }

  public final List<Host> hosts = new ArrayList<>();
  public final List<Observation> more = new ArrayList<>();
  public final List<Attendee> absent = new ArrayList<>();
  public List<TestSpec> tests = TESTS;
  public List<HostReport> baseline = List.of();
  public Map<String, Double> floors = Map.of();
  public DrainPolicy policy = new DrainPolicy(DrainPolicy.Limit.NONE, DrainPolicy.Naming.SPARK);
  public int seconds = 60;
  public boolean repeats = true;
  public String drill;
  public String error;

  public Checks(int count) {
    IntStream.range(0, count).forEach(i -> hosts.add(new Host("h" + i)));
  }

  /** Puts a host with a hostile name first, which runs at half the rate. */
  public static Checks withOneSlowOf(int count) {
    Checks checks = new Checks(count - 1);
    Random random = new Random(count);
    checks.hosts.forEach(host -> host.speed = 1 + 0.03 * random.nextGaussian());
    checks.hosts.add(0, new Host(Sweeps.HOST));
    return checks.with(0, host -> host.speed = 0.5);
  }

  public Checks with(int host, Consumer<Host> change) {
    change.accept(hosts.get(host));
    return this;
  }

  public Checks with(Consumer<Checks> change) {
    change.accept(this);
    return this;
  }

  public Checks cut(String from, String to) {
    more.add(
        new Observation.Transfer(
            "network",
            from,
            to,
            61,
            0,
            0,
            0,
            false,
            "a shuffle fetch failed: No route to host",
            null));
    return this;
  }

  public Checks lose(String host) {
    more.add(
        new Observation.Event(
            new Incident(
                new Executor("x", host, 1), Incident.Type.LOST, "gone\nfor good ]]> & \0 \uD800"),
            9));
    return this;
  }

  public Checks wrong(String host) {
    more.add(
        new Observation.Wrong("float", Mismatch.of("a power", 1, 2).on(host, "0", List.of(3))));
    return this;
  }

  /** Measures a host again for six seconds, in every test of the burn-in. */
  public Checks repeat(String host, double speed) {
    Cost cost = new Cost(6, 6, 0, 0, 0, List.of(0));
    tests.stream()
        .filter(TestSpec::isBurnIn)
        .map(
            test ->
                new Observation.Sample(
                    test.test(), host, host, seconds + 30, 6 * RATE * speed, cost, 6, null, true))
        .forEach(more::add);
    return this;
  }

  public CheckResult judge() {
    Evidence evidence = new Evidence();
    evidence.accept(
        new Observation.Attendance(
            Stream.concat(
                    hosts.stream()
                        .map(
                            host ->
                                new Attendee(
                                    host.name, host.name.toUpperCase(Locale.ROOT), null, null)),
                    absent.stream())
                .toList()));
    hosts.stream().filter(host -> host.comes == 0).forEach(host -> arrive(evidence, host));
    int each = (int) (seconds / Math.max(1, tests.stream().filter(TestSpec::isBurnIn).count()));
    int at = 0;
    for (TestSpec test : tests) {
      evidence.accept(new Observation.Phase(test.test(), at, test.isBurnIn() ? each : 0, 1));
      for (int end = test.isBurnIn() ? at + each : at; at < end; ) {
        burn(evidence, test, ++at);
      }
      for (int i = 0; i < hosts.size(); i++) {
        probe(evidence, test, i, at);
      }
    }
    more.forEach(evidence);
    return judge(evidence);
  }

  CheckResult judge(Evidence evidence) {
    Criteria criteria = new Criteria(tests, 0.2, floors, baseline, 1, 1, policy, false);
    return new Judge(criteria, evidence)
        .judge(
            Header.now(Kind.CHECK, "id"),
            new CheckResult.Terms(seconds, 0.2, null, drill, criteria.scopes()),
            new Environment("3.5", "17", "spark://m:7077", "app", Map.of(), List.of()),
            32 << 20,
            error);
  }

  private static void arrive(Evidence evidence, Host host) {
    Facts facts =
        new Facts(
            host.cpu,
            host.processors,
            64L << 30,
            1L << 30,
            "17",
            "Linux",
            1024,
            null,
            List.of("/data"),
            0);
    evidence.accept(
        new Observation.Arrival(
            new Machine(host.name, host.name, "17", host.cpu, "vector", 256, null),
            host.cores,
            facts,
            host.comes));
  }

  private void burn(Evidence evidence, TestSpec test, double at) {
    for (Host host : hosts) {
      if (at == host.comes) {
        arrive(evidence, host);
      }
      boolean there =
          at > host.comes && at <= host.leaves && !(at > host.silentFrom && at <= host.silentUntil);
      double cpu = host.running * Math.min(1, host.processors / (double) host.cores);
      double work = RATE * host.speed * cpu;
      for (int core = 0; there && core < host.cores; core++) {
        evidence.accept(
            new Observation.Sample(
                test.test(),
                host.name,
                host.name,
                at,
                work,
                new Cost(1, cpu, 0, 0, host.boxed ? (long) work : 0, List.of(0)),
                1,
                null,
                false));
      }
    }
  }

  private void probe(Evidence evidence, TestSpec test, int place, double at) {
    Host host = hosts.get(place);
    if (test.subject() == TestSpec.Subject.PART && at <= host.leaves) {
      evidence.accept(
          new Observation.Sample(
              test.test(),
              host.name,
              host.name,
              at,
              1e9 * host.disk,
              new Cost(1, 0, 0, 0, 0, List.of()),
              1,
              new TestReport.Part("/data", 1 << 30, 1e9, 1e9),
              repeats));
    }
    for (int step = 1;
        test.subject() == TestSpec.Subject.LINKS && step <= Math.min(2, hosts.size());
        step++) {
      Host peer = hosts.get((place + step) % hosts.size());
      long bytes = (long) (1e9 * Math.min(host.link, peer.link));
      if (peer != host || hosts.size() == 1) {
        evidence.accept(
            new Observation.Transfer(
                test.test(),
                host.name,
                peer.name,
                at,
                peer == host ? 1 : 0,
                bytes,
                1,
                repeats,
                null,
                null));
        evidence.accept(
            new Observation.Transfer(
                test.test(),
                peer.name,
                host.name,
                at,
                peer == host ? 1 : 0,
                bytes,
                1,
                repeats,
                null,
                null));
      }
    }
  }
}
