package dev.nimsum.store;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.security.AccessControlException;

/** A store gave an error or no answer. That says nothing about what it holds. */
public final class StoreFailure extends IOException {
  /** All that waiting cannot mend. */
  private static final List<Class<?>> PERMANENT =
      List.of(
          URISyntaxException.class,
          InvalidPathException.class,
          org.apache.hadoop.fs.InvalidPathException.class,
          UnsupportedFileSystemException.class,
          ClassNotFoundException.class,
          ParentNotDirectoryException.class,
          AccessDeniedException.class,
          AccessControlException.class);

  StoreFailure(String message, Throwable cause) {
    super(message, cause);
  }

  /** Tells whether the store gave no answer, as against an error that may be one file's own. */
  public boolean isSilence() {
    return getCause() instanceof TimeoutException || getCause() instanceof InterruptedException;
  }

  static boolean isPermanent(Throwable error) {
    // Hadoop wraps a missing class, and a bad URI, in an unchecked exception. What it wraps in a
    // checked one, such as a refused login, may pass.
    Throwable told =
        error instanceof IOException ? error : Objects.requireNonNullElse(error.getCause(), error);
    return PERMANENT.stream().anyMatch(cause -> cause.isInstance(told));
  }

  /** Says in one line what lies at the bottom of an error. */
  static String reasonOf(Throwable error) {
    Throwable root = ExceptionUtils.getRootCause(error);
    String message =
        root instanceof FileSystemException file ? file.getReason() : root.getMessage();
    String fallback = root instanceof AccessDeniedException ? "Permission denied" : root.toString();
    String reason =
        Objects.requireNonNullElse(message, fallback)
            .replaceFirst("(?s)\n.*", "")
            .replaceFirst("\\S*" + Replacement.TEMPORARY + " ?", "");
    boolean full = reason.matches("(?i).*(no space|quota).*");
    return reason + (full ? "; make room there, or choose another place" : "");
  }
}
