package dev.nimsum.kernel;

/** The kernel that a user asks for. */
public enum KernelChoice {
  AUTO,
  VECTOR,
  SCALAR,
  LOOP
}
