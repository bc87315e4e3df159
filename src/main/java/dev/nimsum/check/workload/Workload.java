package dev.nimsum.check.workload;

import dev.nimsum.check.verdict.Facts;
import dev.nimsum.check.verdict.Observation;
import dev.nimsum.check.verdict.TestSpec;
import dev.nimsum.kernel.KernelChoice;
import dev.nimsum.spark.UnfinishedException;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/** One test of a check. It puts executors to work and reports what it sees; it judges nothing. */
public interface Workload extends Serializable {

  /** Returns every test, in the order in which they run. Those of the burn-in come first. */
  static List<Workload> all() {
    return all(KernelChoice.AUTO);
  }

  static List<Workload> all(KernelChoice kernel) {
    return List.of(
        new IntegerWorkload(kernel == KernelChoice.LOOP),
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

  /** Measures again what seemed slow, as far as there is time. */
  void repeat(Session session, List<Observation.Measurement> suspects)
      throws UnfinishedException, InterruptedException;

  /** Names the hardware that a host's controls must share with it. */
  Stream<String> hardwareOf(Facts facts);

  default boolean isBurnIn() {
    return false;
  }

  default String name() {
    return spec().test();
  }
}
