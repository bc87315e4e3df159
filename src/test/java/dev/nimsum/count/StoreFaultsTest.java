package dev.nimsum.count;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nimsum.range.Range;
import dev.nimsum.range.RangeSet;
import dev.nimsum.store.Json;
import dev.nimsum.store.MemoryStore;
import dev.nimsum.testing.Outcome;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.apache.commons.lang3.function.Failable;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Makes a count's first call to its store go wrong, then its second, and so on until a count gets
 * through untouched. After each, the count is restarted and held against the rules of
 * docs/formats.md.
 */
class StoreFaultsTest {
  private static final String COUNT = FakeDriver.COUNT + " --run-id tonight";
  private static final String OUTPUT = "/out/z.json";

  enum Fault {
    FAILS_ONCE,
    FAILS_UNTIL_THE_RESTART,
    DIES,
    STANDS_STILL_WHILE_ANOTHER_RUNS
  }

  enum Count {
    RIGHT,
    WRONG,
    WRONG_IN_AN_EARLIER_ATTEMPT
  }

  static List<Arguments> cases() {
    List<Arguments> cases = new ArrayList<>();
    for (MemoryStore.Kind kind : MemoryStore.Kind.values()) {
      for (Count count : Count.values()) {
        for (Fault fault : Fault.values()) {
          cases.add(Arguments.of(kind, count, fault));
        }
      }
    }
    return cases;
  }

  @ParameterizedTest
  @MethodSource("cases")
  @Timeout(300)
  void theRulesHoldWhicheverCallGoesWrong(MemoryStore.Kind kind, Count count, Fault fault)
      throws IOException {
    Map<String, String> earlier = filesOfAKilledAttempt(kind, count);
    Map<String, String> firstBreaches = new TreeMap<>();
    int call = 0;
    Story story;
    do {
      story = new Story(kind, count, fault, ++call, earlier);
      story.play();
      story.breaches.forEach(firstBreaches::putIfAbsent);
    } while (story.struck != null);

    assertThat(firstBreaches).isEmpty();
    assertThat(call).isGreaterThan(10);
  }

  /** It dies once it has saved a range, or stored a wrong count. */
  private static Map<String, String> filesOfAKilledAttempt(MemoryStore.Kind kind, Count count) {
    boolean wrong = count == Count.WRONG_IN_AN_EARLIER_ATTEMPT;
    MemoryStore.Disk disk = new MemoryStore.Disk();
    MemoryStore.Gate untilThen =
        (call, path) -> {
          if (wrong ? hasMismatchFile(disk) : !rangesIn(disk.files).ranges().isEmpty()) {
            throw new IOException("killed");
          }
        };
    new FakeDriver(disk.connect(kind, untilThen)).miscounting(wrong).run(COUNT);
    return disk.files;
  }

  private static boolean isMismatchFile(String path) {
    return path.matches(".*[./]mismatch-[^/]*\\.json");
  }

  private static boolean hasMismatchFile(MemoryStore.Disk disk) {
    return disk.files.keySet().stream().anyMatch(StoreFaultsTest::isMismatchFile);
  }

  private static RangeSet rangesIn(Map<String, String> files) {
    RangeSet ranges = new RangeSet();
    files.forEach(
        (path, text) -> {
          for (String line : path.endsWith(".ledger") ? text.split("\n") : new String[0]) {
            String[] fields = line.split(" ", -1);
            if (Character.isDigit(line.charAt(0))) {
              ranges.add(new Range(new BigInteger(fields[0]), new BigInteger(fields[1])));
            }
          }
        });
    return ranges;
  }

  /** One attempt in which one call goes wrong, and what follows it. */
  private static final class Story {
    private final MemoryStore.Kind kind;
    private final Count count;
    private final Fault fault;
    private final int badCall;
    private final MemoryStore.Disk disk = new MemoryStore.Disk();
    private final Map<String, String> everSaved = new ConcurrentSkipListMap<>();
    private final Map<String, String> breaches = new ConcurrentSkipListMap<>();
    private int calls;
    private volatile boolean hasChangedAFile;
    private volatile String struck;
    private volatile String newerResult;

    Story(MemoryStore.Kind kind, Count count, Fault fault, int badCall, Map<String, String> files) {
      this.kind = kind;
      this.count = count;
      this.fault = fault;
      this.badCall = badCall;
      disk.files.putAll(files);
      everSaved.putAll(files);
      disk.onChange = this::watch;
    }

    private void watch(String path, String text) {
      hasChangedAFile |= !path.endsWith(".tmp");
      require(
          !isMismatchFile(path) || disk.files.getOrDefault(path, "" + text).equals(text),
          "1. a mismatch is never rewritten or removed");
      if (text != null) {
        everSaved.put(path, text);
      }
    }

    /** While it is held, none of the driver's threads gets through. */
    private synchronized void pass(String call, String path) throws IOException {
      if (++calls == badCall) {
        struck = "call " + calls + ", " + call + " " + path;
      }
      if (fault == Fault.STANDS_STILL_WHILE_ANOTHER_RUNS) {
        if (calls == badCall) {
          runAnother();
        }
      } else if (calls == badCall || (calls > badCall && fault != Fault.FAILS_ONCE)) {
        // Stores' clients throw both kinds.
        if (badCall % 2 == 0) {
          throw new IllegalStateException("the store is away");
        }
        throw new IOException("Input/output error");
      }
    }

    private void runAnother() {
      // One that has left no trace yet cannot be told from one that started later.
      boolean isOlder = hasChangedAFile;
      Failable.run(this::restart);
      newerResult = isOlder ? disk.files.get(OUTPUT) : null;
    }

    void play() throws IOException {
      FakeDriver driver =
          new FakeDriver(disk.connect(kind, this::pass)).miscounting(count == Count.WRONG);
      int code = driver.run(COUNT).code();

      if (fault != Fault.DIES) {
        require(code != 2, "5. only what waiting cannot mend exits with 2");
        require(code == 3 || !driver.hasMiscounted(), "a wrong count exits with 3");
        require(
            code != 0 || count != Count.WRONG_IN_AN_EARLIER_ATTEMPT,
            "3. what cannot be read is not empty");
      }
      if (fault == Fault.FAILS_ONCE || struck == null) {
        int expected = count == Count.RIGHT ? 0 : 3;
        require(code == expected && verify() == expected, "4. an outage is waited out");
      }
      if (newerResult != null) {
        require(
            newerResult.equals(disk.files.get(OUTPUT)),
            "2. an older driver never undoes a newer one");
      }
      if (driver.hasMiscounted() && fault == Fault.STANDS_STILL_WHILE_ANOTHER_RUNS) {
        require(verify() == 3, "1. a run with a mismatch never shows as verified");
      }
      restart();
    }

    private void restart() throws IOException {
      boolean wasWrong = hasMismatchFile(disk) || count == Count.WRONG_IN_AN_EARLIER_ATTEMPT;
      BigInteger saved =
          rangesIn(everSaved).ranges().stream()
              .map(Range::size)
              .reduce(BigInteger.ZERO, BigInteger::add);
      Outcome outcome = healthyDriver().run(COUNT);

      if (wasWrong) {
        require(
            outcome.code() == 3 && verify() == 3,
            "1. a run with a mismatch never shows as verified");
      } else if (outcome.code() == 0) {
        JsonNode stored = Json.parse(disk.files.get(OUTPUT));
        require(stored.equals(outcome.json()), "a restart stores its result");
        require(outcome.field("/resumed").equals(saved.toString()), "no saved range is lost");
      } else {
        // The output may have had the wrong count before its own file did.
        require(outcome.code() == 3 && count == Count.WRONG, "a restart finishes the count");
      }
    }

    private int verify() {
      return healthyDriver().run("verify STORE" + OUTPUT).code();
    }

    private FakeDriver healthyDriver() {
      return new FakeDriver(disk.connect(kind, (call, path) -> {}));
    }

    private void require(boolean holds, String rule) {
      if (!holds) {
        breaches.putIfAbsent(rule, String.valueOf(struck));
      }
    }
  }
}
