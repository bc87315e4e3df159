package dev.nimsum.store;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * Local files and mounts, through {@code java.nio}. Hadoop's own class takes a file that cannot be
 * read for one that is absent, and copies a file that it cannot rename.
 */
final class LocalFiles extends RawLocalFileSystem {
  LocalFiles(Configuration conf) throws IOException {
    initialize(getUri(), conf);
  }

  java.nio.file.Path local(Path file) {
    return pathToFile(file).toPath();
  }

  @Override
  public FileStatus getFileStatus(Path file) throws IOException {
    try {
      PosixFileAttributes is = Files.readAttributes(local(file), PosixFileAttributes.class);
      return new FileStatus(
          is.size(),
          is.isDirectory(),
          1,
          0,
          is.lastModifiedTime().toMillis(),
          0,
          FsPermission.valueOf("-" + PosixFilePermissions.toString(is.permissions())),
          is.owner().getName(),
          is.group().getName(),
          file);
    } catch (NoSuchFileException absent) {
      throw new FileNotFoundException(file.toString());
    } catch (FileSystemException e) {
      // Only the error's text would tell, and that is in the user's language.
      if (!file.isRoot() && !getFileStatus(file.getParent()).isDirectory()) {
        throw new ParentNotDirectoryException(file.getParent() + " is not a folder");
      }
      throw e;
    }
  }

  @Override
  public FSDataOutputStream create(Path file, boolean overwrite) throws IOException {
    try {
      Files.createDirectories(local(file.getParent()));
      Files.createFile(local(file));
    } catch (FileSystemException e) {
      throw isReadOnly(file) ? new AccessDeniedException(null, null, e.getReason()) : e;
    }
    return super.create(file, true);
  }

  private boolean isReadOnly(Path file) throws IOException {
    return exists(file)
        ? Files.getFileStore(local(file)).isReadOnly()
        : isReadOnly(file.getParent());
  }

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    Files.move(local(from), local(to), StandardCopyOption.ATOMIC_MOVE);
    return true;
  }

  @Override
  public boolean delete(Path file, boolean recursive) throws IOException {
    return Files.deleteIfExists(local(file));
  }
}
