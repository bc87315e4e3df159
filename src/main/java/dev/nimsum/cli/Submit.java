package dev.nimsum.cli;

import dev.nimsum.base.ExitCode;
import dev.nimsum.base.UsageException;
import dev.nimsum.command.Signals;
import dev.nimsum.command.SparkCommand;
import dev.nimsum.command.Submission;
import dev.nimsum.command.Terminal;
import dev.nimsum.submit.ClusterSubmission;
import dev.nimsum.submit.SparkSubmit;
import dev.nimsum.submit.SubmitOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** The entry point of the submit script, which puts spark-submit's path and the jar's first. */
public final class Submit {
  private static final String USAGE = "submit [spark-submit options] -- COMMAND [options]";

  /** It puts the whole command into one word of a shell's, which Linux limits to 128 KB. */
  private static final int LONGEST_FOR_YARN = 100_000;

  private final CommandLine line = MainCommand.commandLine();

  private Submit() {}

  public static void main(String[] args) {
    Locale.setDefault(Locale.ROOT);
    ExitCode.exit(new Submit().execute(args));
  }

  private int execute(String[] args) {
    try {
      int code = submit(Path.of(args[0]), Path.of(args[1]), List.of(args).subList(2, args.length));
      return code >= ExitCode.OK && code <= ExitCode.UNFIT ? code : ExitCode.UNFINISHED;
    } catch (ParameterException e) {
      return MainCommand.explainUsage(e);
    } catch (IOException | InterruptedException | RuntimeException e) {
      return MainCommand.explainFailure(e, line);
    }
  }

  private int submit(Path program, Path jar, List<String> args)
      throws IOException, InterruptedException {
    int dashes = args.indexOf("--");
    if (dashes < 0 && (args.contains("--help") || args.contains("-h"))) {
      System.out.println("Usage: " + USAGE);
      System.out.println("Runs a nimsum command through spark-submit, and exits with its code.");
      System.out.println("\nExample:\n  submit --master yarn -- count -k 48 --output k48.json");
      return ExitCode.OK;
    }
    if (dashes < 0) {
      throw new UsageException("usage: " + USAGE);
    }
    List<String> words = args.subList(dashes + 1, args.size());
    ParseResult parsed = line.parseArgs(words.toArray(String[]::new));
    if (CommandLine.printHelpIfRequested(parsed)) {
      return ExitCode.OK;
    }
    SubmitOptions options =
        new SubmitOptions(
            args.subList(0, dashes), master -> SparkSubmit.survey(program, jar, master));
    SparkSubmit spark = new SparkSubmit(program, jar, options);
    Signals.trap();
    Object command = parsed.hasSubcommand() ? parsed.subcommand().commandSpec().userObject() : null;
    if (!(command instanceof SparkCommand startsSpark)) {
      return options.isClusterMode()
          ? spark.runHere(words)
          : spark.runInClientMode(words, Signals::received);
    }
    Submission submission = startsSpark.submission(words);
    options.wantHosts(submission.hosts());
    return options.isClusterMode()
        ? submitToCluster(spark, startsSpark, submission)
        : spark.runInClientMode(submission.words(), Signals::received);
  }

  private static int submitToCluster(SparkSubmit spark, SparkCommand command, Submission submission)
      throws IOException, InterruptedException {
    List<String> words = new ArrayList<>(submission.words());
    if (spark.options().master().isYarn() && String.join(" ", words).length() > LONGEST_FOR_YARN) {
      throw new UsageException(
          "YARN starts a driver with at most "
              + LONGEST_FOR_YARN
              + " characters of options and host names; use client mode, or check fewer hosts at a time");
    }
    if (command.master != null) {
      throw new UsageException("in cluster mode --master goes before the --");
    }
    String output = submission.output();
    Path scratch = null;
    if (command.dryRun) {
      return spark.preflight(words, true);
    }
    if (output == null) {
      if (!spark.options().master().isOnThisMachine()) {
        throw new UsageException(
            "cluster mode needs --output, at a URI that the driver and this machine both reach");
      }
      scratch = Files.createTempDirectory("nimsum");
      output = "file:" + scratch.resolve("result.json");
      words.add("--output=" + output);
    }
    try {
      if (!command.wasGiven("--run-id")) {
        words.add("--run-id=" + command.runId());
      }
      List<String> stores =
          Stream.concat(Stream.of(output), Stream.ofNullable(submission.otherStore())).toList();
      return submitAndVerify(spark, command, words, output, stores);
    } finally {
      if (scratch != null) {
        FileUtils.deleteQuietly(scratch.toFile());
      }
    }
  }

  private static int submitAndVerify(
      SparkSubmit spark,
      SparkCommand command,
      List<String> words,
      String output,
      List<String> stores)
      throws IOException, InterruptedException {
    int refusal = spark.preflight(words, false);
    if (refusal != ExitCode.OK || Signals.received()) {
      return Math.max(refusal, ExitCode.UNFINISHED);
    }
    spark.options().prepareDriver(command.applicationName(), stores);
    Terminal terminal = command.terminal();
    terminal.tell("submitting run " + command.runId() + " to " + spark.options().master());
    ClusterSubmission.Output stored =
        () -> spark.lookUp(output, command.runId(), Signals::received);
    ClusterSubmission submission =
        new ClusterSubmission(spark, stored, command.patience(), terminal);

    List<String> verify = new ArrayList<>(List.of("verify", "--run-id=" + command.runId()));
    verify.addAll(command.json ? List.of("--json", "--", output) : List.of("--", output));
    List<String> lastWords;
    try {
      lastWords = submission.run(words, command.verbose ? terminal::say : line -> {});
    } catch (IOException e) {
      if (!Signals.received()) {
        throw e;
      }
      // What the driver had found by then outweighs the interrupt.
      terminal.say(String.valueOf(e.getMessage()));
      return spark.runHere(verify);
    }
    int code = spark.runHere(verify);
    if (code == ExitCode.UNFINISHED && !command.verbose && !stored.look().isThisRun()) {
      terminal.say("the driver stored nothing; spark-submit's last words were:");
      lastWords.forEach(terminal::say);
    }
    return code;
  }
}
