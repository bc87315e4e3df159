package dev.nimsum.store;

import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import org.apache.commons.lang3.function.FailableBooleanSupplier;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.StreamCapabilities;

/** Replaces a file so that a reader sees the old text or the new, and a failure leaves the old. */
record Replacement(FileSystem fs, Path target) {
  static final String TEMPORARY = "\\.nimsum-.*\\.tmp";

  /** Tells whether the store has no folders, and shows an upload only once it is complete. */
  boolean isUpload() {
    return fs.getUri().getScheme().matches("s3[an]?|gs|oss|cosn?|obs");
  }

  private boolean isHdfs() {
    return fs.getUri().getScheme().endsWith("hdfs");
  }

  /** Returns where to look for the file. One that is moved aside may be back by the second look. */
  List<Path> places() {
    return isUpload() || isHdfs() || fs instanceof LocalFiles
        ? List.of(target)
        : List.of(target, aside(), target);
  }

  /** Where the old file is for a moment, on a store that cannot rename over it. */
  private Path aside() {
    return sibling(".nimsum-" + target.getName() + ".old");
  }

  /** Starts the names of the hidden files that belong to this one, however long its own is. */
  String hiddenPrefix() {
    return ".nimsum-" + HexFormat.of().toHexDigits(target.getName().hashCode()) + "-";
  }

  Path temporary() {
    return sibling(hiddenPrefix() + UUID.randomUUID() + ".tmp");
  }

  private Path sibling(String name) {
    return new Path(target.getParent(), new Path(null, null, name));
  }

  /** Asks {@code isWanted} just before the new text would show, and returns its answer. */
  boolean write(byte[] bytes, FailableBooleanSupplier<IOException> isWanted) throws IOException {
    if (isUpload()) {
      return upload(bytes, isWanted);
    }
    Path temporary = temporary();
    boolean isMoved = false;
    try {
      try (FSDataOutputStream out = fs.create(temporary, false)) {
        if (fs.exists(target)) {
          inherit(temporary, fs.getFileStatus(target));
        }
        out.write(bytes);
        if (out.hasCapability(StreamCapabilities.HSYNC)) {
          out.hsync();
        }
      }
      if (isWanted.getAsBoolean()) {
        moveIntoPlace(temporary);
        isMoved = true;
      }
      return isMoved;
    } finally {
      if (!isMoved) {
        deleteQuietly(temporary);
      }
    }
  }

  private boolean upload(byte[] bytes, FailableBooleanSupplier<IOException> isWanted)
      throws IOException {
    FSDataOutputStream out = fs.create(target, true);
    // Not closed if the write fails, since closing is what publishes it.
    out.write(bytes);
    boolean publishes = isWanted.getAsBoolean();
    if (publishes) {
      out.close();
    }
    return publishes;
  }

  /** Takes over the mode of the file that this one will replace, and if allowed its owner. */
  private void inherit(Path file, FileStatus old) throws IOException {
    fs.setPermission(file, old.getPermission());
    try {
      fs.setOwner(file, null, old.getGroup());
      fs.setOwner(file, old.getOwner(), null);
    } catch (IOException ignored) {
      // Only a superuser may give a file away.
    }
  }

  private void moveIntoPlace(Path file) throws IOException {
    if (isHdfs()) {
      FileUtil.rename(fs, file, target, Options.Rename.OVERWRITE);
    } else if (fs instanceof LocalFiles || !fs.exists(target)) {
      rename(file, target);
    } else {
      fs.delete(aside(), false);
      rename(target, aside());
      try {
        rename(file, target);
      } catch (IOException e) {
        // If this fails too, readers still find the old file where it is.
        fs.rename(aside(), target);
        throw e;
      }
      deleteQuietly(aside());
    }
  }

  private void rename(Path from, Path to) throws IOException {
    if (!fs.rename(from, to)) {
      throw new IOException("the store refused to rename a file");
    }
  }

  boolean deleteQuietly(Path file) {
    try {
      return fs.delete(file, false);
    } catch (IOException | RuntimeException theNextRunTriesAgain) {
      return false;
    }
  }
}
