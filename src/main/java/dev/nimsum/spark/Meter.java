package dev.nimsum.spark;

import dev.nimsum.base.Timer;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.List;

/** Measures what the calling thread's work costs. The work runs it as its heartbeat. */
public final class Meter implements Runnable {
  public static final int UNKNOWN_PROCESSOR = -1;

  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  /** Those that stop the program. The others time what runs beside it. */
  private static final List<GarbageCollectorMXBean> COLLECTORS =
      ManagementFactory.getGarbageCollectorMXBeans().stream()
          .filter(one -> !one.getName().endsWith("Cycles"))
          .toList();

  private final Runnable heartbeat;
  private final Processors processors = new Processors();
  private final long gcBefore = gcMillis();
  private final long allocatedBefore = allocatedBytes();
  private final long cpuBefore = cpuNanos();
  private final Timer timer = Timer.start();

  public Meter(Runnable heartbeat) {
    this.heartbeat = heartbeat;
  }

  @Override
  public void run() {
    heartbeat.run();
    processors.sampleIfDue();
  }

  public double seconds() {
    return timer.seconds();
  }

  public double cpuSeconds() {
    return (cpuNanos() - cpuBefore) / 1e9;
  }

  /** Returns the processor that the work was last seen on. */
  public int processor() {
    processors.sampleIfDue();
    return processors.last();
  }

  public Cost read() {
    long allocated = allocatedBytes() - allocatedBefore;
    return new Cost(seconds(), cpuSeconds(), gcBefore, gcMillis(), allocated, processors.seen());
  }

  private static long cpuNanos() {
    return THREADS.getCurrentThreadCpuTime();
  }

  private static long allocatedBytes() {
    return THREADS instanceof com.sun.management.ThreadMXBean threads
        ? threads.getCurrentThreadAllocatedBytes()
        : 0;
  }

  private static long gcMillis() {
    return COLLECTORS.stream().mapToLong(GarbageCollectorMXBean::getCollectionTime).sum();
  }
}
