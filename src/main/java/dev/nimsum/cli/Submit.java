package dev.nimsum.cli;

import dev.nimsum.submit.ClusterSubmission;
import dev.nimsum.submit.SparkSubmit;
import dev.nimsum.submit.SubmitOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.commons.io.FileUtils;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** The entry point of the submit script, which puts spark-submit's path and the jar's first. */
public final class Submit {
  private static final String USAGE = "submit [spark-submit options] -- COMMAND [options]";

  private final CommandLine line = Main.commandLine();

  private Submit() {}

  public static void main(String[] args) {
    Locale.setDefault(Locale.ROOT);
    Main.exit(new Submit().execute(args));
  }

  private int execute(String[] args) {
    try {
      int code = submit(Path.of(args[0]), Path.of(args[1]), List.of(args).subList(2, args.length));
      return code >= ExitCode.OK && code <= ExitCode.MISMATCH ? code : ExitCode.UNFINISHED;
    } catch (ParameterException e) {
      return Main.explainUsage(e);
    } catch (IOException | InterruptedException | RuntimeException e) {
      return Main.explainFailure(e, line);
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
      throw new IllegalArgumentException("usage: " + USAGE);
    }
    List<String> words = args.subList(dashes + 1, args.size());
    ParseResult parsed = line.parseArgs(words.toArray(String[]::new));
    if (CommandLine.printHelpIfRequested(parsed)) {
      return ExitCode.OK;
    }
    SubmitOptions options =
        new SubmitOptions(
            args.subList(0, dashes), SparkSubmit.defaultsFileOf(program), System.getenv());
    SparkSubmit spark = new SparkSubmit(program, jar, options);
    Signals.trap();
    if (!options.isClusterMode()) {
      return spark.runInClientMode(words, Signals::received);
    }
    ParseResult subcommand = parsed.subcommand();
    if (subcommand == null
        || !(subcommand.commandSpec().userObject() instanceof SparkCommand command)
        || command.dryRun) {
      return spark.runHere(words);
    }
    return submitToCluster(spark, command, new ArrayList<>(words));
  }

  private static int submitToCluster(SparkSubmit spark, SparkCommand command, List<String> words)
      throws IOException, InterruptedException {
    if (command.master != null) {
      throw new IllegalArgumentException("in cluster mode --master goes before the --");
    }
    String output = command.output();
    Path scratch = null;
    if (output == null) {
      if (!spark.options().isOnThisMachine()) {
        throw new IllegalArgumentException(
            "cluster mode needs --output, at a URI that the driver and this machine both reach");
      }
      scratch = Files.createTempDirectory("nimsum");
      output = "file:" + scratch.resolve("result.json");
      words.add("--output=" + output);
    }
    try {
      ClusterSubmission submission =
          new ClusterSubmission(
              spark, output, command.runId, command.patience(), command.terminal());
      if (command.spec.commandLine().getParseResult().hasMatchedOption("--run-id")) {
        submission.requireNewRunId();
      } else {
        words.add("--run-id=" + command.runId);
      }
      return submission.run(words, command.json, command.verbose);
    } finally {
      if (scratch != null) {
        FileUtils.deleteQuietly(scratch.toFile());
      }
    }
  }
}
