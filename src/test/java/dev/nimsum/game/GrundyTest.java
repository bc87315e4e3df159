package dev.nimsum.game;

import static dev.nimsum.testing.Samples.big;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GrundyTest {
  /**
   * From Winning Ways (Berlekamp, Conway and Guy) and Achim Flammenkamp's tables of octal games.
   */
  @ParameterizedTest
  @CsvSource({
    "kayles, 12, 71", "dawsons-chess, 34, 52", "DAWSONS-KAYLES, 34, 53", ".156, 349, 3479",
    "0.356, 142, 7315", "0.45, 20, 498", "0.11377, 32, 187", "4.0, 2, 1"
  })
  void provesPublishedPeriods(String name, int length, int preperiod) {
    assertThat(Game.named(name).grundyWithPeriod(0).period())
        .hasValue(new Period(length, preperiod));
  }

  /** Kayles is OEIS A002186, subtract-a-square A014586. */
  @ParameterizedTest
  @CsvSource({"kayles, 012314321426", "squares, 0101201012", "nim, 0123456789"})
  void givesPublishedValues(String name, String digits) {
    GrundyValues values = Game.named(name).grundy(digits.length() - 1);
    assertThat(
            IntStream.range(0, digits.length())
                .mapToObj(heap -> "" + values.valueOf(heap))
                .collect(joining()))
        .isEqualTo(digits);
  }

  @Test
  void aProvedPeriodIsTrueAndLeastHoweverFewValuesProvedIt() {
    Random random = new Random(10);
    int proved = 0;
    for (int round = 0; round < 400; round++) {
      String code = (round % 8 == 0 ? "4." : "0.") + Integer.toOctalString(random.nextInt(1, 512));
      List<Integer> set = random.ints(3, 1, 14).boxed().toList();
      boolean octal = round % 2 == 0;
      int[] truth = byMex(octal ? GameTree.octal(code) : GameTree.taking(set::contains));
      GrundyValues values =
          (octal ? Game.named(code) : Game.subtraction(set)).grundy(random.nextInt(70));
      int known = values.period().isPresent() ? truth.length : values.computedUpTo() + 1;
      assertThat(IntStream.range(0, known).map(values::valueOf).toArray())
          .as("%s", octal ? code : set)
          .isEqualTo(Arrays.copyOf(truth, known));
      if (values.period().isPresent()) {
        proved++;
        assertLeast(values.period().get(), truth);
      }
    }
    assertThat(proved).isGreaterThan(100);
  }

  private static void assertLeast(Period period, int[] truth) {
    int first = period.preperiod();
    assertThat(first == 0 || truth[first - 1] != truth[first - 1 + period.length()]).isTrue();
    assertThat(IntStream.range(1, period.length()))
        .noneMatch(
            shift -> IntStream.range(first, 150).allMatch(n -> truth[n] == truth[n + shift]));
  }

  private static int[] byMex(IntFunction<List<List<Integer>>> options) {
    int[] values = new int[220];
    for (int heap = 0; heap < values.length; heap++) {
      BitSet reached = new BitSet();
      options
          .apply(heap)
          .forEach(
              to -> reached.set(to.stream().mapToInt(n -> values[n]).reduce(0, (a, b) -> a ^ b)));
      values[heap] = reached.nextClearBit(0);
    }
    return values;
  }

  @Test
  void aGamesNameGivesTheSameGame() {
    assertThat(Game.named(Game.subtraction(List.of(4, 1, 3)).toString()))
        .hasToString("subtract:1,3,4");
  }

  @Test
  void aPeriodSparesTheComputation() {
    GrundyValues values = Game.named("0.07").grundy(Game.MAX_HEAP);
    assertThat(values.computedUpTo()).isLessThan(1000);
    assertThat(values.valueOf(big(34).pow(20).add(big(70)))).isEqualTo(values.valueOf(70));
  }

  @Test
  void withoutAPeriodOnlyComputedHeapsHaveValues() {
    GrundyValues values = Game.named("squares").grundyWithPeriod(50);
    assertThat(values.period()).isEmpty();
    assertThatIllegalArgumentException().isThrownBy(() -> values.valueOf(51));
  }
}
