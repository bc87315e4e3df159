package dev.nimsum.check.tests;

import dev.nimsum.check.verdict.Standard;
import dev.nimsum.spark.UnfinishedException;
import java.io.Serializable;
import java.util.List;
import java.util.Set;

/** One test of a check. It puts executors to work and reports what it sees; it judges nothing. */
public interface HostTest extends Serializable {

  /** Returns every test, in the order in which they run. Those of the burn-in come first. */
  static List<HostTest> all() {
    return List.of(
        new IntegerTest(), new FloatTest(), new MemoryTest(), new DiskTest(), new NetworkTest());
  }

  Standard standard();

  /** Returns the names of the faults that it can play. */
  default List<String> drills() {
    return List.of(name());
  }

  /** Runs on each executor before any clock starts. */
  default void warmUp(Plan plan, Runnable checkpoint) throws Exception {}

  void run(Session session) throws UnfinishedException, InterruptedException;

  /** Measures again the hosts that seemed slow, once every test has run. */
  void repeat(Session session, Set<String> hosts) throws UnfinishedException, InterruptedException;

  default String name() {
    return standard().test();
  }
}
