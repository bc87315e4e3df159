package dev.nimsum.scale;

/** What a sweep varies. */
public enum Mode {
  /** The cores, on a fixed range. */
  STRONG,
  /** The cores, with fixed work for each. */
  WEAK,
  /** The exponent, on fixed cores. */
  EXPONENT,
  /** The number of partitions, on a fixed range and all the cores. */
  PARTITIONS;

  public boolean variesCores() {
    return this == STRONG || this == WEAK;
  }
}
