package dev.nimsum.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nimsum.exact.ExactCount;
import dev.nimsum.range.Family;
import dev.nimsum.range.Range;
import dev.nimsum.testing.Samples;
import dev.nimsum.testing.Shell;
import java.io.File;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LedgerTest {
  private static final String JOB = "heaps=1,2,3 strategy=scan";
  private static final Range ALL = Range.of(0, 1_000_000);
  private static final List<Range> DONE = List.of(Range.of(1, 100), Range.of(200, 300));
  private static final Function<Range, BigInteger> EXACT = ExactCount.of(Family.CLASSIC)::count;

  @TempDir Path folder;

  private Ledger open(String job) throws IOException {
    return Ledger.open(
        Location.of(folder.toString(), new Configuration(), "/", StoreWait.byDefault()),
        job,
        EXACT);
  }

  private void save(List<Range> ranges) throws IOException {
    Ledger ledger = open(JOB);
    ranges.forEach(ledger::record);
    ledger.snapshot().run();
  }

  private Map<Path, String> files() throws IOException {
    Map<Path, String> files = new TreeMap<>();
    for (File file : folder.toFile().listFiles()) {
      files.put(file.toPath(), Files.readString(file.toPath()));
    }
    return files;
  }

  private void editAll(UnaryOperator<String> edit) throws IOException {
    for (Map.Entry<Path, String> file : files().entrySet()) {
      Files.writeString(file.getKey(), edit.apply(file.getValue()));
    }
  }

  private void assertRefusedUntouched(String job, String cause) throws IOException {
    Map<Path, String> before = files();
    assertThatIllegalArgumentException().isThrownBy(() -> open(job)).withMessageContaining(cause);
    assertThat(files()).isEqualTo(before);
  }

  @Test
  void manySavesLeaveTwoFiles() throws IOException {
    Ledger ledger = open(JOB);
    for (int i = 0; i < 30; i++) {
      ledger.record(Range.of(10L * i, 10L * i + 9));
      ledger.snapshot().run();
    }
    assertThat(files()).hasSize(2);
    assertThat(open(JOB).verifiedWithin(ALL)).containsExactly(Range.of(0, 299));
  }

  @Test
  void aSoundLedgerWithNothingNewIsNotWrittenAgain() throws IOException {
    save(DONE);
    Map<Path, String> before = files();
    open(JOB).snapshot().run();
    assertThat(files()).isEqualTo(before);
  }

  @Test
  void twoDriversLoseNothingAndDoubleNothing() throws IOException {
    save(DONE);
    Ledger first = open(JOB);
    Ledger second = open(JOB);
    first.record(Range.of(101, 160));
    second.record(Range.of(150, 199));
    first.snapshot().run();
    second.snapshot().run();
    assertThat(open(JOB).verifiedWithin(ALL)).containsExactly(Range.of(1, 300));
  }

  @Test
  void aCorruptRecordIsReportedAndForgotten() throws IOException {
    save(DONE);
    editAll(text -> text.replace("200 300", "200 301"));
    assertThat(open(JOB).warnings())
        .isNotEmpty()
        .allMatch(warning -> warning.contains("line 3 is corrupt"));
    assertThat(open(JOB).verifiedWithin(ALL)).containsExactly(DONE.get(0));
  }

  @Test
  void everyTornFileIsReported() {
    String text = Snapshot.write(JOB, DONE, EXACT).strip();
    for (int length = 0; length < text.length(); length++) {
      Snapshot torn = Snapshot.read(text.substring(0, length), JOB, new HashSet<>());
      assertThat(torn.damage()).isNotNull();
      assertThat(torn.ranges()).isSubsetOf(DONE);
    }
  }

  @Test
  @Timeout(60)
  void noDamageInventsARange() {
    Random random = new Random(9);
    String text = Snapshot.write(JOB, DONE, EXACT);
    for (int round = 0; round < 20_000; round++) {
      assertThat(Snapshot.read(Samples.mutated(text, random), JOB, new HashSet<>()).ranges())
          .isSubsetOf(DONE);
    }
  }

  @Test
  void aPrunedLedgerIsNotAScannedOne() throws IOException {
    save(DONE);
    assertRefusedUntouched("heaps=1,2,3 strategy=prune", "another job");
  }

  @Test
  void aNewerFormatIsRefused() throws IOException {
    save(DONE);
    editAll(text -> Snapshot.sealed(JOB, "nimsum-ledger 2 " + JOB));
    assertRefusedUntouched(JOB, "newer nimsum");
  }

  @Test
  void aFolderOfOtherFilesIsRefused() throws IOException {
    Files.writeString(folder.resolve("thesis.tex"), "mine");
    assertRefusedUntouched(JOB, "unrelated files");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sed -i '1s/ledger 1/ledger 7/' \"$0\"",
        "rm \"$0\" && mkfifo \"$0\"",
        "truncate -s 300M \"$0\"",
        // Reading this fails, and opening the next, even for root.
        "ln -sf /proc/self/mem \"$0\"",
        "ln -sf /proc/sys/vm/drop_caches \"$0\""
      })
  void aSnapshotThatCannotBeUsedIsNamedAndTheOtherServes(String damage) throws Exception {
    save(DONE);
    Path file = files().keySet().iterator().next();
    new Shell(folder).start("sh", "-c", damage, file).expect(0);

    Ledger ledger = open(JOB);
    assertThat(ledger.warnings())
        .singleElement()
        .asString()
        .contains(file.getFileName().toString(), "computed again");
    assertThat(ledger.verifiedWithin(ALL)).isEqualTo(DONE);
  }

  @Test
  void aLedgerOfWhichNothingCanBeReadIsNotANewOne() throws Exception {
    save(DONE);
    for (Path file : files().keySet()) {
      Files.delete(file);
      Files.createSymbolicLink(file, Path.of("/proc/self/mem"));
    }
    assertThatThrownBy(() -> open(JOB))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("cannot be read");
  }

  @Test
  void aLaterReleaseReadsTodaysSchema() throws IOException {
    assertThat(Json.parse("{\"schema\": 1}", 2).get("schema").asInt()).isOne();
    assertThatThrownBy(() -> Json.parse("{}", 2)).hasMessageContaining("not written by nimsum");
  }
}
