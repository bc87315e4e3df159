package dev.nimsum.check.workload;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.nimsum.check.verdict.Facts;
import dev.nimsum.check.verdict.Hardware;
import dev.nimsum.spark.LocalDirectories;
import dev.nimsum.spark.Machine;
import dev.nimsum.spark.SparkInternals;
import java.io.IOException;
import java.io.Serializable;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** What an executor can find out about the machine that it runs on. */
public final class ThisHost {
  private static final SystemFiles FILES = SystemFiles.REAL;

  /** A machine's own name and addresses. Two executors with the same are on one machine. */
  public record Identity(String bootId, String name, List<String> addresses)
      implements Serializable {}

  private ThisHost() {}

  public static Identity identity() throws IOException {
    return new Identity(
        FILES.read("proc/sys/kernel/random/boot_id"),
        FILES.read("proc/sys/kernel/hostname"),
        NetworkInterface.networkInterfaces()
            .flatMap(NetworkInterface::inetAddresses)
            .filter(address -> !address.isLoopbackAddress() && !address.isLinkLocalAddress())
            .map(address -> StringUtils.substringBefore(address.getHostAddress(), "%"))
            .sorted()
            .toList());
  }

  static Facts facts(Runnable heartbeat) {
    Object system = ManagementFactory.getOperatingSystemMXBean();
    UnixOperatingSystemMXBean unix = system instanceof UnixOperatingSystemMXBean bean ? bean : null;
    List<String> directories = LocalDirectories.ofThisExecutor();
    HardwareProbe probe = new HardwareProbe(FILES);
    String card = card();
    // A dead mount hangs whoever asks about it, and is for the disk test to name.
    Hardware hardware =
        SideBySide.run(
                List.of(directories),
                Duration.ofSeconds(5),
                heartbeat,
                all -> probe.probe(all, card),
                (all, hung) -> probe.probe(List.of(), card))
            .get(0);
    return new Facts(
        Machine.THIS_CPU,
        Runtime.getRuntime().availableProcessors(),
        FILES.memoryBytes("MemTotal").orElse(unix == null ? 0 : unix.getTotalMemorySize()),
        0,
        Runtime.getRuntime().maxMemory(),
        Machine.THIS_JVM,
        System.getProperty("os.name") + " " + System.getProperty("os.version"),
        unix == null ? 0 : unix.getMaxFileDescriptorCount(),
        cpuQuota(),
        directories,
        0,
        hardware);
  }

  /** Names the interface at which other executors reach this one, if they can. */
  private static String card() {
    try {
      NetworkInterface card =
          NetworkInterface.getByInetAddress(InetAddress.getByName(SparkInternals.thisAddress()));
      return card == null || card.isLoopback()
          ? ""
          : StringUtils.substringBefore(card.getName(), ":");
    } catch (IOException unknown) {
      return "";
    }
  }

  /** Both versions of control groups give a quota and a period, with no number for no limit. */
  private static @Nullable Double cpuQuota() {
    String older =
        FILES.cgroup("cpu", "cpu.cfs_quota_us") + " " + FILES.cgroup("cpu", "cpu.cfs_period_us");
    String quota = StringUtils.defaultIfEmpty(FILES.cgroup("cpu", "cpu.max"), older);
    Matcher limit = Pattern.compile("([0-9]+) ([0-9]+)").matcher(quota);
    return limit.matches()
        ? Double.parseDouble(limit.group(1)) / Double.parseDouble(limit.group(2))
        : null;
  }

  /** Returns the memory that is left, within the machine's and the container's limits. */
  static long spareMemoryBytes() {
    long limit = memory("max").or(() -> memory("limit_in_bytes")).orElse(Long.MAX_VALUE);
    long used = memory("current").or(() -> memory("usage_in_bytes")).orElse(0L);
    return Math.min(limit - used, FILES.availableBytes());
  }

  private static Optional<Long> memory(String figure) {
    return SystemFiles.number(FILES.cgroup("memory", "memory." + figure));
  }
}
