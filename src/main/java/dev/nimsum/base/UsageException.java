package dev.nimsum.base;

/** The user asked for something that cannot be done. The message says why, in one line. */
public final class UsageException extends IllegalArgumentException {
  public UsageException(String message) {
    super(message);
  }

  public UsageException(String message, Throwable cause) {
    super(message, cause);
  }
}
