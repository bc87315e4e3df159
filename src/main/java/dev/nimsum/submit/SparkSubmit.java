package dev.nimsum.submit;

import static org.apache.commons.collections4.ListUtils.union;

import dev.nimsum.base.Processes;
import dev.nimsum.spark.NamelessUser;
import dev.nimsum.spark.SetupInternals;
import dev.nimsum.store.FolderLock;
import dev.nimsum.store.Json;
import dev.nimsum.store.SystemLock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** The spark-submit program, with the user's options and nimsum's jar. */
public record SparkSubmit(Path program, Path jar, SubmitOptions options) {

  static final String QUICK_START = "-XX:TieredStopAtLevel=1";
  private static final String MAIN_CLASS = "dev.nimsum.cli.Main";
  private static final String HELPER_CLASS = "dev.nimsum.cli.SubmitHelper";
  private static final String SURVEY_OPTION = "-Dnimsum.survey";

  /** What spark-submit derives from the survey's own command line. */
  private static final String DERIVED =
      "spark\\.(app\\.(name|submitTime)|jars|files|archives|(submit|repl|yarn\\.dist)\\..*)";

  private record Survey(int schema, Map<String, String> settings) {}

  /**
   * Returns the settings that apply before any option of the user's, their master aside. A site's
   * spark-submit may be a wrapper that finds them anywhere, so the helper tells what it was given.
   */
  public static Map<String, String> survey(Path program, Path jar, @Nullable String master)
      throws IOException, InterruptedException {
    List<String> words =
        new ArrayList<>(List.of("--deploy-mode", "client", "--class", HELPER_CLASS));
    words.addAll(master == null ? List.of() : List.of("--master", master));
    String said = "";
    // The site's driver options, such as an agent, may work only on the cluster.
    for (List<String> options :
        List.of(List.<String>of(), List.of("--driver-java-options", SURVEY_OPTION))) {
      List<String> all =
          wordsOf(program, union(words, options), jar.toString(), List.of("settings"));
      Tool.Said survey = Tool.run(prepare(all, true, QUICK_START), () -> false);
      said = survey.text();
      if (survey.answer().isPresent()) {
        return Json.bind(Json.parse(survey.answer().get()), Survey.class).settings;
      }
    }
    String cause =
        said.lines().filter(line -> !line.matches("\\s.*|")).reduce("", (earlier, last) -> last);
    throw new IOException(
        program
            + " does not run with the site's settings: "
            + cause.replaceFirst("^Exception in thread \"main\" \\S+: ", ""));
  }

  /** Returns the helper's answer to a survey. */
  public static String settingsOfThisJvm() {
    // The defaults alone, since the survey has had to choose its own deploy mode.
    Map<String, String> settings = SetupInternals.submitDefaults();
    String deployMode = settings.get("spark.submit.deployMode");
    for (String key : System.getProperties().stringPropertyNames()) {
      String value = System.getProperty(key);
      if (key.startsWith("spark.") && !key.matches(DERIVED) && !value.equals(SURVEY_OPTION)) {
        settings.put(key, value);
      }
    }
    settings.compute("spark.submit.deployMode", (key, any) -> deployMode);
    return Json.write(new Survey(Json.SCHEMA, settings));
  }

  /** Runs a command whose driver is spark-submit's own process, and returns its exit code. */
  public int runInClientMode(List<String> command, BooleanSupplier stopRequested)
      throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("nimsum");
    FolderLock lock = SystemLock.tryFor(folder).orElseThrow();
    try (lock) {
      Process process =
          submission(command, "--conf", SubmitterLock.SETTING + "=" + folder).inheritIO().start();
      if (!Processes.awaitExit(process, stopRequested)) {
        // SIGTERM, which the driver takes as Ctrl-C.
        process.destroy();
      }
      return process.waitFor();
    } finally {
      FileUtils.deleteQuietly(folder.toFile());
    }
  }

  /** Runs a command on this machine, and returns its exit code. */
  public int runHere(List<String> command) throws IOException, InterruptedException {
    return tool(MAIN_CLASS, command).inheritIO().start().waitFor();
  }

  /**
   * Checks a command here, and returns the code of a refusal. A dry run needs the kernels' full
   * speed, which costs a slower start.
   */
  public int preflight(List<String> command, boolean dryRun)
      throws IOException, InterruptedException {
    List<String> words = union(List.of("preflight", options.master().url()), command);
    return tool(HELPER_CLASS, words, dryRun ? "" : QUICK_START).inheritIO().start().waitFor();
  }

  public Stored lookUp(String output, String runId, BooleanSupplier stopRequested)
      throws IOException, InterruptedException {
    return Tool.run(tool(HELPER_CLASS, List.of("stored", output, runId)), stopRequested)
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
    List<String> withClass =
        union(options.forThisMachine(jvmOption), List.of("--class", mainClass));
    return process(withClass, jar.toString(), arguments);
  }

  /** Prepares spark-submit's --status or --kill for the driver's pod. */
  ProcessBuilder aboutPod(String action) {
    return prepare(
        union(List.of(program.toString()), options.aboutPod(action)), false, QUICK_START);
  }

  private ProcessBuilder process(List<String> sparkOptions, String application, List<String> args) {
    List<String> words = wordsOf(program, sparkOptions, application, args);
    return prepare(words, options.master().isOnThisMachine(), "");
  }

  private static List<String> wordsOf(
      Path program, List<String> options, String jar, List<String> args) {
    return union(union(List.of(program.toString()), options), union(List.of(jar), args));
  }

  private static ProcessBuilder prepare(
      List<String> words, boolean onLoopback, String javaOptions) {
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
