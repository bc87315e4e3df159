package dev.nimsum.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.nimsum.base.UsageException;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.lang3.function.FailableBooleanSupplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathIOException;
import org.jspecify.annotations.Nullable;

/**
 * A file or folder on any Hadoop file system. A file is only ever written whole. What is absent is
 * an answer; what cannot be read is a {@link StoreFailure}.
 */
public final class Location {
  private static final int MAX_BYTES = 256 << 20;
  private static final int MOST_READS = 3;

  /** Hidden files, and what file systems, desktops and storage boxes put in a folder unasked. */
  private static final Pattern LITTER =
      Pattern.compile(
          "(?si)\\..*|lost\\+found|Thumbs\\.db|desktop\\.ini|\\$RECYCLE\\.BIN|System Volume Information"
              + "|__MACOSX|@eaDir|#recycle|#snapshot|~snapshot|Icon\r");

  private final FileSystem fs;
  private final Path path;
  final StoreWait wait;

  private Location(FileSystem fs, Path path, StoreWait wait) {
    this.wait = wait;
    this.fs = fs;
    this.path = path;
  }

  /** Resolves a URI or path. A relative local path starts at {@code workingDirectory}. */
  public static Location of(String uri, Configuration conf, String workingDirectory, StoreWait wait)
      throws IOException {
    FileNames.requireUsable(uri);
    return wait.call("use " + uri, uri, () -> resolve(uri, conf, workingDirectory, wait));
  }

  private static Location resolve(
      String uri, Configuration conf, String workingDirectory, StoreWait wait) throws IOException {
    // Hadoop would take the colon in a plain name, such as a time of day, for a scheme.
    Path path = uri.matches("[a-zA-Z][\\w+.-]*:/.*") ? new Path(uri) : new Path(null, null, uri);
    FileSystem fs = path.getFileSystem(conf);
    if (fs.getUri().getScheme().equals("file")) {
      // The canonical path writes through a symbolic link.
      String file = new Path(new Path(workingDirectory), path).toUri().getPath();
      Path canonical = new Path(java.nio.file.Path.of(file).toFile().getCanonicalPath());
      return new Location(new LocalFiles(conf), canonical, wait);
    }
    return new Location(fs, fs.makeQualified(path), wait);
  }

  /** Makes a call to this store. {@code verb} says what it does with this place. */
  <T> T call(String verb, Callable<T> call) throws IOException {
    return wait.call(verb + " " + this, parent().toString(), call);
  }

  public Location resolve(String name) {
    return new Location(fs, new Path(path, new Path(null, null, name)), wait);
  }

  public String name() {
    return path.getName();
  }

  /** Returns the folder that this is in. The root is its own. */
  Location parent() {
    return path.isRoot() ? this : new Location(fs, path.getParent(), wait);
  }

  Replacement replacement() {
    return new Replacement(fs, path);
  }

  public Optional<java.nio.file.Path> localPath() {
    return fs instanceof LocalFiles files ? Optional.of(files.local(path)) : Optional.empty();
  }

  public boolean exists() throws IOException {
    return status().isPresent();
  }

  public boolean isFolder() throws IOException {
    return status().filter(FileStatus::isDirectory).isPresent();
  }

  Optional<FileStatus> status() throws IOException {
    return call("read", this::statusNow);
  }

  private Optional<FileStatus> statusNow() throws IOException {
    for (Path place : path.isRoot() ? List.of(path) : replacement().places()) {
      try {
        return Optional.of(fs.getFileStatus(place));
      } catch (FileNotFoundException ignored) {
        // It may be in the next place.
      }
    }
    return Optional.empty();
  }

  /** Returns the sorted names in this folder, litter aside; none if it does not exist. */
  public List<String> list() throws IOException {
    return names().stream().filter(name -> !LITTER.matcher(name).matches()).toList();
  }

  /** Returns what this folder has under names that match. */
  public List<Location> find(String pattern) throws IOException {
    return names().stream()
        .filter(Pattern.compile(pattern).asMatchPredicate())
        .map(this::resolve)
        .toList();
  }

  private List<String> names() throws IOException {
    return wait.call(
        "list " + this,
        toString(),
        () -> {
          try (Stream<String> names =
              fs instanceof LocalFiles files
                  ? Files.list(files.local(path)).map(file -> file.getFileName().toString())
                  : Stream.of(fs.listStatus(path)).map(file -> file.getPath().getName())) {
            return names.sorted().toList();
          } catch (FileNotFoundException | NoSuchFileException absent) {
            return List.of();
          }
        });
  }

  /** Returns the type of the mount that this is or would be on, such as ext4, if it is local. */
  public String mountType() throws IOException {
    Optional<java.nio.file.Path> local = localPath();
    if (local.isEmpty()) {
      return "";
    }
    return exists()
        ? call("read", () -> Files.getFileStore(local.get()).type())
        : parent().mountType();
  }

  /** Returns the file's text, or nothing if it is absent. */
  public Optional<String> read() throws IOException {
    return call("read", () -> readNow(MOST_READS));
  }

  private Optional<String> readNow(int tries) throws IOException {
    Optional<FileStatus> status = ordinaryFile();
    if (status.isEmpty()) {
      return Optional.empty();
    }
    try (InputStream file = fs.open(status.get().getPath())) {
      return Optional.of(decode(file));
    } catch (FileNotFoundException | PathIOException replacedMeanwhile) {
      // S3A fails the read of an object that is replaced, and does not try again.
      if (tries == 1) {
        throw replacedMeanwhile;
      }
      return readNow(tries - 1);
    }
  }

  /** A rename would replace a device, such as /dev/null, and a pipe would block a read. */
  private Optional<FileStatus> ordinaryFile() throws IOException {
    Optional<FileStatus> status = statusNow();
    if (status.isPresent() && (status.get().isDirectory() || isSpecial())) {
      throw new UsageException(this + " is not an ordinary file");
    }
    return status;
  }

  private boolean isSpecial() throws IOException {
    return fs instanceof LocalFiles files
        && Files.readAttributes(files.local(path), BasicFileAttributes.class).isOther();
  }

  /** Reads text in UTF-8, or in the UTF-16 that a Windows shell's redirection writes. */
  @SuppressWarnings("deprecation") // A vendor's Spark may bring a commons-io that has no builder.
  public static String decode(InputStream file) throws IOException {
    BOMInputStream in =
        new BOMInputStream(
            file, ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE);
    byte[] bytes = in.readNBytes(MAX_BYTES + 1);
    if (bytes.length > MAX_BYTES) {
      throw new UsageException("a file is larger than " + (MAX_BYTES >> 20) + " MB");
    }
    return new String(bytes, in.hasBOM() ? in.getBOMCharsetName() : UTF_8.name());
  }

  /** Replaces the file. A reader sees the old text or the new; a failure leaves the old. */
  public void write(String text) throws IOException {
    writeWhile(null, text);
  }

  /** Writes only if another file is still there at the last moment, and tells whether it was. */
  boolean writeWhile(@Nullable Location other, String text) throws IOException {
    // A write that was given up must not wake later, and replace a newer one.
    AtomicBoolean isAwaited = new AtomicBoolean(true);
    FailableBooleanSupplier<IOException> isWanted =
        () -> (other == null || fs.exists(other.path)) && isAwaited.get();
    try {
      return call("write", () -> replacement().write(text.getBytes(UTF_8), isWanted));
    } finally {
      isAwaited.set(false);
    }
  }

  /** Tries a write as near to this file as there is a folder, and leaves nothing behind. */
  public void requireWritable() throws IOException {
    call("write", this::tryAWrite);
  }

  private boolean tryAWrite() throws IOException {
    if (ordinaryFile().filter(file -> file.getLen() > 0).isPresent()) {
      requireNoOwnLog();
    }
    Path near = path;
    while (!replacement().isUpload() && !fs.exists(near.getParent())) {
      near = near.getParent();
    }
    Path anyName = new Path(near.getParent(), "probe");
    Replacement probe = new Replacement(fs, new Replacement(fs, anyName).temporary());
    try {
      // Twice, since replacing a file takes more than creating one.
      probe.write(new byte[1], () -> true);
      return probe.write(new byte[1], () -> true);
    } finally {
      probe.deleteQuietly(probe.target());
    }
  }

  private void requireNoOwnLog() throws IOException {
    for (String stream : List.of("/dev/stdout", "/dev/stderr")) {
      if (localPath().equals(Optional.of(new File(stream).getCanonicalFile().toPath()))) {
        throw new UsageException(
            "cannot write " + this + ": this process's " + stream + " goes there");
      }
    }
  }

  void delete() throws IOException {
    call("delete", () -> fs.delete(path, false));
  }

  /** Deletes this file or empty folder if it can at once. For files whose staying does no harm. */
  void deleteQuietly() throws IOException {
    call("delete", () -> replacement().deleteQuietly(path));
  }

  /** Deletes what killed writers left in this folder. */
  void deleteTemporariesBefore(Instant time) throws IOException {
    for (Location file : find(Replacement.TEMPORARY)) {
      if (file.status().filter(is -> is.getModificationTime() < time.toEpochMilli()).isPresent()) {
        file.deleteQuietly();
      }
    }
  }

  @Override
  public String toString() {
    return path.toString();
  }
}
