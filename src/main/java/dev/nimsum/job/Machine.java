package dev.nimsum.job;

import dev.nimsum.kernel.Kernels;
import dev.nimsum.storage.MayBeAbsent;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.spark.SparkEnv;
import org.jspecify.annotations.Nullable;

/** Where a task ran, and on what. */
public record Machine(
    String executor,
    String host,
    String jvm,
    String cpu,
    String kernel,
    int vectorBits,
    @MayBeAbsent @Nullable String fallbackReason)
    implements Serializable {
  public static final String THIS_JVM =
      System.getProperty("java.vm.vendor") + " " + System.getProperty("java.version");

  private static final String THIS_CPU = cpuModel();

  static Machine here(Kernels kernels) {
    SparkEnv spark = SparkEnv.get();
    return new Machine(
        spark.executorId(),
        spark.blockManager().blockManagerId().host(),
        THIS_JVM,
        THIS_CPU,
        kernels.name(),
        kernels.vectorBits(),
        kernels.fallbackReason());
  }

  private static String cpuModel() {
    String architecture = System.getProperty("os.arch");
    try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
      return lines
          .filter(line -> line.startsWith("model name"))
          .map(line -> line.substring(line.indexOf(':') + 1).strip())
          .findFirst()
          .orElse(architecture);
    } catch (IOException | UncheckedIOException notLinux) {
      return architecture;
    }
  }
}
