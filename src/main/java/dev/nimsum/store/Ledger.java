package dev.nimsum.store;

import dev.nimsum.base.UsageException;
import dev.nimsum.range.Range;
import dev.nimsum.range.RangeSet;
import java.io.IOException;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.apache.commons.lang3.function.FailableRunnable;

/**
 * A folder that records which ranges of a job are verified.
 *
 * <p>Each save is a new, complete {@link Snapshot}; the ledger's content is the union of them all.
 * A file is deleted only once two later ones hold all it held. So one damaged file costs seconds,
 * the folder stays small, and drivers that share it need no lock.
 */
public final class Ledger {

  private static final int COPIES = 2;
  private static final String SNAPSHOT_NAME = "ranges-[0-9a-f-]{36}-[0-9]+\\.ledger";
  private static final String RECORD_NAME = "(mismatch|reported|run)-[0-9a-f-]{36}\\.json";
  private static final String RECOUNTED = "; what only it recorded is computed again";

  private final Location folder;
  private final String job;
  private final Function<Range, BigInteger> exactCount;
  private final String writer = UUID.randomUUID().toString();
  private final RangeSet verified = new RangeSet();
  private final List<String> warnings = new ArrayList<>();
  private final List<String> unreadable = new ArrayList<>();
  private final Deque<Location> snapshots = new ArrayDeque<>();
  private long saves;
  private boolean unsaved;

  private Ledger(Location folder, String job, Function<Range, BigInteger> exactCount) {
    this.folder = folder;
    this.job = job;
    this.exactCount = exactCount;
  }

  /**
   * Reads a ledger, or starts an empty one. Changes no file.
   *
   * @throws UsageException if the folder holds anything but this job's ledger
   */
  public static Ledger open(Location folder, String job, Function<Range, BigInteger> exactCount)
      throws IOException {
    Ledger ledger = new Ledger(folder, job, exactCount);
    try {
      ledger.load();
    } catch (UsageException e) {
      throw new UsageException("cannot use " + folder + " as the ledger: " + e.getMessage(), e);
    }
    ledger.nextSnapshot().requireWritable();
    // Writing a large ledger takes seconds, so one that is tidy and sound is not written again.
    ledger.unsaved = ledger.snapshots.size() != COPIES || !ledger.warnings.isEmpty();
    return ledger;
  }

  private void load() throws IOException {
    if (folder.exists() && !folder.isFolder()) {
      throw new UsageException("it is not a folder");
    }
    List<String> names = folder.list();
    if (!names.isEmpty()
        && names.stream().noneMatch(name -> name.matches(SNAPSHOT_NAME + "|" + RECORD_NAME))) {
      throw new UsageException("it holds unrelated files, such as " + names.get(0));
    }
    Set<String> seen = new HashSet<>();
    Set<String> soundLines = new HashSet<>();
    for (boolean replaced = true; replaced; ) {
      replaced = false;
      for (Location file : folder.find(SNAPSHOT_NAME)) {
        replaced |= seen.add(file.name()) && !load(file, soundLines);
      }
    }
    if (snapshots.isEmpty() && !unreadable.isEmpty()) {
      throw new IOException(unreadable.get(0) + "; to count anew, delete the ledger's snapshots");
    }
    // They stay, since they may hold more than the others.
    unreadable.forEach(cause -> warnings.add(cause + RECOUNTED));
  }

  /** Returns false if another driver has just replaced the file. */
  private boolean load(Location file, Set<String> soundLines) throws IOException {
    Optional<String> text;
    try {
      text = file.read();
    } catch (IOException | UsageException e) {
      if (e instanceof StoreFailure outage && outage.isSilence()) {
        throw outage;
      }
      unreadable.add(file + " cannot be read (" + StoreFailure.reasonOf(e) + ")");
      return true;
    }
    if (text.isPresent()) {
      Snapshot snapshot = Snapshot.read(text.get(), job, soundLines);
      snapshot.ranges().forEach(verified::add);
      if (snapshot.damage() != null) {
        warnings.add(file + ": " + snapshot.damage() + RECOUNTED);
      }
      snapshots.add(file);
    }
    return text.isPresent();
  }

  /** Returns the damage that was found on reading. */
  public List<String> warnings() {
    return warnings;
  }

  public List<Range> verifiedWithin(Range window) {
    return verified.within(window);
  }

  /** Takes in a range whose count was found equal to the exact one. */
  public void record(Range range) {
    verified.add(range);
    unsaved = true;
  }

  /** Returns the write that saves what is verified now. Such writes must take turns. */
  public FailableRunnable<IOException> snapshot() {
    if (!unsaved) {
      return () -> {};
    }
    unsaved = false;
    List<Range> ranges = verified.ranges();
    return () -> save(Snapshot.write(job, ranges, exactCount));
  }

  private void save(String text) throws IOException {
    if (saves == 0) {
      // Another driver may be at work on a younger one.
      folder.deleteTemporariesBefore(Instant.now().minus(Duration.ofHours(1)));
    }
    do {
      Location file = nextSnapshot();
      file.write(text);
      snapshots.add(file);
    } while (++saves < COPIES);
    while (snapshots.size() > COPIES) {
      snapshots.removeFirst().deleteQuietly();
    }
  }

  private Location nextSnapshot() {
    return folder.resolve("ranges-" + writer + "-" + saves + ".ledger");
  }
}
