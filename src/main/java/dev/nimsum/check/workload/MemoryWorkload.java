package dev.nimsum.check.workload;

import static java.util.stream.Collectors.toSet;

import dev.nimsum.base.Figures;
import dev.nimsum.base.Timer;
import dev.nimsum.check.verdict.Component;
import dev.nimsum.check.verdict.Counter;
import dev.nimsum.check.verdict.Observation;
import dev.nimsum.check.verdict.TestReport;
import dev.nimsum.check.verdict.TestSpec;
import dev.nimsum.count.Mismatch;
import dev.nimsum.kernel.Kernels;
import dev.nimsum.kernel.Lanes;
import dev.nimsum.spark.SparkInternals;
import dev.nimsum.spark.Task;
import dev.nimsum.spark.UnfinishedException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.lang.ref.SoftReference;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import org.apache.commons.collections4.ListUtils;

/** Reads and rewrites most of the executor's spare heap, round and round. */
record MemoryWorkload() implements CoreWorkload {
  /** Shared by the JVM's tasks. Being soft, they give way before anyone runs out of memory. */
  private static final Queue<SoftReference<MemoryChunk>> CHUNKS = new ConcurrentLinkedQueue<>();

  private static final AtomicLong HELD_BYTES = new AtomicLong();
  private static final AtomicLong WANTED_BYTES = new AtomicLong();

  /** With less than these, much of what is read would come from the processors' caches. */
  private static final long LEAST_BYTES = 128_000_000;

  private static final long LEAST_BYTES_FOR_A_PROCESSOR = 4_000_000;

  /** Lets an executor's chunks go. */
  record Release() implements Task<Long> {
    @Override
    public Long run(Context context) {
      CHUNKS.clear();
      WANTED_BYTES.set(0);
      return HELD_BYTES.getAndSet(0);
    }
  }

  @Override
  public TestSpec spec() {
    List<Counter> errors = List.of(Counter.MEMORY_UNCORRECTED, Counter.MEMORY_CORRECTED);
    return new TestSpec(
        "memory", "bytes", Component.MEMORY, 0.3, 0.4e9, ListUtils.union(errors, COUNTERS));
  }

  @Override
  public double workInAStep() {
    return 2.0 * MemoryChunk.BYTES;
  }

  @Override
  public boolean testsEachProcessor() {
    return false;
  }

  @Override
  public Optional<String> whyTooSmall(Collection<TestReport.Part> heaps, int processors) {
    long tested = heaps.stream().mapToLong(TestReport.Part::bytes).sum();
    long least = Math.max(LEAST_BYTES, LEAST_BYTES_FOR_A_PROCESSOR * processors);
    if (tested >= least) {
      return Optional.empty();
    }
    return Optional.of(
        "the memory test got under %s, which the processors' caches may hold; give the executors more heap, or free some RAM"
            .formatted(Figures.metric((double) least, "B")));
  }

  @Override
  public void run(Session session) throws UnfinishedException, InterruptedException {
    CoreWorkload.super.run(session);
    release(session, host -> true);
  }

  @Override
  public void repeat(Session session, List<Observation.Measurement> suspects)
      throws UnfinishedException, InterruptedException {
    CoreWorkload.super.repeat(session, suspects);
    release(
        session, suspects.stream().map(Observation.Measurement::host).collect(toSet())::contains);
  }

  private static void release(Session session, Predicate<String> hosts)
      throws UnfinishedException, InterruptedException {
    session.pool.ready().stream()
        .filter(member -> hosts.test(member.host))
        .forEach(member -> session.send(member.executor, 1, new Release(), bytes -> {}));
    session.awaitAnswers(Session.GRACE);
  }

  @Override
  public Load start(Plan plan, long seed, double seconds) {
    Lanes lanes = Kernels.select(plan.kernel()).lanes();
    // Page faults and the collector's copying are no part of the rate.
    for (Timer timer = Timer.start(); timer.seconds() < seconds && reserveChunk(); ) {
      CHUNKS.add(new SoftReference<>(newChunk(lanes)));
    }
    return new Load() {
      private long wrongBits;
      private boolean spoiled;

      @Override
      public void step(Runnable heartbeat) {
        MemoryChunk chunk = oldestChunk(lanes, heartbeat);
        if (spoiled) {
          chunk.flip(0, 0);
          spoiled = false;
        }
        wrongBits |= chunk.verifyAndRewrite(lanes);
        CHUNKS.add(new SoftReference<>(chunk));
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
    String what = "bits that changed in memory (mask 0x%016x)".formatted(answer[0]);
    return Mismatch.of(what, 0, Long.bitCount(answer[0])).ifWrong();
  }

  /** With more tasks than there is room for chunks, a task waits its turn. */
  private static MemoryChunk oldestChunk(Lanes lanes, Runnable heartbeat) {
    while (true) {
      SoftReference<MemoryChunk> soft = CHUNKS.poll();
      MemoryChunk chunk = soft == null ? null : soft.get();
      if (chunk != null) {
        return chunk;
      } else if (soft != null) {
        // Someone needed the memory, so the test does with less.
        WANTED_BYTES.set(Math.max(1, HELD_BYTES.addAndGet(-MemoryChunk.BYTES)));
      } else if (reserveChunk()) {
        return newChunk(lanes);
      } else {
        heartbeat.run();
        LockSupport.parkNanos(100_000);
      }
    }
  }

  private static MemoryChunk newChunk(Lanes lanes) {
    try {
      MemoryChunk chunk = new MemoryChunk();
      // What is read back first is then a pattern, and not the zeros of a fresh page.
      chunk.verifyAndRewrite(lanes);
      return chunk;
    } catch (OutOfMemoryError e) {
      HELD_BYTES.addAndGet(-MemoryChunk.BYTES);
      throw e;
    }
  }

  /** Heaps may add up to more than the machine has, so its own memory is watched too. */
  private static boolean reserveChunk() {
    long wanted = WANTED_BYTES.updateAndGet(known -> known == 0 ? safeBytes() : known);
    LongPredicate hasRoom = held -> held <= 0 || held + MemoryChunk.BYTES <= wanted;
    return hasRoom.test(HELD_BYTES.get())
        && (HELD_BYTES.get() <= 0
            || SystemFiles.REAL.availableBytes() > SystemFiles.REAL.ordinaryMemoryBytes() / 8)
        && hasRoom.test(
            HELD_BYTES.getAndUpdate(held -> hasRoom.test(held) ? held + MemoryChunk.BYTES : held));
  }

  /**
   * Any collector copes with 60% of the spare heap. One whose old generation can take the whole
   * heap, as G1's can, copes with 80%, once that leaves it enough regions to work in.
   */
  private static long safeBytes() {
    List<MemoryUsage> pools =
        ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP && !pool.getName().contains("Eden"))
            .map(MemoryPoolMXBean::getUsage)
            .toList();
    long used = pools.stream().mapToLong(MemoryUsage::getUsed).sum();
    long spareOld = pools.stream().mapToLong(MemoryUsage::getMax).max().orElse(0) - used;
    long spare = Runtime.getRuntime().maxMemory() - used;
    return (long) Math.max(0.6 * spare, Math.min(0.8 * spareOld, spareOld - 512e6));
  }
}
