package dev.nimsum.store;

import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;

/** Keeps a second run out of a folder. It ends with its holder, however that one ends. */
public interface FolderLock extends Closeable {
  /** On any other mount, such as NFS, a lock may hold only among the processes of one client. */
  String LOCAL_MOUNTS = "ext[234]|xfs|btrfs|zfs|f2fs|tmpfs|overlay|apfs";

  /** Returns the lock, or nothing if a live run has it. */
  static Optional<FolderLock> tryFor(Location folder) throws IOException, InterruptedException {
    return folder.mountType().matches(LOCAL_MOUNTS)
        ? folder.call("lock", () -> SystemLock.tryFor(folder.localPath().orElseThrow()))
        : Lease.tryFor(folder, Lease.TERM);
  }
}
