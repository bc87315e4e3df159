package dev.nimsum.check.verdict;

import static dev.nimsum.base.Figures.metric;
import static dev.nimsum.base.Figures.threeDigits;

import dev.nimsum.store.MayBeAbsent;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a host says of itself, as an executor sees it.
 *
 * @param cpuQuota the processors' worth that its control group allows, or null for no limit
 * @param clockOffsetSeconds the least by which its clock is ahead of the driver's, or behind it
 */
public record Facts(
    String cpu,
    int processors,
    long ramBytes,
    long heapBytes,
    String jvm,
    String os,
    long openFileLimit,
    @MayBeAbsent @Nullable Double cpuQuota,
    List<String> localDirectories,
    double clockOffsetSeconds)
    implements Serializable {

  public Facts withClockOffset(double seconds) {
    return new Facts(
        cpu,
        processors,
        ramBytes,
        heapBytes,
        jvm,
        os,
        openFileLimit,
        cpuQuota,
        localDirectories,
        seconds);
  }

  /** Returns each fact in words, coarse enough that hosts which are alike read the same. */
  public Map<String, String> inWords() {
    Map<String, String> words = new LinkedHashMap<>();
    words.put("CPU", cpu);
    words.put("processors", String.valueOf(processors));
    words.put("RAM", roughly(ramBytes));
    words.put("heap", roughly(heapBytes));
    words.put("JVM", jvm);
    words.put("OS", os);
    words.put("open-file limit", String.valueOf(openFileLimit));
    words.put("CPU quota", cpuQuota == null ? "none" : threeDigits(cpuQuota));
    // Their names may hold the application's id.
    words.put("local directories", String.valueOf(localDirectories.size()));
    words.put(
        "clock",
        Math.abs(clockOffsetSeconds) < 1 ? "in step" : clockOffsetSeconds > 0 ? "ahead" : "behind");
    return words;
  }

  private static String roughly(long bytes) {
    return metric(new BigDecimal(bytes, new MathContext(2)).doubleValue(), "B");
  }
}
