package dev.nimsum.check.workload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nimsum.check.verdict.Hardware;
import dev.nimsum.count.Mismatch;
import dev.nimsum.kernel.KernelChoice;
import dev.nimsum.range.Range;
import java.io.IOException;
import java.nio.channels.UnresolvedAddressException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProbesTest {
  @TempDir Path folder;

  @Test
  void aDiskIsReadBackAndLeftEmpty() throws IOException {
    Hardware.Directory directory = new Hardware.Directory(folder.toString(), "", "", "");
    assertThat(DiskProbe.run(directory, true, false))
        .returns(0L, DiskProbe.Result::wrongBlocks)
        .matches(result -> result.bytes() > 0);
    assertThat(DiskProbe.run(directory, false, true).wrongBlocks()).isPositive();
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @CsvSource({"3, 7, ", "2, 3, RECORDS", "4, 8, RECORDS", "3, 8, CHECKSUM"})
  void aLostDoubledOrAlteredRecordIsAMismatch(long records, long sum, Mismatch.Kind kind) {
    Mismatch found =
        ShuffleRounds.compare(Range.of(1, 4), new ShuffleRounds.Receipt(records, sum, 0, 1, null));
    assertThat(found == null ? null : found.kind()).isEqualTo(kind);
  }

  @Test
  void aFaultThatOnlyOneStrategyShowsIsAMismatch() {
    IntegerWorkload test = new IntegerWorkload(false);
    CoreWorkload.Load load =
        test.start(new Plan("", List.of(), Duration.ZERO, 0, KernelChoice.SCALAR, null), 77, 0);
    load.step(() -> {});
    load.step(() -> {});
    long[] right = load.answer();
    assertThat(test.compare(77, 2, right)).isEmpty();
    assertThat(List.of(new long[] {0, right[1]}, new long[] {right[0], right[1] + 1}))
        .allMatch(wrong -> test.compare(77, 2, wrong).isPresent());
  }

  @Test
  void everyFailureHasAReasonAndAHungJobHoldsUpNoOther() {
    List<String> results =
        SideBySide.run(
            List.of("hangs", "nameless", "fine"),
            Duration.ofSeconds(1),
            () -> {},
            job -> {
              if (job.equals("nameless")) {
                throw new IOException("Failed to connect to w9", new UnresolvedAddressException());
              }
              Thread.sleep(job.equals("hangs") ? 60_000 : 0);
              return job;
            },
            (job, reason) -> reason);
    assertThat(results)
        .containsExactly(
            "no answer after 1 s", "Failed to connect to w9: the name does not resolve", "fine");
  }
}
