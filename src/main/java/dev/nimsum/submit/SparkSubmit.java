package dev.nimsum.submit;

import dev.nimsum.spark.NamelessUser;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** The spark-submit program, with the user's options and nimsum's jar. */
public record SparkSubmit(Path program, Path jar, SubmitOptions options) {
  static final long POLL_MILLIS = 100;

  static final String QUICK_START = "-XX:TieredStopAtLevel=1";
  private static final String MAIN_CLASS = "dev.nimsum.cli.Main";

  /** Runs a command whose driver is spark-submit's own process, and returns its exit code. */
  public int runInClientMode(List<String> command, BooleanSupplier stopRequested)
      throws IOException, InterruptedException {
    try (SubmitterLock lock = SubmitterLock.hold()) {
      Process process = submission(command, "--conf", lock.setting()).inheritIO().start();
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
  }

  /** Runs a main class on this machine, and returns its exit code. */
  public int runHere(Class<?> main, List<String> arguments)
      throws IOException, InterruptedException {
    return tool(main.getName(), arguments).inheritIO().start().waitFor();
  }

  /** Does the same at the kernels' full speed, which costs a slower start. */
  public int measureHere(Class<?> main, List<String> arguments)
      throws IOException, InterruptedException {
    return tool(main.getName(), arguments, "--add-modules=jdk.incubator.vector")
        .inheritIO()
        .start()
        .waitFor();
  }

  /** Runs a main class that looks at the output. */
  public Stored lookUp(Class<?> main, List<String> arguments, BooleanSupplier stopRequested)
      throws IOException, InterruptedException {
    return Tool.run(tool(main.getName(), arguments), stopRequested)
        .answer()
        .map(Stored::valueOf)
        .orElse(Stored.UNREADABLE);
  }

  ProcessBuilder submission(List<String> command, String... moreOptions) {
    String remote = options.remoteJar();
    String application = remote != null && options.isClusterMode() ? remote : jar.toString();
    List<String> all = options.withDefaults();
    all.addAll(List.of(moreOptions));
    // Spark cannot look into a jar that is only on the cluster.
    all.addAll(List.of("--class", MAIN_CLASS));
    return process(all, application, command);
  }

  /** Prepares a main class, ours or Spark's or Hadoop's, to run on this machine. */
  ProcessBuilder tool(String mainClass, List<String> arguments) {
    return tool(mainClass, arguments, QUICK_START);
  }

  private ProcessBuilder tool(String mainClass, List<String> arguments, String jvmOption) {
    List<String> withClass = new ArrayList<>(options.forThisMachine(jvmOption));
    withClass.addAll(List.of("--class", mainClass));
    return process(withClass, jar.toString(), arguments);
  }

  /** Prepares spark-submit's --status or --kill for the driver's pod. */
  ProcessBuilder aboutPod(String action) {
    return prepare(
        Stream.concat(Stream.of(program.toString()), options.aboutPod(action).stream()).toList(),
        false,
        QUICK_START);
  }

  private ProcessBuilder process(List<String> sparkOptions, String application, List<String> args) {
    List<String> words =
        Stream.of(List.of(program.toString()), sparkOptions, List.of(application), args)
            .flatMap(List::stream)
            .toList();
    return prepare(words, options.master().isOnThisMachine(), "");
  }

  static ProcessBuilder prepare(List<String> words, boolean onLoopback, String javaOptions) {
    ProcessBuilder process = new ProcessBuilder(words);
    Map<String, String> environment = process.environment();
    if (onLoopback) {
      environment.putIfAbsent("SPARK_LOCAL_IP", "127.0.0.1");
    }
    if (NamelessUser.isCurrent()) {
      environment.putIfAbsent("SPARK_USER", NamelessUser.NAME);
      // Such a user's home is "?", and spark-submit looks there for libraries.
      javaOptions += " -Duser.home=/tmp";
    }
    if (!javaOptions.isEmpty()) {
      environment.merge("SPARK_SUBMIT_OPTS", javaOptions, (users, ours) -> ours + " " + users);
    }
    return process;
  }
}
