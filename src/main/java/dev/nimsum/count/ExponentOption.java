package dev.nimsum.count;

import dev.nimsum.command.parse.Converters;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option -k. Each command's help says what it means there. */
public final class ExponentOption {
  @Option(
      names = {"-k", "--exponent"},
      paramLabel = "K",
      converter = Converters.Exponent.class)
  public @Nullable Integer k;
}
