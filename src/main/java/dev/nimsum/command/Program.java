package dev.nimsum.command;

import dev.nimsum.spark.Spark;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The program that a command is part of. */
public interface Program {
  /** Returns what products have to say in other commands, each of which picks its own type. */
  List<?> hooks();

  /** Returns the caller's context, if the command runs in someone else's JVM. */
  @Nullable Spark borrowed();
}
