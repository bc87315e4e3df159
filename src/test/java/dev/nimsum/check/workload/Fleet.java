package dev.nimsum.check.workload;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.nimsum.check.cluster.FakeCluster;
import dev.nimsum.check.verdict.CheckResult;
import dev.nimsum.check.verdict.Counter;
import dev.nimsum.cli.MainCommand;
import dev.nimsum.scale.Sweeps;
import dev.nimsum.spark.FakeSpark;
import dev.nimsum.testing.Outcome;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;

/**
 * A made-up cluster, on which the real check runs in virtual time. docs/architecture.md describes
 * the fields of its JSON.
 */
public final class Fleet {
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES, JsonReadFeature.ALLOW_SINGLE_QUOTES)
          .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
          .build();

  public List<Group> groups = new ArrayList<>();
  public List<Fault> faults = new ArrayList<>();
  public long seed = 1;
  public int perRack = Integer.MAX_VALUE;
  public double uplinkGbit = Double.POSITIVE_INFINITY;

  /** Hosts of one kind. */
  public static final class Group {
    public String name = "a";
    public int hosts = 1;
    public String cpu = "Xeon";
    public String cpuId = "6.106.6";
    public double speed = 1;
    public int sockets = 2;
    public int cores = 32;
    public int threads = 2;
    public Integer slots;
    public double ramGB = 256;
    public double memoryGBps = 160;
    public String disk = "ssd";
    public double diskMBps = 2000;
    public int disks = 1;
    public Integer directories;
    public String nic = "nic25";
    public double nicGbit = 25;
    public double flowGbit = Double.POSITIVE_INFINITY;
    public boolean virtual;
    public String instanceType = "";
  }

  /** What can be wrong with a host. */
  public enum Kind {
    SLOW,
    HOT,
    OFFLINE,
    LINK,
    DIES,
    PAUSED,
    SILENT,
    LATE,
    EVICTED,
    BOXED,
    WRONG,
    CUT,
    LOSSY,
    COUNTS,
    DISPLACED
  }

  /** Something that is wrong with some hosts, or with whole groups. */
  public static final class Fault {
    public Kind kind;
    public List<String> hosts = List.of();
    public List<String> tests = List.of();
    public double factor = 1;
    public List<Integer> processors = List.of(0, Integer.MAX_VALUE);
    public double from;
    public double to = Double.POSITIVE_INFINITY;
    public double after;
    public double nicGbit;
    public List<String> peers = List.of();
    public Map<Counter, Double> counters = Map.of();

    boolean covers(int processor) {
      return processors.get(0) <= processor && processor <= processors.get(1);
    }

    boolean covers(String test) {
      return tests.isEmpty() || tests.contains(test);
    }
  }

  public static Fleet of(String json) {
    try {
      return JSON.readValue(json, Fleet.class);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("not a fleet: " + e.getOriginalMessage(), e);
    }
  }

  /** Has so many two-core hosts in group a, and faults as they stand in a fleet's list. */
  public static Fleet small(int hosts, String faults) {
    return of(
        "{groups: [{hosts: %d, sockets: 1, cores: 2, threads: 1}], faults: [%s]}"
            .formatted(hosts, faults));
  }

  public FakeCluster start() {
    return new FleetMachines(this).spark;
  }

  /** Runs {@code check --json} with more flags. */
  public Outcome run(String... flags) {
    return run(start(), flags);
  }

  public static Outcome run(FakeSpark spark, String... flags) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int code =
        MainCommand.runOn(
            spark,
            ArrayUtils.addAll(new String[] {"check", "--json"}, flags),
            new PrintWriter(out),
            new PrintWriter(err));
    return new Outcome(code, out.toString(), err.toString());
  }

  public CheckResult check(String... flags) {
    return resultOf(run(flags));
  }

  public static CheckResult resultOf(Outcome outcome) {
    try {
      return CheckResult.read(outcome.json());
    } catch (IOException e) {
      throw new AssertionError(outcome.err(), e);
    }
  }

  /** Takes a fleet's file, and flags of check. */
  public static void main(String[] args) throws IOException {
    Outcome outcome =
        of(Files.readString(Path.of(args[0])))
            .run(
                Stream.of(args)
                    .skip(1)
                    .filter(flag -> !flag.equals("--json"))
                    .toArray(String[]::new));
    System.err.print(outcome.err());
    System.out.print(outcome.out());
    System.exit(outcome.code());
  }

  /** Has a first host with a hostile name, whose integer rate is half of its peers'. */
  public static Fleet withOneSlowOf(int hosts) {
    Fleet fleet =
        of(
            "{groups: [{cores: 1, sockets: 1}, {hosts: %d, cores: 1, sockets: 1}], faults: [{kind: 'slow', tests: ['integer'], factor: 0.5}]}"
                .formatted(hosts - 1));
    fleet.groups.get(0).name = Sweeps.HOST;
    fleet.faults.get(0).hosts = List.of(Sweeps.HOST);
    return fleet;
  }
}
