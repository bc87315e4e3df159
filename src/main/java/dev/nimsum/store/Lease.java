package dev.nimsum.store;

import dev.nimsum.base.Daemons;
import dev.nimsum.base.Timer;
import dev.nimsum.base.UsageException;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * A lock for a store that has none, such as HDFS, S3 or NFS. Its holder keeps rewriting a pulse. A
 * newcomer writes its own first and then watches the others', so no two clocks need agree. A holder
 * that only stood still finds that it has lost its {@link Claim}.
 */
final class Lease implements FolderLock {
  /** A pulse that does not change for this long belongs to a run that was killed. */
  static final Duration TERM = Duration.ofSeconds(16);

  private static final int RENEWALS_IN_A_TERM = 8;
  private static final String NAME = "\\.nimsum-[0-9a-f-]{36}\\.pulse";

  private final Location pulse;
  private final CountDownLatch ended = new CountDownLatch(1);

  private Lease(Location pulse) {
    this.pulse = pulse;
  }

  static Optional<FolderLock> tryFor(Location folder, Duration term)
      throws IOException, InterruptedException {
    Lease own = new Lease(folder.resolve(".nimsum-" + UUID.randomUUID() + ".pulse"));
    own.pulse.write("0");
    Daemons.start("lease", () -> own.keepRenewing(term.dividedBy(RENEWALS_IN_A_TERM)));
    boolean held = false;
    try {
      held = own.outlastsOthersIn(folder, term);
      return held ? Optional.of(own) : Optional.empty();
    } finally {
      if (!held) {
        own.close();
      }
    }
  }

  private boolean outlastsOthersIn(Location folder, Duration term)
      throws IOException, InterruptedException {
    for (Location other : folder.find(NAME)) {
      if (!other.name().equals(pulse.name())) {
        if (changesWithin(other, term)) {
          return false;
        }
        other.deleteQuietly();
      }
    }
    return true;
  }

  private static boolean changesWithin(Location pulse, Duration term)
      throws IOException, InterruptedException {
    Optional<String> first = pulse.read();
    Optional<String> now = first;
    for (Timer timer = Timer.start(); now.isPresent() && !timer.isPast(term); now = pulse.read()) {
      if (!now.equals(first)) {
        return true;
      }
      Thread.sleep(term.toMillis() / (4 * RENEWALS_IN_A_TERM));
    }
    return false;
  }

  private void keepRenewing(Duration interval) {
    try {
      for (long count = 1; !ended.await(interval.toMillis(), TimeUnit.MILLISECONDS); count++) {
        renew(count);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void renew(long count) {
    try {
      if (ended.getCount() > 0) {
        pulse.write(String.valueOf(count));
      }
    } catch (IOException | UsageException ignored) {
      // The store may be back by the next renewal.
    }
  }

  @Override
  public synchronized void close() throws IOException {
    ended.countDown();
    pulse.deleteQuietly();
  }
}
