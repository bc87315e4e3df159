package dev.nimsum.cluster;

import dev.nimsum.testing.Shell;
import java.nio.file.Path;

/** A Java that starts Spark quickly: see src/cluster/quick-java. */
final class QuickJava {
  static final Path HOME = Shell.PROJECT.resolve("target/quick-java");

  private QuickJava() {}

  /** Returns a shell that has this Java, and one of the project's Sparks. */
  static Shell shell(Path folder, String sparkHome) throws Exception {
    Path spark = Shell.PROJECT.resolve(sparkHome);
    Shell shell = new Shell(folder).with("SPARK_HOME", spark);
    shell.start(Shell.PROJECT.resolve("src/cluster/quick-java"), spark).expect(0);
    // With no cache, the launcher makes no archive of its own.
    return shell.with("JAVA_HOME", HOME).with("XDG_CACHE_HOME", "/dev/null");
  }
}
