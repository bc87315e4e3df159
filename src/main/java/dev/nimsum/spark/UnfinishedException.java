package dev.nimsum.spark;

import static java.util.Objects.requireNonNullElse;

import java.lang.reflect.InaccessibleObjectException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** A run could not finish. The message is one line for the operator. */
public final class UnfinishedException extends Exception {
  private static final String ADVICE_ON_MODULES =
      "this JVM keeps modules closed that Spark needs; give spark-submit --driver-java-options"
          + " '--add-opens=java.base/sun.nio.ch=ALL-UNNAMED"
          + " --add-opens=java.base/java.lang=ALL-UNNAMED'";

  public UnfinishedException(String message) {
    this(message, null);
  }

  private UnfinishedException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  static UnfinishedException causedBy(String what, Throwable cause) {
    String reason = isOfAClosedModule(cause) ? ADVICE_ON_MODULES : reasonOf(cause);
    return new UnfinishedException(what + ": " + reason, cause);
  }

  /** Tells whether another attempt would fail in the same way. */
  public boolean isPermanent() {
    return isOfAClosedModule(this);
  }

  /** Spark 3.5 forgets to open the JDK's modules for a driver that a standalone worker starts. */
  private static boolean isOfAClosedModule(Throwable failure) {
    Throwable root = ExceptionUtils.getRootCause(failure);
    return root instanceof IllegalAccessError || root instanceof InaccessibleObjectException;
  }

  /** Returns the first line of what lies at the bottom of a failure. */
  public static String reasonOf(Throwable failure) {
    Throwable root = ExceptionUtils.getRootCause(failure);
    return requireNonNullElse(root.getMessage(), root.toString()).lines().findFirst().orElse("");
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
