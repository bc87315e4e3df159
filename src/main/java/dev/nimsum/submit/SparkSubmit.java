package dev.nimsum.submit;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** The spark-submit program, with the user's options and nimsum's jar. */
public record SparkSubmit(Path program, Path jar, SubmitOptions options) {
  static final long POLL_MILLIS = 100;

  /** Finds the spark-defaults.conf that {@code program} reads. */
  public static Path defaultsFileOf(Path program) throws IOException {
    String folder = System.getenv("SPARK_CONF_DIR");
    return (folder == null ? program.toRealPath().resolveSibling("../conf") : Path.of(folder))
        .resolve("spark-defaults.conf");
  }

  /** Runs a command whose driver is spark-submit's own process, and returns its exit code. */
  public int runInClientMode(List<String> command, BooleanSupplier stopRequested)
      throws IOException, InterruptedException {
    Process process = submission(command).inheritIO().start();
    boolean askedToStop = false;
    while (!process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
      if (!askedToStop && stopRequested.getAsBoolean()) {
        askedToStop = true;
        // SIGTERM, which the driver takes as Ctrl-C.
        process.destroy();
      }
    }
    return process.exitValue();
  }

  /** Runs a command that needs no cluster, and returns its exit code. */
  public int runHere(List<String> command) throws IOException, InterruptedException {
    return errand(command).inheritIO().start().waitFor();
  }

  ProcessBuilder submission(List<String> command) {
    String remote = options.remoteJar();
    String application = remote != null && options.isClusterMode() ? remote : jar.toString();
    return process(options.withDefaults(), application, command);
  }

  /** Prepares a nimsum command that runs on this machine. */
  ProcessBuilder errand(List<String> command) {
    return process(options.forLocalErrand(), jar.toString(), command);
  }

  /** Prepares one of Spark's or Hadoop's own tools to run on this machine. */
  ProcessBuilder tool(String mainClass, List<String> arguments) {
    List<String> withClass = new ArrayList<>(options.forLocalErrand());
    withClass.addAll(List.of("--class", mainClass));
    return process(withClass, jar.toString(), arguments);
  }

  private ProcessBuilder process(List<String> sparkOptions, String application, List<String> args) {
    List<String> words = new ArrayList<>(List.of(program.toString()));
    words.addAll(sparkOptions);
    words.add(application);
    words.addAll(args);
    ProcessBuilder process = new ProcessBuilder(words);
    if (options.isOnThisMachine()) {
      process.environment().putIfAbsent("SPARK_LOCAL_IP", "127.0.0.1");
    }
    return process;
  }
}
