package dev.nimsum.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.nimsum.spark.FakeSpark;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.NavigableMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BiConsumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/** A Hadoop file system in memory, on which a test decides what becomes of each call. */
public final class MemoryStore extends FileSystem {
  private static final Map<String, Connection> CONNECTIONS = new ConcurrentHashMap<>();

  /** How a store replaces a file. The product tells that from the scheme. */
  public enum Kind {
    RENAMES("memoryhdfs"),
    UPLOADS("s3");

    private final String scheme;

    Kind(String scheme) {
      this.scheme = scheme;
      FakeSpark.addFileSystem(scheme, MemoryStore.class);
    }
  }

  /** Runs before a call takes effect, and may fail it or hold it up. */
  public interface Gate {
    void pass(String call, String path) throws IOException;
  }

  /** The files, which several drivers share. A folder exists for as long as a file is in it. */
  public static final class Disk {
    public final NavigableMap<String, String> files = new ConcurrentSkipListMap<>();

    /** Hears of each file's new text before it is there, and of null for one that goes. */
    public BiConsumer<String, String> onChange = (path, text) -> {};

    public Connection connect(Kind kind, Gate gate) {
      String host = UUID.randomUUID().toString();
      CONNECTIONS.put(host, new Connection(this, kind, gate, host));
      return CONNECTIONS.get(host);
    }

    private void set(String path, String text) {
      onChange.accept(path, text);
      files.compute(path, (name, old) -> text);
    }

    private NavigableMap<String, String> below(String folder) {
      String prefix = folder.endsWith("/") ? folder : folder + "/";
      return files.subMap(prefix, true, prefix + Character.MAX_VALUE, false);
    }
  }

  /** One driver's way to a disk. */
  public record Connection(Disk disk, Kind kind, Gate gate, String host) implements AutoCloseable {
    public String uri(String path) {
      return kind.scheme + "://" + host + path;
    }

    @Override
    public void close() {
      CONNECTIONS.remove(host);
    }
  }

  private Connection connection;
  private Disk disk;
  private URI root;

  @Override
  public void initialize(URI name, Configuration conf) throws IOException {
    connection = CONNECTIONS.get(name.getHost());
    disk = connection.disk;
    root = URI.create(connection.uri("/"));
    call("connect", new Path("/"));
  }

  private String call(String call, Path file) throws IOException {
    String path = file.toUri().getPath();
    connection.gate.pass(call, path);
    return path;
  }

  private String textOf(String path) throws FileNotFoundException {
    String text = disk.files.get(path);
    if (text == null) {
      throw new FileNotFoundException(path);
    }
    return text;
  }

  @Override
  public FSDataInputStream open(Path file, int buffer) throws IOException {
    return new FSDataInputStream(new Reader(textOf(call("open", file))));
  }

  @Override
  public FSDataOutputStream create(
      Path file,
      FsPermission mode,
      boolean overwrite,
      int buffer,
      short copies,
      long block,
      Progressable progress)
      throws IOException {
    String path = call("create", file);
    boolean uploads = connection.kind == Kind.UPLOADS;
    if (!uploads) {
      disk.set(path, "");
    }
    ByteArrayOutputStream content =
        new ByteArrayOutputStream() {
          @Override
          public void close() throws IOException {
            call("close", file);
            if (uploads || disk.files.containsKey(path)) {
              disk.set(path, toString(UTF_8));
            }
          }
        };
    return new FSDataOutputStream(content, null);
  }

  @Override
  public boolean rename(Path from, Path to) {
    throw new UnsupportedOperationException("this rename would not replace a file");
  }

  @Override
  @SuppressWarnings("deprecation") // It is the one that HDFS replaces a file with.
  protected void rename(Path from, Path to, Options.Rename... options) throws IOException {
    String source = call("rename", from);
    disk.set(to.toUri().getPath(), textOf(source));
    disk.set(source, null);
  }

  @Override
  public boolean delete(Path file, boolean recursive) throws IOException {
    String path = call("delete", file);
    boolean isThere = disk.files.containsKey(path);
    if (isThere) {
      disk.set(path, null);
    }
    return isThere;
  }

  @Override
  public FileStatus[] listStatus(Path folder) throws IOException {
    String path = call("list", folder);
    if (disk.below(path).isEmpty()) {
      throw new FileNotFoundException(path);
    }
    return disk.below(path).keySet().stream()
        .map(name -> status(name, false))
        .toArray(FileStatus[]::new);
  }

  @Override
  public FileStatus getFileStatus(Path file) throws IOException {
    String path = call("status", file);
    boolean isFolder = file.isRoot() || !disk.below(path).isEmpty();
    if (!isFolder) {
      textOf(path);
    }
    return status(path, isFolder);
  }

  private static FileStatus status(String path, boolean isFolder) {
    return new FileStatus(0, isFolder, 1, 1, System.currentTimeMillis(), new Path(path));
  }

  @Override
  public URI getUri() {
    return root;
  }

  @Override
  public Path getWorkingDirectory() {
    return new Path(root);
  }

  @Override
  public void setWorkingDirectory(Path folder) {}

  @Override
  public boolean mkdirs(Path folder, FsPermission mode) {
    return true;
  }

  @Override
  public FSDataOutputStream append(Path file, int buffer, Progressable progress) {
    throw new UnsupportedOperationException("a file is only ever written whole");
  }

  private static final class Reader extends FSInputStream {
    private final ByteArrayInputStream bytes;

    Reader(String text) {
      bytes = new ByteArrayInputStream(text.getBytes(UTF_8));
    }

    @Override
    public int read() {
      return bytes.read();
    }

    @Override
    public int read(byte[] into, int offset, int length) {
      return bytes.read(into, offset, length);
    }

    @Override
    public void seek(long position) {
      throw new UnsupportedOperationException("a file is only ever read whole");
    }

    @Override
    public long getPos() {
      return 0;
    }

    @Override
    public boolean seekToNewSource(long position) {
      return false;
    }
  }
}
