package dev.nimsum.spark;

import dev.nimsum.base.Timer;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.List;

/** Measures what the calling thread's work costs. The work runs it as its heartbeat. */
public final class Meter implements Runnable {
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
  private static final List<GarbageCollectorMXBean> COLLECTORS =
      ManagementFactory.getGarbageCollectorMXBeans();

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

  public Cost read() {
    return new Cost(
        seconds(),
        (cpuNanos() - cpuBefore) / 1e9,
        gcBefore,
        gcMillis(),
        allocatedBytes() - allocatedBefore,
        processors.seen());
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
