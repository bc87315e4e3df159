package dev.nimsum.check.workload;

import static dev.nimsum.base.Figures.metric;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.nimsum.base.Timer;
import dev.nimsum.check.verdict.Hardware;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import org.apache.commons.collections4.SetUtils;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;

/** Writes one file for a moment, and reads it back. */
final class DiskProbe {
  private static final int BLOCK = 4 << 20;
  private static final int PAGE = 4096;
  private static final OpenOption DIRECT = com.sun.nio.file.ExtendedOpenOption.DIRECT;

  /** Spark's jobs would fill a directory with less room, and it leaves too little to test. */
  private static final long LEAST_FREE_BYTES = 100_000_000;

  /** What is written to a directory that is not timed. */
  private static final long BRIEF_BYTES = 16 << 20;

  private static final long MOST_BYTES = 1L << 30;
  static final double WRITE_SECONDS = 0.75;

  record Result(
      long bytes, double writeSeconds, double readSeconds, long wrongBlocks, boolean direct)
      implements Serializable {}

  private DiskProbe() {}

  static Result run(Hardware.Directory place, boolean timed, boolean spoiled) throws IOException {
    Path directory = Files.createDirectories(Path.of(place.path()));
    Path file = directory.resolve("nimsum-" + UUID.randomUUID());
    FileStore store = Files.getFileStore(directory);
    // ZFS and NFS want whole records, which are larger than a page.
    int alignment = (int) Math.max(PAGE, Math.min(BLOCK, Long.highestOneBit(store.getBlockSize())));
    // The name is removed as soon as the file is open, so not even a killed executor leaves it.
    Set<OpenOption> options = new HashSet<>(Set.of(CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE));
    boolean direct = allowsDirect(file, options, alignment);
    if (direct) {
      options.add(DIRECT);
    }
    try (FileChannel channel = FileChannel.open(file, options)) {
      long free = store.getUsableSpace();
      if (free < LEAST_FREE_BYTES) {
        throw new IOException("it has only " + metric((double) free, "B") + " free");
      }
      long room = place.inMemory() ? Math.min(free, ThisHost.spareMemoryBytes()) : free;
      long mostBytes = Math.min(timed ? MOST_BYTES : BRIEF_BYTES, room / 10);
      return run(channel, mostBytes, alignment, spoiled, direct);
    }
  }

  private static boolean allowsDirect(Path file, Set<OpenOption> options, int alignment)
      throws IOException {
    try (FileChannel channel = FileChannel.open(file, SetUtils.union(options, Set.of(DIRECT)))) {
      return channel.write(aligned(alignment, alignment)) == alignment;
    } catch (IOException | UnsupportedOperationException refused) {
      return false;
    } finally {
      FileUtils.deleteQuietly(file.toFile());
    }
  }

  private static Result run(
      FileChannel channel, long mostBytes, int alignment, boolean spoiled, boolean direct)
      throws IOException {
    int size = (int) Math.max(alignment, Math.min(BLOCK, mostBytes) / alignment * alignment);
    byte[] noise = new byte[size];
    new SplittableRandom().nextBytes(noise);
    ByteBuffer written = aligned(size, alignment).put(noise);
    ByteBuffer read = aligned(size, alignment);

    long blocks = 0;
    Timer writing = Timer.start();
    do {
      stamp(written, spoiled ? ~blocks : blocks);
      while (written.hasRemaining()) {
        channel.write(written);
      }
      if (!direct) {
        // Or the page cache would take in more than a slow disk can write in the time allowed.
        channel.force(false);
      }
    } while ((++blocks + 1) * size <= mostBytes && writing.seconds() < WRITE_SECONDS);
    channel.force(true);
    double writeSeconds = writing.seconds();

    // Only the reading is timed. Even a slow disk gives at least a block in the time allowed.
    long wrong = 0;
    long checked = 0;
    double readSeconds = 0;
    channel.position(0);
    for (; checked < blocks && readSeconds < 4 * WRITE_SECONDS; checked++) {
      Timer reading = Timer.start();
      IOUtils.readFully(channel, read.clear());
      readSeconds += reading.seconds();
      stamp(written, checked);
      wrong += read.flip().equals(written) ? 0 : 1;
    }
    return new Result(checked * size, writeSeconds * checked / blocks, readSeconds, wrong, direct);
  }

  /** Makes every page unlike any other, so that a misplaced one shows and none is deduplicated. */
  private static void stamp(ByteBuffer buffer, long block) {
    buffer.clear();
    for (int at = 0; at < buffer.limit(); at += PAGE) {
      buffer.putLong(at, block * BLOCK + at);
    }
  }

  private static ByteBuffer aligned(int size, int alignment) {
    return ByteBuffer.allocateDirect(size + alignment).alignedSlice(alignment).slice(0, size);
  }
}
