package dev.nimsum.check.workload;

import dev.nimsum.base.Timer;
import dev.nimsum.check.verdict.TestReport;
import dev.nimsum.check.verdict.TestSpec;
import dev.nimsum.count.Mismatch;
import dev.nimsum.kernel.Slab;
import dev.nimsum.spark.SparkInternals;
import dev.nimsum.spark.UnfinishedException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.lang.ref.SoftReference;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/** Reads and rewrites most of the executor's spare heap, round and round. */
record MemoryWorkload() implements CoreWorkload {
  /** The rest is room for the garbage collector. */
  private static final double SHARE_OF_SPARE_HEAP = 0.6;

  /** Shared by the JVM's tasks. Being soft, they give way before anyone runs out of memory. */
  private static final Queue<SoftReference<Slab>> SLABS = new ConcurrentLinkedQueue<>();

  private static final AtomicLong HELD_BYTES = new AtomicLong();
  private static final AtomicLong WANTED_BYTES = new AtomicLong();

  @Override
  public TestSpec spec() {
    return new TestSpec("memory", "bytes", TestSpec.Subject.SHARED_BY_CORES, 0.3);
  }

  @Override
  public double workInAStep() {
    return 2.0 * Slab.BYTES;
  }

  @Override
  public void run(Session session) throws UnfinishedException, InterruptedException {
    CoreWorkload.super.run(session);
    releaseHeaps(session);
  }

  @Override
  public void repeat(Session session, Set<String> hosts)
      throws UnfinishedException, InterruptedException {
    CoreWorkload.super.repeat(session, hosts);
    releaseHeaps(session);
  }

  private static void releaseHeaps(Session session)
      throws UnfinishedException, InterruptedException {
    session
        .ready()
        .forEach(state -> session.send(state.executor, 1, context -> release(), done -> {}));
    session.awaitAnswers(Session.GRACE);
  }

  @Override
  public Load start(Plan plan, long seed, double seconds) {
    // Page faults and the collector's copying are no part of the rate.
    for (Timer timer = Timer.start(); timer.seconds() < seconds && hasRoom(); ) {
      SLABS.add(new SoftReference<>(newSlab()));
    }
    return new Load() {
      private long wrongBits;
      private boolean spoiled;

      @Override
      public void step(Runnable heartbeat) {
        Slab slab = oldestSlab();
        if (spoiled) {
          slab.flip(0, 0);
          spoiled = false;
        }
        wrongBits |= slab.verifyAndRewrite();
        SLABS.add(new SoftReference<>(slab));
      }

      @Override
      public void spoil(String drill) {
        spoiled = true;
      }

      @Override
      public long[] answer() {
        return new long[] {wrongBits};
      }

      @Override
      public TestReport.Part part() {
        return new TestReport.Part(
            "heap of executor " + SparkInternals.thisExecutor(), HELD_BYTES.get(), null, null);
      }
    };
  }

  @Override
  public Optional<Mismatch> compare(long seed, long steps, long[] answer) {
    return answer[0] == 0
        ? Optional.empty()
        : Optional.of(
            Mismatch.of(
                "bits that changed in memory (mask 0x%016x)".formatted(answer[0]),
                0,
                Long.bitCount(answer[0])));
  }

  private static Slab oldestSlab() {
    for (SoftReference<Slab> soft = SLABS.poll(); soft != null; soft = SLABS.poll()) {
      Slab slab = soft.get();
      if (slab != null) {
        return slab;
      }
      // Someone needed the memory, so the test does with less.
      WANTED_BYTES.set(HELD_BYTES.addAndGet(-Slab.BYTES));
    }
    return newSlab();
  }

  private static Slab newSlab() {
    HELD_BYTES.addAndGet(Slab.BYTES);
    Slab slab = new Slab();
    // What is read back first is then a pattern, and not the zeros of a fresh page.
    slab.verifyAndRewrite();
    return slab;
  }

  /** Heaps may add up to more than the machine has, so its own memory is watched too. */
  private static boolean hasRoom() {
    long used =
        ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP && !pool.getName().contains("Eden"))
            .mapToLong(pool -> pool.getUsage().getUsed())
            .sum();
    WANTED_BYTES.compareAndSet(
        0, (long) (SHARE_OF_SPARE_HEAP * (Runtime.getRuntime().maxMemory() - used)));
    return HELD_BYTES.get() + Slab.BYTES <= WANTED_BYTES.get()
        && ThisHost.memoryBytes("MemAvailable").orElse(Long.MAX_VALUE)
            > ThisHost.memoryBytes("MemTotal").orElse(0L) / 8;
  }

  private static Long release() {
    SLABS.clear();
    WANTED_BYTES.set(0);
    return HELD_BYTES.getAndSet(0);
  }
}
