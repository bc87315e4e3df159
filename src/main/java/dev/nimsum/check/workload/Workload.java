package dev.nimsum.check.workload;

import dev.nimsum.check.verdict.TestSpec;
import dev.nimsum.spark.UnfinishedException;
import java.io.Serializable;
import java.util.List;
import java.util.Set;

/** One test of a check. It puts executors to work and reports what it sees; it judges nothing. */
public interface Workload extends Serializable {

  /** Returns every test, in the order in which they run. Those of the burn-in come first. */
  static List<Workload> all() {
    return List.of(
        new IntegerWorkload(),
        new FloatWorkload(),
        new MemoryWorkload(),
        new DiskWorkload(),
        new NetworkWorkload());
  }

  TestSpec spec();

  /** Returns the names of the faults that it can play. */
  default List<String> drills() {
    return List.of(name());
  }

  /** Runs on each executor before any clock starts. */
  default void warmUp(Plan plan, Runnable heartbeat) throws Exception {}

  void run(Session session) throws UnfinishedException, InterruptedException;

  /** Measures again the hosts that seemed slow, once every test has run. */
  void repeat(Session session, Set<String> hosts) throws UnfinishedException, InterruptedException;

  default String name() {
    return spec().test();
  }
}
