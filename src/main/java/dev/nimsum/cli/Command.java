package dev.nimsum.cli;

import dev.nimsum.spark.Master;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.store.Json;
import dev.nimsum.store.ResultStore;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What all commands share. {@link #call} returns the exit code. */
abstract class Command implements Callable<Integer> {
  @Spec CommandSpec spec;
  @CommandLine.ParentCommand Main main;

  @Option(names = "--json", order = 90)
  boolean json;

  @Option(names = "--verbose", order = 91)
  boolean verbose;

  @Option(
      names = {"-h", "--help"},
      order = 92,
      usageHelp = true)
  boolean help;

  /** Prints {@code object} for {@code --json}, or lets {@code text} write. Tells if it got out. */
  final boolean print(Object object, Consumer<PrintWriter> text) {
    PrintWriter out = spec.commandLine().getOut();
    if (json) {
      Json.print(object, out);
    } else {
      text.accept(out);
    }
    return !out.checkError();
  }

  final boolean wasGiven(String option) {
    return spec.commandLine().getParseResult().hasMatchedOption(option);
  }

  /** Returns the settings by which Spark would find a URI. */
  final SparkSettings storageSettings() {
    return settingsFor(submittedMaster());
  }

  /**
   * Quiets Spark before its first line. Someone else's context keeps its master and its logging.
   */
  final Master submittedMaster() {
    if (main.borrowed != null) {
      return main.borrowed.settings().master();
    }
    Logging.configure(verbose);
    return SparkSettings.submittedMaster();
  }

  final SparkSettings settingsFor(Master master) {
    return main.borrowed == null ? SparkSettings.of(master) : main.borrowed.settings();
  }

  Terminal terminal() {
    return new Terminal(spec.commandLine().getErr());
  }

  /** Tells whether the result was stored, and says why not. */
  static boolean awaitSaved(ResultStore<?> store, Terminal terminal) {
    try {
      store.awaitSaved();
      return true;
    } catch (IOException e) {
      terminal.say(String.valueOf(e.getMessage()));
      return false;
    }
  }
}
