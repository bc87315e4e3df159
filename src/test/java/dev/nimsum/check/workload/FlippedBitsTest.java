package dev.nimsum.check.workload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nimsum.kernel.KernelChoice;
import dev.nimsum.kernel.Kernels;
import dev.nimsum.kernel.Lanes;
import java.util.Random;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class FlippedBitsTest {
  private static long exactAfter(long rounds) {
    return GoldenRatio.timesPower(GoldenLanes.LANES * (GoldenLanes.LANES + 1L) / 2, rounds);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theLanesMeetTheClosedFormAndShowEveryFlippedBit(boolean fused) {
    Random random = new Random(5);
    for (int trial = 0; trial < 640; trial++) {
      GoldenLanes lanes = new GoldenLanes(GoldenRatio.PRIME, GoldenRatio.PHI, 1, fused);
      int before = random.nextInt(20);
      int after = random.nextInt(20);
      lanes.multiply(before);
      assertThat(lanes.sum()).isEqualTo(exactAfter(before));
      lanes.flip(random.nextInt(GoldenLanes.LANES), trial % Long.SIZE);
      lanes.multiply(after);
      assertThat(lanes.sum())
          .as("bit %d", trial % Long.SIZE)
          .isNotEqualTo(exactAfter(before + after));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"SCALAR", "VECTOR"})
  void everyBitOfAWordTakesBothValuesSoThatAStuckOneShows(KernelChoice kernel)
      throws IllegalAccessException {
    Lanes lanes = Kernels.select(kernel).lanes();
    MemoryChunk chunk = new MemoryChunk();
    for (long[] words : (long[][]) FieldUtils.readField(chunk, "arrays", true)) {
      long first = words[0];
      long changed = 0;
      for (int pass = 0; pass < 40; pass++) {
        assertThat(chunk.verifyAndRewrite(lanes)).isZero();
        changed |= words[0] ^ first;
      }
      assertThat(changed).isEqualTo(-1);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"SCALAR", "VECTOR"})
  void patternedMemoryShowsEveryFlippedBitOnce(KernelChoice kernel) {
    Lanes lanes = Kernels.select(kernel).lanes();
    Random random = new Random(6);
    MemoryChunk chunk = new MemoryChunk();
    for (int bit = 0; bit < Long.SIZE; bit++) {
      assertThat(chunk.verifyAndRewrite(lanes)).isZero();
      chunk.flip(random.nextInt((int) (MemoryChunk.BYTES / Long.BYTES)), bit);
      assertThat(chunk.verifyAndRewrite(lanes)).isEqualTo(1L << bit);
    }
  }
}
