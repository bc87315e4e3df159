package dev.nimsum.game;

import dev.nimsum.testing.Samples;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** The oracle: plays out every line of a game, and knows nothing of Grundy values. */
final class GameTree {
  private final IntFunction<List<List<Integer>>> options;
  private final boolean misere;
  private final Map<List<Integer>, Boolean> known = new HashMap<>();

  GameTree(IntFunction<List<List<Integer>>> options, boolean misere) {
    this.options = options;
    this.misere = misere;
  }

  static IntFunction<List<List<Integer>>> taking(IntPredicate allowed) {
    return heap ->
        IntStream.rangeClosed(1, heap)
            .filter(allowed)
            .mapToObj(taken -> List.of(heap - taken))
            .toList();
  }

  static IntFunction<List<List<Integer>>> octal(String code) {
    String digits = code.replace(".", "");
    return heap -> {
      List<List<Integer>> options = new ArrayList<>();
      for (int taken = 0; taken <= heap && taken < digits.length(); taken++) {
        int digit = digits.charAt(taken) - '0';
        int rest = heap - taken;
        if ((rest == 0 && digit % 2 == 1) || (rest > 0 && digit / 2 % 2 == 1)) {
          options.add(List.of(rest));
        }
        for (int part = 1; digit >= 4 && 2 * part <= rest; part++) {
          options.add(List.of(part, rest - part));
        }
      }
      return options;
    };
  }

  boolean wins(List<Integer> heaps) {
    List<Integer> position = heaps.stream().filter(heap -> heap > 0).sorted().toList();
    if (!known.containsKey(position)) {
      boolean stuck = position.stream().allMatch(heap -> options.apply(heap).isEmpty());
      known.put(position, stuck ? misere : !winningMoves(position).isEmpty());
    }
    return known.get(position);
  }

  List<Move> winningMoves(List<Integer> heaps) {
    List<Move> moves = new ArrayList<>();
    for (int i = 0; i < heaps.size(); i++) {
      for (List<Integer> option : options.apply(heaps.get(i))) {
        List<Integer> next = new ArrayList<>(heaps);
        next.remove(i);
        next.addAll(option);
        if (!wins(next)) {
          moves.add(new Move(i + 1, option.stream().map(Samples::big).toList()));
        }
      }
    }
    return moves;
  }
}
