package dev.nimsum.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.nimsum.base.ExitCode;
import dev.nimsum.base.Figures;
import dev.nimsum.base.UsageException;
import dev.nimsum.command.Command;
import dev.nimsum.command.Program;
import dev.nimsum.command.parse.Converters;
import dev.nimsum.command.parse.Numbers;
import dev.nimsum.spark.ClusterDriver;
import dev.nimsum.spark.LiveSpark;
import dev.nimsum.spark.Spark;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.store.Build;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.collections4.ListUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** The command {@code nimsum}, which hands over to one of its subcommands. */
@CommandLine.Command(
    name = "nimsum",
    mixinStandardHelpOptions = true,
    versionProvider = MainCommand.Version.class,
    synopsisSubcommandLabel = "COMMAND",
    resourceBundle = "dev.nimsum.cli.help")
public final class MainCommand implements Program {
  private static final String OPTION_OF_SPARK_SUBMIT =
      "(-c|--(conf|deploy-mode|properties-file|class|name|jars|files|packages|queue|supervise|num-executors|total-executor-cores|(driver|executor)-[a-z-]+))(=.*)?";

  private final @Nullable Spark borrowed;

  private MainCommand(@Nullable Spark borrowed) {
    this.borrowed = borrowed;
  }

  @Override
  public List<?> hooks() {
    return Products.HOOKS;
  }

  @Override
  public @Nullable Spark borrowed() {
    return borrowed;
  }

  static void run(String[] args) {
    Optional<LiveSpark> running = LiveSpark.borrowRunning();
    if (running.isPresent()) {
      runBeside(running.get(), args);
      return;
    }
    // Spark formats numbers in its identifiers by the default locale.
    Locale.setDefault(Locale.ROOT);
    PrintWriter out = new PrintWriter(new StandardOutput(), false, UTF_8);
    int code = commandLine(null, args).setOut(out).execute(args);
    if (System.getProperty("spark.master") != null) {
      ClusterDriver.ofThisJvm().endRestartsAfter(code);
    }
    // What the run found outweighs a broken output.
    ExitCode.exit(out.checkError() && code == ExitCode.OK ? ExitCode.UNFINISHED : code);
  }

  private static void runBeside(Spark running, String[] args) {
    try (running) {
      PrintWriter out = new PrintWriter(System.out, false, UTF_8);
      int code = runOn(running, args, out, new PrintWriter(System.err, true, UTF_8));
      if (code != ExitCode.OK) {
        throw new IllegalStateException(
            "nimsum " + String.join(" ", args) + " ended with exit code " + code);
      }
    }
  }

  /** Runs a command in someone else's JVM, on their context if given, and returns the exit code. */
  public static int runOn(@Nullable Spark spark, String[] args, PrintWriter out, PrintWriter err) {
    int code = commandLine(spark, args).setOut(out).setErr(err).execute(args);
    out.flush();
    return code;
  }

  public static CommandLine commandLine() {
    return commandLine(null, new String[0]);
  }

  private static CommandLine commandLine(@Nullable Spark borrowed, String[] args) {
    CommandLine line = new CommandLine(new MainCommand(borrowed));
    commandsFor(args).forEach(line::addSubcommand);
    Converters.registerOn(line);
    line.setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setParameterExceptionHandler((problem, typed) -> explainUsage(problem))
        .setExecutionStrategy(MainCommand::execute)
        .setExecutionExceptionHandler((failure, sub, parsed) -> explainFailure(failure, sub));
    return line;
  }

  /** Only a command that is named is loaded, since all would take a tenth of a second. */
  private static List<Class<?>> commandsFor(String[] args) {
    for (Class<?> command : Products.COMMANDS) {
      if (args.length > 0
          && command.getAnnotation(CommandLine.Command.class).name().equals(args[0])) {
        return List.of(command);
      }
    }
    return ListUtils.union(Products.COMMANDS, List.of(CommandLine.HelpCommand.class));
  }

  private static int execute(ParseResult parsed) {
    try {
      return new CommandLine.RunLast().execute(parsed);
    } catch (LinkageError e) {
      String differs = "Spark %s here differs from Apache's in what nimsum needs: %s";
      IOException cause = new IOException(differs.formatted(SparkSettings.sparkVersion(), e), e);
      throw new CommandLine.ExecutionException(parsed.commandSpec().commandLine(), "", cause);
    }
  }

  static int explainUsage(ParameterException problem) {
    CommandLine line = problem.getCommandLine();
    String cause =
        String.valueOf(problem.getMessage())
            .replace("option option", "option")
            .replaceFirst("Unmatched (arguments?) \\w+ index \\d+:", "unexpected $1")
            .replaceFirst("positional parameter at index \\S+ \\((\\w+)\\)", "$1");
    if (problem instanceof UnmatchedArgumentException unmatched) {
      if (line.getParent() == null && !unmatched.isUnknownOption()) {
        cause = "unknown command " + Numbers.quoted(unmatched.getUnmatched().get(0));
      }
      List<String> similar = unmatched.getSuggestions();
      if (unmatched.getUnmatched().get(0).matches(OPTION_OF_SPARK_SUBMIT)) {
        cause =
            unmatched.getUnmatched().get(0)
                + " is an option of spark-submit, and goes before the jar (for the submit script, before the --)";
      } else if (!similar.isEmpty()) {
        cause += "; did you mean " + similar.get(0) + "?";
      }
    }
    complain(line, cause);
    line.getErr().println("Try '" + line.getCommandSpec().qualifiedName() + " --help'.");
    line.getErr().flush();
    return ExitCode.USAGE;
  }

  static int explainFailure(Exception failure, CommandLine line) {
    if (failure instanceof InterruptedException) {
      Thread.currentThread().interrupt();
    }
    boolean usage = failure instanceof UsageException;
    boolean foreseen =
        usage || failure instanceof IOException || failure instanceof UncheckedIOException;
    complain(line, foreseen ? failure.getMessage() : failure + " (--verbose shows where)");
    if (line.getCommand() instanceof Command command && command.verbose) {
      failure.printStackTrace(line.getErr());
    }
    line.getErr().flush();
    return usage ? ExitCode.USAGE : ExitCode.UNFINISHED;
  }

  private static void complain(CommandLine line, @Nullable String message) {
    String first = String.valueOf(message).lines().findFirst().orElse("");
    line.getErr().println("nimsum: " + Figures.printable(first));
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"nimsum " + Build.VERSION};
    }
  }
}
