package dev.nimsum.spark;

import static java.util.stream.Collectors.joining;

import dev.nimsum.kernel.Kernels;
import dev.nimsum.store.MayBeAbsent;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Where a task ran, and on what. */
public record Machine(
    String executor,
    String host,
    String jvm,
    String cpu,
    String kernel,
    int vectorBits,
    @MayBeAbsent @Nullable String fallbackReason,
    @MayBeAbsent @Nullable String jvmFlags)
    implements Serializable {
  public static final String THIS_JVM =
      System.getProperty("java.vm.vendor") + " " + System.getProperty("java.version");

  public static final String THIS_CPU = cpuModel();

  /** Only those that tune the JVM: any other, or a long value, could hold a secret. */
  private static final String THESE_FLAGS =
      ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
          .filter(
              flag ->
                  flag.matches(
                      "-XX:[+-]\\w+|-XX:\\w+=[0-9.]+[kKmMgG]?|-X(m[snx]|ss|int|comp)\\w*|--add-modules=[\\w.,]+|-Dnimsum\\.vectorBits=\\d+"))
          .distinct()
          .collect(joining(" "));

  /** Describes the executor that this code runs on. */
  public static Machine of(Task.Context context, Kernels kernels) {
    return new Machine(
        context.executor(),
        context.host(),
        THIS_JVM,
        THIS_CPU,
        kernels.name(),
        kernels.vectorBits(),
        kernels.fallbackReason(),
        THESE_FLAGS);
  }

  public Machine on(String otherHost) {
    return new Machine(executor, otherHost, jvm, cpu, kernel, vectorBits, fallbackReason, jvmFlags);
  }

  /** Says why it fell back to the slower kernel, if it did. */
  public Optional<String> warning() {
    String where =
        executor.equals("driver")
            ? "spark-submit: --driver-java-options"
            : "spark.executor.extraJavaOptions";
    return Optional.ofNullable(fallbackReason)
        .map(reason -> "using the slower plain-Java kernel: " + reason + " (" + where + ")");
  }

  private static String cpuModel() {
    String architecture = System.getProperty("os.arch");
    try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
      // On ARM a model has only numbers.
      String model =
          lines
              .takeWhile(line -> !line.isBlank())
              .filter(line -> line.matches("(model name|CPU implementer|CPU part)\\s*:.*"))
              .map(line -> line.substring(line.indexOf(':') + 1).strip())
              .collect(joining(" "));
      return StringUtils.defaultIfEmpty(model, architecture);
    } catch (IOException | UncheckedIOException notLinux) {
      return architecture;
    }
  }
}
