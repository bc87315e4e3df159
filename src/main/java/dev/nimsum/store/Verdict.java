package dev.nimsum.store;

import dev.nimsum.base.ExitCode;

/** How a run ended. A wrong count outweighs an unfinished run. */
public enum Verdict {
  VERIFIED,
  MISMATCH,
  INCOMPLETE;

  public int exitCode() {
    return switch (this) {
      case VERIFIED -> ExitCode.OK;
      case MISMATCH -> ExitCode.MISMATCH;
      case INCOMPLETE -> ExitCode.UNFINISHED;
    };
  }

  public static Verdict of(boolean mismatch, boolean finished) {
    if (mismatch) {
      return MISMATCH;
    }
    return finished ? VERIFIED : INCOMPLETE;
  }
}
