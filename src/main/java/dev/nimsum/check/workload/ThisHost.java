package dev.nimsum.check.workload;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.nimsum.check.verdict.Facts;
import dev.nimsum.spark.LocalDirectories;
import dev.nimsum.spark.Machine;
import java.io.IOException;
import java.io.Serializable;
import java.lang.management.ManagementFactory;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** What an executor can find out about the machine that it runs on. */
public final class ThisHost {
  /** A machine's own name and addresses. Two executors with the same are on one machine. */
  public record Identity(String bootId, String name, List<String> addresses)
      implements Serializable {}

  private ThisHost() {}

  public static Identity identity() throws IOException {
    return new Identity(
        read("/proc/sys/kernel/random/boot_id"),
        read("/proc/sys/kernel/hostname"),
        NetworkInterface.networkInterfaces()
            .flatMap(NetworkInterface::inetAddresses)
            .filter(address -> !address.isLoopbackAddress() && !address.isLinkLocalAddress())
            .map(address -> StringUtils.substringBefore(address.getHostAddress(), "%"))
            .sorted()
            .toList());
  }

  public static Facts facts() {
    UnixOperatingSystemMXBean unix =
        ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean bean
            ? bean
            : null;
    return new Facts(
        Machine.THIS_CPU,
        Runtime.getRuntime().availableProcessors(),
        memoryBytes("MemTotal").orElse(unix == null ? 0 : unix.getTotalMemorySize()),
        Runtime.getRuntime().maxMemory(),
        Machine.THIS_JVM,
        System.getProperty("os.name") + " " + System.getProperty("os.version"),
        unix == null ? 0 : unix.getMaxFileDescriptorCount(),
        cpuQuota(),
        LocalDirectories.ofThisExecutor(),
        0);
  }

  /** Returns a figure of the whole machine's memory, by Linux's name for it. */
  public static Optional<Long> memoryBytes(String name) {
    return Optional.ofNullable(
            StringUtils.substringBetween(read("/proc/meminfo"), name + ":", "kB"))
        .map(kilobytes -> 1024 * Long.parseLong(kilobytes.strip()));
  }

  /** Both versions of control groups give a quota and a period, with no number for no limit. */
  private static @Nullable Double cpuQuota() {
    String folder = "/sys/fs/cgroup/";
    Matcher limit =
        Pattern.compile("([0-9]+) ([0-9]+)")
            .matcher(
                StringUtils.defaultIfEmpty(
                    read(folder + "cpu.max"),
                    read(folder + "cpu/cpu.cfs_quota_us")
                        + " "
                        + read(folder + "cpu/cpu.cfs_period_us")));
    return limit.matches()
        ? Double.parseDouble(limit.group(1)) / Double.parseDouble(limit.group(2))
        : null;
  }

  /** Returns nothing on a system without this file. */
  private static String read(String file) {
    try {
      return String.join("\n", Files.readAllLines(Path.of(file))).strip();
    } catch (IOException absent) {
      return "";
    }
  }
}
