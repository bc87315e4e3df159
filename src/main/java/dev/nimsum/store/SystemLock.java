package dev.nimsum.store;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The operating system's lock on a file in the folder. */
public final class SystemLock implements FolderLock {
  private static final String FILE = ".nimsum.lock";

  /** Closing any channel to a file drops this JVM's lock on it, so none is opened twice. */
  private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

  private final Path file;
  private final FileChannel channel;

  private SystemLock(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  public static Optional<FolderLock> tryFor(Path folder) throws IOException {
    Path file = Files.createDirectories(folder).resolve(FILE);
    if (!HELD_HERE.add(file)) {
      return Optional.empty();
    }
    FileChannel channel = null;
    boolean held = false;
    try {
      file.toFile().createNewFile();
      Object identity = identityOf(file);
      channel = FileChannel.open(file, StandardOpenOption.WRITE);
      // A holder deletes the file before it lets go, and a lock on a deleted file is worthless.
      held = channel.tryLock() != null && Objects.equals(identity, identityOf(file));
      return held ? Optional.of(new SystemLock(file, channel)) : Optional.empty();
    } catch (NoSuchFileException holderWasJustLeaving) {
      return Optional.empty();
    } finally {
      if (!held) {
        IOUtils.closeQuietly(channel);
        HELD_HERE.remove(file);
      }
    }
  }

  private static @Nullable Object identityOf(Path file) throws IOException {
    return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
  }

  @Override
  public void close() {
    FileUtils.deleteQuietly(file.toFile());
    IOUtils.closeQuietly(channel);
    HELD_HERE.remove(file);
  }
}
