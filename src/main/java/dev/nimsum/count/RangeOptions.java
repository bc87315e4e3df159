package dev.nimsum.count;

import static java.math.BigInteger.ONE;
import static java.util.Objects.requireNonNullElse;

import dev.nimsum.base.UsageException;
import dev.nimsum.range.Range;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The range of n. */
final class RangeOptions {
  private static final int PROJECT_EULER = 30;

  @Mixin ExponentOption exponent;

  @Option(names = "--from", paramLabel = "A")
  @Nullable BigInteger from;

  @Option(names = "--to", paramLabel = "B")
  @Nullable BigInteger to;

  /** Returns the range of a count. */
  Range range() {
    if (exponent.k != null && (from != null || to != null)) {
      throw new UsageException("give either -k or --from and --to, not both");
    }
    if (to != null) {
      return new Range(first(), to);
    }
    if (from != null) {
      throw new UsageException("--from needs --to");
    }
    return Range.ofExponent(requireNonNullElse(exponent.k, PROJECT_EULER));
  }

  BigInteger first() {
    return requireNonNullElse(from, ONE);
  }

  /** Returns the end of a list, which may have none. */
  @Nullable BigInteger last() {
    if (exponent.k != null && to != null) {
      throw new UsageException("give either -k or --to, not both");
    }
    BigInteger last = exponent.k == null ? to : ONE.shiftLeft(exponent.k);
    return last == null ? null : new Range(first(), last).to();
  }
}
