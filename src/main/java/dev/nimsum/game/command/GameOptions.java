package dev.nimsum.game.command;

import dev.nimsum.base.Timer;
import dev.nimsum.command.Terminal;
import dev.nimsum.command.parse.Converters;
import dev.nimsum.command.parse.NumberLists;
import dev.nimsum.command.parse.Numbers;
import dev.nimsum.game.Game;
import dev.nimsum.spark.Monitor.Progress;
import java.util.Iterator;
import java.util.function.Function;

/** Reads the names and numbers of games. */
final class GameOptions {
  private GameOptions() {}

  static final class Named extends Converters.Reader<Game> {
    Named() {
      super(GameOptions::game);
    }
  }

  static Game game(String text) {
    return Game.named(text, amounts -> NumberLists.parseInts(amounts, 1, Game.MAX_AMOUNT));
  }

  /** The games' names, for help and completion. */
  static final class GameNames implements Iterable<String> {
    static final String HELP =
        "${COMPLETION-CANDIDATES}, subtract:1,3,4 or an octal code such as 0.77.";

    @Override
    public Iterator<String> iterator() {
      return Game.NAMES.iterator();
    }
  }

  static final class HeapSize extends Converters.Reader<Integer> {
    HeapSize() {
      super(text -> Numbers.parseInt(text, 0, Game.MAX_HEAP));
    }
  }

  /** Computes something about a game, with progress shown. */
  static <T> T watch(Game game, Terminal terminal, Function<Game, T> computation) {
    Timer timer = Timer.start();
    Game.Listener listener =
        (heaps, goal) -> terminal.progress(Progress.steady(heaps, goal, timer.seconds(), "heaps"));
    try {
      return computation.apply(game.reportingTo(listener));
    } finally {
      terminal.clear();
    }
  }
}
