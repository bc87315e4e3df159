package dev.nimsum.submit;

import dev.nimsum.base.Daemons;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * Lets a driver notice that its submitter was killed. The submitter holds a lock on a file, which
 * the system releases however the process ends.
 */
public final class SubmitterLock implements AutoCloseable {
  public static final String SETTING = "spark.nimsum.lifeline";

  private final Path file;
  private final FileChannel channel;

  private SubmitterLock(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  static SubmitterLock hold() throws IOException {
    Path file = Files.createTempFile("nimsum", ".lock");
    FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE);
    channel.lock();
    return new SubmitterLock(file, channel);
  }

  String setting() {
    return SETTING + "=" + file;
  }

  public static void follow(String name, Runnable whenKilled) {
    Daemons.start(
        "submitter-watch",
        () -> {
          try (FileChannel channel = FileChannel.open(Path.of(name), StandardOpenOption.WRITE)) {
            channel.lock();
            whenKilled.run();
            Files.delete(Path.of(name));
          } catch (IOException ignored) {
            // A site's spark-submit may run the driver as another user, or in a container.
          }
        });
  }

  @Override
  public void close() throws IOException {
    channel.close();
    Files.deleteIfExists(file);
  }
}
