package dev.nimsum.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.nimsum.base.ExitCode;
import dev.nimsum.base.UsageException;
import dev.nimsum.command.SparkCommand;
import dev.nimsum.spark.Master;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.store.StoredResult;
import dev.nimsum.submit.SparkSubmit;
import dev.nimsum.submit.Stored;
import dev.nimsum.submit.Tool;
import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;
import picocli.CommandLine.ParseResult;

/**
 * Answers the submit script's questions. It runs under the site's spark-submit, on the submitting
 * machine, and so has the site's settings and file systems.
 */
public final class SubmitHelper {
  private SubmitHelper() {}

  /**
   * Takes {@code settings}; {@code stored}, a URI and a run's id; or {@code preflight}, the
   * cluster's master and a command.
   */
  public static void main(String[] args) {
    Locale.setDefault(Locale.ROOT);
    switch (args[0]) {
      case "settings" -> Tool.answer(SparkSubmit.settingsOfThisJvm());
      case "stored" ->
          Tool.answer(lookUp(SparkSettings.of(Master.DEFAULT), args[1], args[2]).name());
      default ->
          ExitCode.exit(preflight(new Master(args[1]), Arrays.copyOfRange(args, 2, args.length)));
    }
  }

  private static Stored lookUp(SparkSettings settings, String uri, String runId) {
    try {
      JsonNode stored =
          StoredResult.at(settings.locate(uri)).find(runId).orElse(MissingNode.getInstance());
      if (!StoredResult.runOf(stored).equals(runId)) {
        return Stored.NOT_THIS_RUN;
      }
      boolean isOpen =
          stored.has(StoredResult.SAVED_AT) || stored.path("verdict").asText().equals("incomplete");
      return isOpen ? Stored.THIS_RUN : Stored.SETTLED;
    } catch (IOException | UsageException e) {
      return Stored.UNREADABLE;
    }
  }

  /** Checks a command whose driver will run elsewhere, and returns the code of a refusal. */
  private static int preflight(Master cluster, String[] words) {
    ParseResult parsed = MainCommand.commandLine().parseArgs(words).subcommand();
    SparkCommand command = (SparkCommand) parsed.commandSpec().userObject();
    command.remoteCluster = cluster;
    try {
      return command.call();
    } catch (Exception e) {
      return MainCommand.explainFailure(e, parsed.commandSpec().commandLine());
    }
  }
}
