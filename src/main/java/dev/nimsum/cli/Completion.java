package dev.nimsum.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** Writes the bash completion script. The build runs it. */
public final class Completion {
  private static final List<String> GAMES = List.of(Converters.GameName.NAMES.split(", "));

  private Completion() {}

  public static void main(String[] args) throws IOException {
    CommandLine line = Main.commandLine();
    for (CommandLine subcommand : line.getSubcommands().values()) {
      CommandSpec spec = subcommand.getCommandSpec();
      for (ArgSpec arg : List.copyOf(spec.args())) {
        // Left alone, picocli offers an enum's constants in capitals.
        String label = arg.paramLabel();
        List<String> words = label.equals("GAME") ? GAMES : List.of(label.split("\\|"));
        if (words.size() > 1) {
          spec.remove(arg)
              .add(
                  arg instanceof OptionSpec option
                      ? option.toBuilder().completionCandidates(words).build()
                      : ((PositionalParamSpec) arg)
                          .toBuilder().completionCandidates(words).build());
        }
      }
    }
    Files.writeString(Path.of(args[0]), AutoComplete.bash("nimsum", line));
  }
}
