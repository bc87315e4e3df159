package dev.nimsum.game;

import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.nimsum.testing.Samples;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SolveTest {
  private static List<BigInteger> heaps(long... sizes) {
    return Arrays.stream(sizes).mapToObj(BigInteger::valueOf).toList();
  }

  private static void checkSmallPositions(
      Function<List<BigInteger>, Solution> solver, GameTree tree) {
    for (int digits = 0; digits < 8 * 8 * 8; digits++) {
      List<Integer> position = List.of(digits % 8, digits / 8 % 8, digits / 64);
      Solution solution = solver.apply(position.stream().map(Samples::big).toList());
      assertThat(solution.winning()).as("%s", position).isEqualTo(tree.wins(position));
      assertThat(solution.moves())
          .as("%s", position)
          .containsExactlyElementsOf(tree.winningMoves(position));
    }
  }

  @Test
  void nimAgreesWithTheGameTree() {
    checkSmallPositions(Game.NIM::solve, new GameTree(GameTree.taking(any -> true), false));
    checkSmallPositions(Game.NIM::solveMisere, new GameTree(GameTree.taking(any -> true), true));
  }

  @Test
  void subtractionGamesAgreeWithTheGameTree() {
    checkSmallPositions(
        Game.named("Squares")::solve, new GameTree(GameTree.taking(n -> n == 1 || n == 4), false));
    List<Integer> set = List.of(4, 1, 3);
    checkSmallPositions(
        Game.subtraction(set)::solve, new GameTree(GameTree.taking(set::contains), false));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"0.77", "0.137", "0.07", "4.7", "4.0", "0.6", "0.156", "0.333", "0.1", "0.0"})
  void octalGamesAgreeWithTheGameTree(String code) {
    checkSmallPositions(Game.named(code)::solve, new GameTree(GameTree.octal(code), false));
  }

  @Test
  void theHighestBitOfTheNimSumNamesTheHeap() {
    Solution solution = Game.NIM.solve(heaps(5, 3, 2));
    assertThat(solution.nimSum()).isEqualTo(4);
    assertThat(solution.moves()).containsExactly(new Move(1, heaps(1)));
    assertThat(Game.NIM.solve(heaps(1, 4)).moves()).containsExactly(new Move(2, heaps(1)));
  }

  @Test
  void theEmptyPositionIsWonOnlyInMiserePlay() {
    assertThat(Game.NIM.solve(heaps()).winning()).isFalse();
    assertThat(Game.NIM.solveMisere(heaps()).winning()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"0.77", "0.07", "4.7", "4.0"})
  void movesFoundByThePeriodAreThoseFoundByTryingAll(String code) {
    Game game = Game.named(code);
    GrundyValues values = game.grundy(700);
    assertThat(values.period()).isPresent();
    for (int heap = 500; heap < 540; heap++) {
      int other = heap % 7;
      List<List<BigInteger>> expected =
          GameTree.octal(code).apply(heap).stream()
              .filter(
                  to ->
                      to.stream()
                              .map(values::valueOf)
                              .reduce(values.valueOf(other), (a, b) -> a ^ b)
                          == 0)
              .map(to -> to.stream().map(Samples::big).toList())
              .toList();
      assertThat(
              game.solve(heaps(heap, other)).moves().stream()
                  .filter(move -> move.heap() == 1)
                  .map(Move::to))
          .containsExactlyElementsOf(expected);
    }
  }

  @Test
  void aHugeHeapGetsItsFirstMovesAndEachOfThemWins() {
    Game kayles = Game.named("kayles");
    Solution solution = kayles.solve(List.of(BigInteger.TEN.pow(18)));
    assertThat(solution.truncated()).isTrue();
    assertThat(solution.moves()).hasSize(1001).noneMatch(move -> kayles.solve(move.to()).winning());
  }

  @Test
  void nimListsEveryMoveHoweverManyHeaps() {
    Solution solution = Game.NIM.solve(Collections.nCopies(5001, ONE.shiftLeft(200)));
    assertThat(solution.moves()).hasSize(5001);
    assertThat(solution.truncated()).isFalse();
  }

  @Test
  void whatCannotBeSolvedIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Game.named("kayles").solveMisere(heaps(3)));
    assertThatIllegalArgumentException().isThrownBy(() -> Game.NIM.solve(heaps(-1)));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Game.named("squares").solve(heaps(1L << 60)));
  }
}
