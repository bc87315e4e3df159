package dev.nimsum.check.record;

/** A check's verdict. */
public enum Health {
  HEALTHY,
  UNHEALTHY,
  MISMATCH,
  INCOMPLETE
}
