package dev.nimsum.spark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/** Notes the processors that the calling thread runs on, where Linux tells. */
final class Processors {
  private static final Path STAT = Path.of("/proc/thread-self/stat");

  private static final long EVERY_NANOS = 20_000_000;

  /** The field "processor", counted from the one after the thread's name. */
  private static final int FIELD = 36;

  /** A reading this fresh still holds, which spares a run of tiny partitions one each. */
  private static final long FRESH_NANOS = 1_000_000;

  private record Reading(long nanos, int processor) {}

  private static final ThreadLocal<Reading> LAST = ThreadLocal.withInitial(Processors::read);

  private final BitSet seen = new BitSet();
  private long lastNanos = System.nanoTime() - EVERY_NANOS;

  void sampleIfDue() {
    if (System.nanoTime() - lastNanos >= EVERY_NANOS) {
      sample();
    }
  }

  private void sample() {
    lastNanos = System.nanoTime();
    if (lastNanos - LAST.get().nanos > FRESH_NANOS) {
      LAST.set(read());
    }
    if (LAST.get().processor >= 0) {
      seen.set(LAST.get().processor);
    }
  }

  private static Reading read() {
    try {
      String stat = Files.readString(STAT, ISO_8859_1);
      return new Reading(
          System.nanoTime(),
          Integer.parseInt(StringUtils.split(StringUtils.substringAfterLast(stat, ")"))[FIELD]));
    } catch (IOException untold) {
      // A count is worth more than knowing where it ran.
      return new Reading(System.nanoTime(), Meter.UNKNOWN_PROCESSOR);
    }
  }

  int last() {
    return LAST.get().processor;
  }

  List<Integer> seen() {
    sample();
    return seen.stream().boxed().toList();
  }
}
