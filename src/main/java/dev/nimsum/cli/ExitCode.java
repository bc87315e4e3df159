package dev.nimsum.cli;

import dev.nimsum.job.Verdict;

/** The exit codes of every command. */
final class ExitCode {
  static final int OK = 0;
  static final int UNFINISHED = 1;
  static final int USAGE = 2;
  static final int MISMATCH = 3;

  private ExitCode() {}

  static int of(Verdict verdict) {
    return switch (verdict) {
      case VERIFIED -> OK;
      case INCOMPLETE -> UNFINISHED;
      case MISMATCH -> MISMATCH;
    };
  }
}
