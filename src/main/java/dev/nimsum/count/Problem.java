package dev.nimsum.count;

/** What an operator should look into, on an executor or a host. docs/cluster.md explains each. */
public enum Problem {
  WRONG,
  SLOW,
  LOST,
  FAILING,
  STUCK,
  IDLE,
  MISSING,
  UNREACHABLE,
  FALLBACK
}
