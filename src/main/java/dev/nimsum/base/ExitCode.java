package dev.nimsum.base;

/** The exit codes of every command. */
public final class ExitCode {
  public static final int OK = 0;
  public static final int UNFINISHED = 1;
  public static final int USAGE = 2;
  public static final int MISMATCH = 3;

  public static final int UNFIT = 4;

  private ExitCode() {}

  public static void exit(int code) {
    // YARN takes System.exit(0) for a failure.
    if (code != OK) {
      System.exit(code);
    }
  }
}
