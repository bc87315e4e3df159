package dev.nimsum.check.verdict;

import dev.nimsum.base.ExitCode;

/** A check's verdict. */
public enum Health {
  HEALTHY,
  UNHEALTHY,
  MISMATCH,
  INCOMPLETE;

  public int exitCode() {
    return switch (this) {
      case HEALTHY -> ExitCode.OK;
      case UNHEALTHY -> ExitCode.UNFIT;
      case MISMATCH -> ExitCode.MISMATCH;
      case INCOMPLETE -> ExitCode.UNFINISHED;
    };
  }
}
