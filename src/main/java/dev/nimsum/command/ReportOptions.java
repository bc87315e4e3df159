package dev.nimsum.command;

import dev.nimsum.command.parse.Converters;
import dev.nimsum.command.parse.NumberLists;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of {@code report}. Each kind of result refuses those that it has no use for. */
public final class ReportOptions {
  @Option(names = "--output", paramLabel = "FILE.html")
  public @Nullable String output;

  @Option(names = "--fail-if-slower", paramLabel = "PERCENT", converter = Converters.Slowdown.class)
  public @Nullable Double limit;

  @Option(names = "--export", paramLabel = "DIR")
  public @Nullable String export;

  @Mixin public ForecastOptions forecast;

  @Option(names = "--cores", paramLabel = "N,N")
  @Nullable String cores;

  public List<Integer> cores() {
    return NumberLists.ofCores(cores);
  }

  public boolean asksForForecast() {
    return !forecast.exponents().isEmpty();
  }
}
