package dev.nimsum.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LeaseTest {
  private static final Duration TERM = Duration.ofSeconds(2);

  @TempDir Path path;

  private Location folder() throws IOException {
    return Location.of(path.toString(), new Configuration(false), "/", StoreWait.byDefault());
  }

  @Test
  void aSecondRunIsRefusedUntilTheFirstHasEnded() throws Exception {
    FolderLock first = Lease.tryFor(folder(), TERM).orElseThrow();
    try (first) {
      assertThat(Lease.tryFor(folder(), TERM.multipliedBy(5))).isEmpty();
    }
    Lease.tryFor(folder(), TERM).orElseThrow().close();

    assertThat(path).isEmptyDirectory();
  }

  @Test
  void aHolderThatStandsStillLosesTheFolder() throws Exception {
    FolderLock frozen = Lease.tryFor(folder(), Duration.ofDays(1)).orElseThrow();
    try (frozen) {
      Lease.tryFor(folder(), Duration.ofMillis(200)).orElseThrow().close();
    }
    assertThat(path).isEmptyDirectory();
  }
}
