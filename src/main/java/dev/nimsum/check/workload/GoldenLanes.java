package dev.nimsum.check.workload;

import dev.nimsum.kernel.HotSpot;
import java.util.Arrays;

/** Multiplies whole numbers by a constant modulo a prime below 2^49, exactly, in doubles. */
public final class GoldenLanes {
  /** They fit the first-level cache. */
  public static final int LANES = 2048;

  /** Adding and subtracting this rounds to a whole number. */
  private static final double ROUNDER = 0x1.8p52;

  /** Without the instruction, Math.fma takes a thousand times as long. */
  private static final boolean FUSES = HotSpot.option("UseFMA").equals("true");

  private final double[] lanes = new double[LANES];

  private final long prime;
  private final double factor;
  private final boolean fused;

  /** Lane i starts as {@code first + i}. */
  public GoldenLanes(long prime, long factor, long first) {
    this(prime, factor, first, FUSES);
  }

  GoldenLanes(long prime, long factor, long first, boolean fused) {
    this.prime = prime;
    this.factor = (double) factor;
    this.fused = fused;
    Arrays.setAll(lanes, i -> (double) (first + i));
  }

  public void multiply(int times) {
    for (int i = 0; i < times; i++) {
      if (fused) {
        multiplyFused(lanes, factor, (double) prime, 1.0 / prime);
      } else {
        multiplyInHalves(lanes, factor, (double) prime, 1.0 / prime);
      }
    }
  }

  /** The product is negated through its factor, since Java 17 would spend a step on negating it. */
  private static void multiplyFused(double[] lanes, double factor, double prime, double inverse) {
    double minusFactor = -factor;
    double minusInverse = -inverse;
    for (int i = 0; i < lanes.length; i++) {
      double minusHigh = lanes[i] * minusFactor;
      double low = Math.fma(lanes[i], factor, minusHigh);
      double quotient = Math.fma(minusHigh, minusInverse, ROUNDER) - ROUNDER;
      lanes[i] = low - Math.fma(quotient, prime, minusHigh);
    }
  }

  private static void multiplyInHalves(
      double[] lanes, double factor, double prime, double inverse) {
    for (int i = 0; i < lanes.length; i++) {
      double high = lanes[i] * factor;
      double quotient = (high * inverse + ROUNDER) - ROUNDER;
      lanes[i] =
          (high - quotient * prime)
              + (lowOfProduct(lanes[i], factor) - lowOfProduct(quotient, prime));
    }
  }

  /** Dekker's product: what rounding takes from a * b, from halves whose products are exact. */
  private static double lowOfProduct(double a, double b) {
    double aHigh = highHalf(a);
    double bHigh = highHalf(b);
    return (((aHigh * bHigh - a * b) + aHigh * (b - bHigh)) + (a - aHigh) * bHigh)
        + (a - aHigh) * (b - bHigh);
  }

  private static double highHalf(double value) {
    double scaled = value * (0x1p27 + 1);
    return scaled - (scaled - value);
  }

  /** Returns the lanes' sum modulo the prime, or -1 if one of them is no whole number. */
  public long sum() {
    long sum = 0;
    for (double lane : lanes) {
      if (lane != Math.rint(lane)) {
        return -1;
      }
      sum = Math.floorMod(sum + (long) lane % prime, prime);
    }
    return sum;
  }

  /** Plays a fault. */
  public void flip(int lane, int bit) {
    lanes[lane] = Double.longBitsToDouble(Double.doubleToRawLongBits(lanes[lane]) ^ (1L << bit));
  }
}
