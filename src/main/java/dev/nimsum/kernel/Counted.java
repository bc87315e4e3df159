package dev.nimsum.kernel;

import java.io.Serializable;
import java.math.BigInteger;

/** What a kernel found: the matches, among the candidates that it put through the filter. */
public record Counted(BigInteger matches, BigInteger tested) implements Serializable {
  public static final Counted NOTHING = of(0, 0);

  static Counted of(long matches, long tested) {
    return new Counted(BigInteger.valueOf(matches), BigInteger.valueOf(tested));
  }

  public Counted plus(Counted other) {
    return new Counted(matches.add(other.matches), tested.add(other.tested));
  }
}
