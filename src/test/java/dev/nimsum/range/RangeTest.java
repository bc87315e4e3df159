package dev.nimsum.range;

import static dev.nimsum.testing.Samples.big;
import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.nimsum.testing.Samples;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RangeTest {
  @Test
  void keepsToItsLimits() {
    assertThat(Range.ofExponent(0)).isEqualTo(Range.of(1, 1));
    assertThat(Range.ofExponent(100_000).to()).isEqualTo(Range.MAX_BOUND);
    assertThatIllegalArgumentException().isThrownBy(() -> Range.of(-1, 3));
    assertThatIllegalArgumentException().isThrownBy(() -> Range.of(4, 3));
    assertThatIllegalArgumentException().isThrownBy(() -> Range.ofExponent(-1));
    assertThatIllegalArgumentException().isThrownBy(() -> new Range(ONE, Range.MAX_BOUND.add(ONE)));
  }

  @Test
  void knowsItsExponent() {
    assertThat(Range.of(1, 8).exponent()).hasValue(3);
    assertThat(Range.of(0, 8).exponent()).isEmpty();
    assertThat(Range.of(1, 7).exponent()).isEmpty();
  }

  @Test
  void containsRangesUpToItsEnds() {
    assertThat(Range.of(3, 6).contains(Range.of(3, 6))).isTrue();
    assertThat(Range.of(3, 6).contains(Range.of(2, 6))).isFalse();
    assertThat(Range.of(3, 6).contains(Range.of(3, 7))).isFalse();
  }

  @Test
  void isWrittenBrieflyButExactly() {
    assertThat(Range.of(1024, 1 << 30)).hasToString("1024..2^30");
    assertThat(Samples.around(ONE.shiftLeft(200), 5)).hasToString("2^200-5..2^200+5");
    assertThat(Range.brief(big(3).pow(200))).isEqualTo(big(3).pow(200).toString());
  }

  @Test
  void aFamilyIgnoresOrderAndKeepsToItsLimits() {
    assertThat(Samples.family(3, 1, 2).isClassic()).isTrue();
    assertThat(Samples.family(4096, 1)).hasToString("(n, 4096n)");
    assertThat(new Family(Collections.nCopies(8, 1)).isClassic()).isFalse();
    assertThatIllegalArgumentException().isThrownBy(() -> Samples.family(1));
    assertThatIllegalArgumentException().isThrownBy(() -> Samples.family(0, 1));
    assertThatIllegalArgumentException().isThrownBy(() -> Samples.family(1, 4097));
    assertThatIllegalArgumentException().isThrownBy(() -> new Family(Collections.nCopies(9, 1)));
  }

  @Test
  void aRangeSetAgreesWithABitSet() {
    Random random = new Random(1);
    for (int round = 0; round < 300; round++) {
      RangeSet set = new RangeSet();
      BitSet model = new BitSet();
      for (int i = 0; i < 12; i++) {
        int from = random.nextInt(60);
        int to = from + random.nextInt(6);
        assertThat(set.overlaps(Range.of(from, to))).isEqualTo(!model.get(from, to + 1).isEmpty());
        set.add(Range.of(from, to));
        model.set(from, to + 1);
      }
      assertThat(set.ranges()).isEqualTo(runs(model, 0, 99));
      assertThat(set.within(Range.of(10, 50))).isEqualTo(runs(model, 10, 50));
      model.flip(0, 100);
      assertThat(set.gaps(Range.of(10, 50))).isEqualTo(runs(model, 10, 50));
    }
  }

  private static List<Range> runs(BitSet bits, int from, int to) {
    List<Range> runs = new ArrayList<>();
    for (int n = bits.nextSetBit(from);
        n >= 0 && n <= to;
        n = bits.nextSetBit(bits.nextClearBit(n))) {
      runs.add(Range.of(n, Math.min(to, bits.nextClearBit(n) - 1)));
    }
    return runs;
  }
}
