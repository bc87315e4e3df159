package dev.nimsum.command;

import dev.nimsum.command.parse.Converters;
import dev.nimsum.command.parse.NumberLists;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What {@code scale} and {@code report} share. */
public final class ForecastOptions {
  /** Pruning a larger exponent would pass the limit on a count's work. */
  public static final int MOST_EXPONENT = 103;

  @Option(names = "--forecast", paramLabel = "K,K")
  public @Nullable String exponents;

  @Option(names = "--price", paramLabel = "P", converter = Converters.Price.class)
  @Nullable
  public Double price;

  public List<Integer> exponents() {
    return NumberLists.ofOption("--forecast", exponents, 0, MOST_EXPONENT);
  }
}
