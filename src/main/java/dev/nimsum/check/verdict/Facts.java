package dev.nimsum.check.verdict;

import static dev.nimsum.base.Figures.metric;
import static dev.nimsum.base.Figures.plural;
import static dev.nimsum.base.Figures.threeDigits;

import dev.nimsum.base.Figures;
import dev.nimsum.store.MayBeAbsent;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * What a host says of itself, as an executor sees it. What the system does not tell is null.
 *
 * @param processors those that the executor may use
 * @param nominalRamBytes one figure for all of a check's hosts that have about this much RAM, or 0
 * @param cpuQuota the processors' worth that its control group allows, or null for no limit
 * @param clockOffsetSeconds the least by which its clock is ahead of the driver's, or behind it
 */
@RecordBuilder
public record Facts(
    String cpu,
    int processors,
    long ramBytes,
    @MayBeAbsent long nominalRamBytes,
    long heapBytes,
    String jvm,
    String os,
    long openFileLimit,
    @MayBeAbsent @Nullable Double cpuQuota,
    List<String> localDirectories,
    double clockOffsetSeconds,
    @MayBeAbsent @Nullable Hardware hardware)
    implements Serializable, FactsBuilder.With {

  /** Names the CPU's model. A cloud may give several generations one name, but not one id. */
  public String cpuModel() {
    return hardware == null ? cpu : StringUtils.normalizeSpace(cpu + " " + hardware.cpuId());
  }

  /** Adds to the model what a cloud tells of the instance's type. */
  public String cpuKind() {
    return hardware != null && hardware.virtual()
        ? StringUtils.normalizeSpace(cpuModel() + " " + hardware.product())
        : cpuModel();
  }

  /** Returns the cores that its processors share. */
  int cores() {
    return hardware == null || hardware.cores() == 0 ? processors : hardware.cores();
  }

  /** Says how much of them, and of memory, the host has. */
  public String size() {
    int online = hardware == null || hardware.online() == 0 ? processors : hardware.online();
    return (online == processors ? "" : processors + " of ")
        + plural(online, "processor")
        + ", "
        + ram();
  }

  /** Names a disk or a card: by its model, and by the machine where that says too little. */
  public String kindOf(String model) {
    return model.isEmpty() || hardware == null || hardware.virtual()
        ? (model + " in " + cpuKind() + ", " + size()).strip()
        : model;
  }

  public String cardKind() {
    return kindOf(hardware == null || hardware.card() == null ? "" : hardware.card().model());
  }

  public String ram() {
    return roughly(nominalRamBytes > 0 ? nominalRamBytes : ramBytes);
  }

  /** Kernels and firmware keep a little for themselves, and not the same on identical hosts. */
  public boolean hasAboutThisMuchRam(long bytes) {
    return Math.abs(ramBytes - bytes) <= 0.02 * Math.max(ramBytes, bytes);
  }

  /** Returns each fact in words, coarse enough that hosts which are alike read the same. */
  public Map<String, String> inWords() {
    Map<String, String> words = new LinkedHashMap<>();
    words.put("CPU", cpu);
    words.put("processors", String.valueOf(processors));
    words.put("RAM", ram());
    words.put("executor heap", roughly(heapBytes));
    words.put("JVM", jvm);
    words.put("OS", os);
    words.put("open-file limit", String.valueOf(openFileLimit));
    words.put("CPU quota", cpuQuota == null ? "none" : threeDigits(cpuQuota));
    // Their names may hold the application's id.
    words.put("local directories", String.valueOf(localDirectories.size()));
    String offset = clockOffsetSeconds > 0 ? "ahead" : "behind";
    words.put("clock", Math.abs(clockOffsetSeconds) < 1 ? "same as the driver's" : offset);
    if (hardware != null) {
      words.put("CPU id", StringUtils.defaultIfEmpty(hardware.cpuId(), "unknown"));
      Hardware.Card card = hardware.card();
      double speed = card == null ? 0 : card.megabits() * 1e6;
      words.put("card speed", speed > 0 ? metric(speed, "bit/s") : "unknown");
    }
    return words;
  }

  private static String roughly(long bytes) {
    return metric(Figures.rounded((double) bytes, 2).doubleValue(), "B")
        .replaceFirst("(\\.[1-9])0 |\\.0+ ", "$1 ");
  }
}
