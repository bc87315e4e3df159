package dev.nimsum.kernel;

import static dev.nimsum.testing.Samples.big;
import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.nimsum.exact.ExactCount;
import dev.nimsum.range.Family;
import dev.nimsum.range.Range;
import dev.nimsum.testing.Definition;
import dev.nimsum.testing.Samples;
import java.lang.management.ManagementFactory;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Asks for the vector kernel by name, so a JVM without the module fails these tests. */
class KernelTest {
  static Stream<Arguments> kernels() {
    return Stream.of(KernelChoice.VECTOR, KernelChoice.SCALAR)
        .flatMap(choice -> Stream.of(Strategy.values()).map(way -> Arguments.of(choice, way)));
  }

  private static void check(KernelChoice choice, Strategy strategy, Family family, Range range) {
    MatchCount counted = Kernels.select(choice).create(family, strategy).count(range, () -> {});
    assertThat(counted.matches())
        .as("%s in %s", family, range)
        .isEqualTo(Definition.count(family, range));
    assertThat(counted.tested())
        .isBetween(strategy == Strategy.SCAN ? range.size() : counted.matches(), range.size());
  }

  @ParameterizedTest
  @MethodSource("kernels")
  void agreesWithTheDefinitionOnRandomWindows(KernelChoice choice, Strategy strategy) {
    Random random = new Random(7);
    for (int round = 0; round < 100; round++) {
      check(choice, strategy, Family.CLASSIC, Samples.window(random, 1 << random.nextInt(1, 17)));
    }
  }

  @ParameterizedTest
  @MethodSource("kernels")
  void agreesAtEveryLaneBlockAndWordSeam(KernelChoice choice, Strategy strategy) {
    for (int length = 0; length < 130; length++) {
      check(choice, strategy, Family.CLASSIC, Range.of(length % 3, length % 3 + length));
    }
    for (int bit = 0; bit < 131; bit++) {
      // A new bit, two ones that clash across the seam, and two that just do not.
      for (int pattern : new int[] {0b1, 0b11, 0b101}) {
        check(choice, strategy, Family.CLASSIC, Samples.around(big(pattern).shiftLeft(bit), 70));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("kernels")
  void agreesWithTheFormulaOverManyBlocks(KernelChoice choice, Strategy strategy) {
    Kernel kernel = Kernels.select(choice).create(Family.CLASSIC, strategy);
    for (int bit : new int[] {0, 45, 46, 47, 63, 64, 100}) {
      for (int pattern : new int[] {0b1, 0b11, 0b101}) {
        Range range = Samples.around(big(pattern).shiftLeft(bit), 3_000_001);
        assertThat(kernel.count(range, () -> {}).matches())
            .as("%s", range)
            .isEqualTo(ExactCount.of(Family.CLASSIC).count(range));
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"VECTOR", "SCALAR"})
  void pruningAgreesWithTheFormulaOverWholeBatchesOfHeads(KernelChoice choice) {
    Range range = Range.of(12_345, (1L << 35) + 6_789);
    Kernel kernel = Kernels.select(choice).create(Family.CLASSIC, Strategy.PRUNE);
    assertThat(kernel.count(range, () -> {}).matches())
        .isEqualTo(ExactCount.of(Family.CLASSIC).count(range));
  }

  @Test
  void pruningCrossesEmptyStretchesAndTestsLittleMoreThanItFinds() {
    Range range = new Range(big(3).shiftLeft(97), ONE.shiftLeft(99).add(ONE.shiftLeft(30)));
    MatchCount counted =
        Kernels.select(KernelChoice.SCALAR)
            .create(Family.CLASSIC, Strategy.PRUNE)
            .count(range, () -> {});
    assertThat(counted.matches()).isEqualTo(2178310);
    assertThat(counted.tested()).isBetween(big(2178310), big(2_200_000));
  }

  @ParameterizedTest
  @EnumSource(names = {"VECTOR", "SCALAR"})
  void otherFamiliesAgreeWithTheDefinition(KernelChoice choice) {
    Random random = new Random(8);
    for (int round = 0; round < 150; round++) {
      Family family = Samples.family(random);
      check(choice, Strategy.SCAN, family, Samples.window(random, round < 3 ? 200_000 : 3000));
      // Where a product carries out of a 32-bit or 64-bit word.
      BigInteger word = ONE.shiftLeft(32 * random.nextInt(1, 4));
      check(choice, Strategy.SCAN, family, Samples.around(word, 40));
      check(
          choice,
          Strategy.SCAN,
          family,
          Samples.around(word.divide(big(family.multipliers().get(1))), 40));
    }
    check(choice, Strategy.SCAN, Samples.family(1, 4, 5), Range.of(1, 1));
    check(choice, Strategy.SCAN, Samples.family(7, 7), Range.of(5, 140_000));
    check(choice, Strategy.SCAN, Samples.family(1, 2, 4, 7), Range.of(5, 140_000));
    check(choice, Strategy.SCAN, Samples.family(1, 2), Samples.around(ONE.shiftLeft(32), 99));
  }

  @ParameterizedTest
  @EnumSource(names = {"VECTOR", "SCALAR"})
  void largeMultipliersAgreeWhereTheyHaveManyMatches(KernelChoice choice) {
    for (Family family :
        List.of(
            Samples.family(256, 512, 768),
            Samples.family(99, 99, 256, 512, 768),
            Samples.family(99, 99, 256, 512, 768, 999, 999))) {
      check(choice, Strategy.SCAN, family, Range.of(3, 70_000));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"VECTOR", "SCALAR"})
  void aPatternIsReplacedWordForWord(KernelChoice choice) {
    long[] words = LongStream.range(0, 64).map(i -> 5 + 3 * i).toArray();
    words[63] ^= 1L << 40;
    Lanes lanes = Kernels.select(choice).lanes();
    assertThat(lanes.replace(words, new Lanes.Pattern(5, 3), new Lanes.Pattern(-1, 7)))
        .isEqualTo(1L << 40);
    assertThat(words).isEqualTo(LongStream.range(0, 64).map(i -> 7 * i - 1).toArray());
  }

  @Test
  void theLoopAgreesWithTheDefinitionUpToItsLastN() {
    Random random = new Random(9);
    for (int round = 0; round < 100; round++) {
      Family family = round % 2 == 0 ? Family.CLASSIC : Samples.family(random);
      BigInteger last = LoopKernel.lastFor(family);
      BigInteger middle = big(random.nextInt(8)).shiftLeft(random.nextInt(48));
      check(KernelChoice.LOOP, Strategy.SCAN, family, Samples.around(middle, 300));
      check(KernelChoice.LOOP, Strategy.SCAN, family, new Range(last.subtract(big(99)), last));
    }
    Kernel loop = Kernels.select(KernelChoice.LOOP).create(Family.CLASSIC, Strategy.SCAN);
    assertThat(loop.count(Range.ofExponent(24), () -> {}))
        .isEqualTo(MatchCount.of(121393, 1 << 24));
  }

  @Test
  void aHeartbeatThatThrowsStopsTheCount() {
    for (Family family : List.of(Family.CLASSIC, Samples.family(1, 4, 5))) {
      Kernel kernel = Kernels.select(KernelChoice.SCALAR).create(family, Strategy.SCAN);
      Runnable stop =
          () -> {
            throw new IllegalStateException("stop");
          };
      assertThatThrownBy(() -> kernel.count(Range.ofExponent(20), stop)).hasMessage("stop");
    }
  }

  @Test
  void eachChoiceGetsTheKernelThatItNames() {
    assertThat(Kernels.select(KernelChoice.VECTOR).name()).isEqualTo("vector");
    assertThat(Kernels.select(KernelChoice.SCALAR))
        .isEqualTo(new Kernels(KernelChoice.SCALAR, 0, null));
    assertThat(Kernels.select(KernelChoice.SCALAR).name()).isEqualTo("scalar");
    assertThat(Kernels.select(KernelChoice.VECTOR).lanes()).isNotInstanceOf(PlainLanes.class);
    assertThat(Kernels.select(KernelChoice.SCALAR).lanes()).isInstanceOf(PlainLanes.class);
    assertThat(Kernels.select(KernelChoice.AUTO).vectorBits() > 0)
        .isEqualTo(VectorSupport.OBSTACLE == null);
  }

  @Test
  void thePlainKernelPrunesWithoutGarbage() {
    Kernel kernel = Kernels.select(KernelChoice.SCALAR).create(Family.CLASSIC, Strategy.PRUNE);
    ThreadMXBean thread = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    kernel.count(Range.of(0, 1 << 20), () -> {});
    long before = thread.getCurrentThreadAllocatedBytes();
    kernel.count(Range.of(0, 1L << 35), () -> {});
    assertThat(thread.getCurrentThreadAllocatedBytes() - before).isLessThan(100_000);
  }
}
