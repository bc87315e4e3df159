package dev.nimsum.count;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nimsum.base.Clock;
import dev.nimsum.base.Interrupts;
import dev.nimsum.spark.FakeSpark;
import dev.nimsum.store.Location;
import dev.nimsum.store.MemoryStore;
import dev.nimsum.store.Saver;
import dev.nimsum.store.StoreWait;
import dev.nimsum.testing.Outcome;
import java.io.IOException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.ThreadUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.PathIOException;
import org.apache.hadoop.security.AccessControlException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What {@link StoreFaultsTest} leaves out: slow stores, messages, and the other commands. */
@Timeout(60)
class StoreOutageTest {
  private static final String VERIFY = "verify STORE/out/z.json";

  private final MemoryStore.Disk disk = new MemoryStore.Disk();

  private FakeDriver driver(MemoryStore.Gate gate) {
    return new FakeDriver(disk.connect(MemoryStore.Kind.RENAMES, gate));
  }

  private FakeDriver healthyDriver() {
    return driver((call, path) -> {});
  }

  private boolean has(String name) {
    return disk.files.keySet().stream().anyMatch(path -> path.contains(name));
  }

  @Test
  void aMismatchIsWrittenWhileEveryOtherSaveHangs() {
    CountDownLatch bothKept = new CountDownLatch(2);
    disk.onChange =
        (path, text) -> {
          if (path.contains("mismatch-")) {
            bothKept.countDown();
          } else if (path.endsWith(".ledger") || (path.endsWith("z.json") && has("z.json"))) {
            Interrupts.despite(bothKept::await);
          }
        };
    healthyDriver().miscounting(true).hurrying().run(FakeDriver.COUNT).expect(3);
    assertThat(bothKept.getCount()).isZero();
  }

  @Test
  void anOutageIsToldOnceAndTheCountGoesOn() throws IOException {
    AtomicInteger failures = new AtomicInteger();
    MemoryStore.Gate gate =
        (call, path) -> {
          if (has("z.json") && path.startsWith("/ledger") && failures.incrementAndGet() <= 4) {
            throw new IOException("Input/output error");
          }
        };
    assertThat(driver(gate).run(FakeDriver.COUNT).expect(0).err())
        .containsOnlyOnce("Input/output error; waiting up to 5 s")
        .containsOnlyOnce("/ledger works again");
  }

  @Test
  void aWriteThatWasGivenUpNeverLands() throws Exception {
    CountDownLatch mended = new CountDownLatch(1);
    MemoryStore.Gate gate =
        (call, path) -> {
          if (call.equals("close")) {
            // Like a mount, it does not hear an interrupt.
            Interrupts.despite(mended::await);
          }
        };
    String uri = disk.connect(MemoryStore.Kind.RENAMES, gate).uri("/out/z.json");
    StoreWait wait =
        new StoreWait(Duration.ofSeconds(1), false, Clock.SYSTEM, () -> false, any -> {});
    Location file = new FakeSpark().settings().locate(uri, wait);

    assertThatThrownBy(() -> file.write("stale")).hasMessageContaining("no answer in 1 s");
    mended.countDown();
    for (Thread call : ThreadUtils.findThreads(one -> one.getName().startsWith("nimsum-store"))) {
      call.join();
    }
    assertThat(disk.files).isEmpty();
  }

  static Stream<Arguments> errors() {
    return Stream.of(
        Arguments.of(new AccessControlException("Permission denied"), 2),
        Arguments.of(new IOException("No space left on device"), 1),
        Arguments.of(new IOException("Name node is in safe mode"), 1),
        Arguments.of(new IOException(new AccessControlException("cannot authenticate")), 1),
        Arguments.of(new IllegalArgumentException(new UnknownHostException("namenode")), 1));
  }

  @ParameterizedTest
  @MethodSource("errors")
  void onlyAPermanentErrorIsBadUsageAndNoneKeepsSomeoneAtATerminalWaiting(
      Exception error, int code) {
    AtomicInteger calls = new AtomicInteger();
    MemoryStore.Gate gate =
        (call, path) -> {
          calls.incrementAndGet();
          ExceptionUtils.rethrow(error);
        };
    FakeDriver atATerminal = driver(gate);
    atATerminal.with("spark.submit.deployMode", "client");
    atATerminal.run(FakeDriver.COUNT).expect(code);
    assertThat(calls).hasValue(1);

    driver(gate).run(FakeDriver.COUNT).expect(code);
    driver(gate).run("check --wait 5 --baseline STORE/before").expect(code);
  }

  @ParameterizedTest
  @EnumSource
  void aDriverThatWakesLeavesAnotherRunsMismatchInPlace(MemoryStore.Kind kind) {
    AtomicBoolean hasSlept = new AtomicBoolean();
    MemoryStore.Gate gate =
        (call, path) -> {
          if (has(".ledger") && !hasSlept.getAndSet(true)) {
            new FakeDriver(disk.connect(kind, (any, file) -> {}))
                .run("count -k 10 --inject-fault zero --output STORE/out/z.json");
          }
        };
    Outcome older = new FakeDriver(disk.connect(kind, gate)).run(FakeDriver.COUNT).expect(1);

    assertThat(older.err()).contains("a newer run has taken");
    healthyDriver().run(VERIFY).expect(3);
  }

  @Test
  void aFolderThatIsEmptiedUnderACountIsFilledAgain() {
    disk.onChange =
        (path, text) -> {
          if (path.endsWith("-0.ledger") && text != null) {
            disk.files.keySet().removeIf(name -> name.startsWith("/out/"));
          }
        };
    healthyDriver().run(FakeDriver.COUNT.replace("-k 36", "-k 38")).expect(0);
    healthyDriver().run(VERIFY).expect(0);
  }

  @Test
  void aFileThatIsReplacedWhileItIsReadIsReadAgain() {
    healthyDriver().run(FakeDriver.COUNT).expect(0);
    AtomicBoolean wasReplaced = new AtomicBoolean();
    MemoryStore.Gate gate =
        (call, path) -> {
          if (call.equals("open") && !wasReplaced.getAndSet(true)) {
            throw new PathIOException(path, "Change reported by S3");
          }
        };
    FakeDriver atATerminal = driver(gate);
    atATerminal.with("spark.submit.deployMode", "client");
    atATerminal.run(VERIFY).expect(0);
  }

  @Test
  void verifyTellsHowOldASaveIsAndWhichAttemptsWereKilled() {
    driver(killedWhen(() -> has("/run-"))).run(FakeDriver.COUNT);
    AtomicInteger saves = new AtomicInteger();
    disk.onChange = (path, text) -> saves.addAndGet(path.endsWith("z.json") ? 1 : 0);
    driver(killedWhen(() -> saves.get() == 2)).run(FakeDriver.COUNT);

    assertThat(healthyDriver().run(VERIFY).expect(1).out())
        .containsPattern("^INCOMPLETE.*\n  saved +[0-9.]+ s ago")
        .containsOnlyOnce("it ended abruptly")
        .doesNotContain("method", "IDLE");
  }

  private static MemoryStore.Gate killedWhen(BooleanSupplier isKilled) {
    return (call, path) -> {
      if (isKilled.getAsBoolean()) {
        throw new IOException("killed");
      }
    };
  }

  @Test
  void thePauseBetweenSavesGrowsToAMinute() throws IOException, InterruptedException {
    FakeSpark clock = new FakeSpark();
    Saver saver = new Saver();
    List<Double> saves = new ArrayList<>();
    for (; clock.seconds() < 8000; clock.sleep(1)) {
      if (saver.isDue(clock, 3)) {
        saves.add(clock.seconds());
      }
    }
    assertThat(saves).startsWith(3.0, 6.0, 9.0);
    assertThat(saves).filteredOn(at -> at > 1000 && at <= 1100).hasSize(9);
    assertThat(saves.get(saves.size() - 1) - saves.get(saves.size() - 2)).isEqualTo(60);
  }
}
