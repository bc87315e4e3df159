package dev.nimsum.cli;

import dev.nimsum.base.UsageException;
import dev.nimsum.cli.parse.Converters;
import dev.nimsum.range.Range;
import java.math.BigInteger;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The range of n. */
final class RangeOptions {
  private static final int PROJECT_EULER = 30;

  @Option(
      names = {"-k", "--exponent"},
      paramLabel = "K",
      order = 1,
      converter = Converters.Exponent.class)
  @Nullable Integer exponent;

  @Option(names = "--from", paramLabel = "A", order = 2)
  @Nullable BigInteger from;

  @Option(names = "--to", paramLabel = "B", order = 3)
  @Nullable BigInteger to;

  Range range() {
    if (exponent != null && (from != null || to != null)) {
      throw new UsageException("give either -k or --from and --to, not both");
    }
    if (to != null) {
      return new Range(Objects.requireNonNullElse(from, BigInteger.ONE), to);
    }
    if (from != null) {
      throw new UsageException("--from needs --to");
    }
    return Range.ofExponent(Objects.requireNonNullElse(exponent, PROJECT_EULER));
  }
}
