package dev.nimsum.range;

import static java.math.BigInteger.ONE;

import dev.nimsum.base.UsageException;
import java.io.Serializable;
import java.math.BigInteger;
import java.util.OptionalInt;

/** The whole numbers from {@code from} to {@code to}, both included. Never empty. */
public record Range(BigInteger from, BigInteger to) implements Serializable {
  /** No bound may pass 2 to this power. */
  public static final int MAX_EXPONENT = 100_000;

  public static final BigInteger MAX_BOUND = ONE.shiftLeft(MAX_EXPONENT);

  public Range {
    if (from.signum() < 0) {
      throw new UsageException("from (" + brief(from) + ") is negative");
    }
    if (to.compareTo(MAX_BOUND) > 0) {
      throw new UsageException("to is past the limit of 2^" + MAX_EXPONENT);
    }
    if (from.compareTo(to) > 0) {
      throw new UsageException(
          "the range is reversed: from (" + brief(from) + ") is above to (" + brief(to) + ")");
    }
  }

  public static Range of(long from, long to) {
    return new Range(BigInteger.valueOf(from), BigInteger.valueOf(to));
  }

  /** Returns 1..2^k. */
  public static Range ofExponent(int k) {
    if (k < 0 || k > MAX_EXPONENT) {
      throw new UsageException("k (" + k + ") must be 0 to " + MAX_EXPONENT);
    }
    return new Range(ONE, ONE.shiftLeft(k));
  }

  /** Returns k if this is 1..2^k. */
  public OptionalInt exponent() {
    return from.equals(ONE) && to.bitCount() == 1
        ? OptionalInt.of(to.bitLength() - 1)
        : OptionalInt.empty();
  }

  public BigInteger size() {
    return to.subtract(from).add(ONE);
  }

  /** Returns the least range that holds both. */
  public Range including(Range other) {
    return new Range(from.min(other.from), to.max(other.to));
  }

  public boolean contains(Range other) {
    return from.compareTo(other.from) <= 0 && other.to.compareTo(to) <= 0;
  }

  /** Writes a number for a message: in full, unless a power of two near it says it more briefly. */
  public static String brief(BigInteger n) {
    if (n.signum() > 0 && n.bitLength() > 20 && n.bitCount() == 1) {
      return "2^" + (n.bitLength() - 1);
    }
    if (n.signum() > 0 && n.bitLength() > 128) {
      for (int k = n.bitLength() - 1; k <= n.bitLength(); k++) {
        BigInteger offset = n.subtract(ONE.shiftLeft(k));
        if (offset.bitLength() < 100) {
          return "2^" + k + (offset.signum() > 0 ? "+" : "") + offset;
        }
      }
    }
    return n.toString();
  }

  @Override
  public String toString() {
    return brief(from) + ".." + brief(to);
  }
}
