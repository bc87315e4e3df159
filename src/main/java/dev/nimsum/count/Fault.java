package dev.nimsum.count;

import java.util.Locale;

/** A drill: a fault on the executor's side, for the ordinary checks to find. */
public enum Fault {
  /** The first partition's count is one too high, once. */
  OFF_BY_ONE,
  /** The executor that gets the first partition answers zero to everything. */
  ZERO;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
