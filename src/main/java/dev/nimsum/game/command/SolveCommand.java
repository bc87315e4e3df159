package dev.nimsum.game.command;

import dev.nimsum.base.ExitCode;
import dev.nimsum.command.Command;
import dev.nimsum.command.parse.NumberLists;
import dev.nimsum.game.Game;
import dev.nimsum.game.Move;
import dev.nimsum.game.Solution;
import dev.nimsum.store.Json;
import java.math.BigInteger;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(name = "solve", resourceBundle = "dev.nimsum.game.help")
public final class SolveCommand extends Command {
  @Parameters(paramLabel = "HEAP", arity = "1..*", descriptionKey = "HEAP")
  List<String> words;

  @Option(
      names = "--game",
      paramLabel = "GAME",
      converter = GameOptions.Named.class,
      completionCandidates = GameOptions.GameNames.class,
      description = GameOptions.GameNames.HELP + " Default: nim.")
  Game game = Game.NIM;

  @Option(names = "--misere")
  boolean misere;

  record Result(
      int schema,
      String game,
      boolean misere,
      List<BigInteger> heaps,
      List<BigInteger> values,
      BigInteger nimSum,
      boolean winning,
      List<Move> moves,
      boolean truncated) {}

  @Override
  public Integer call() {
    List<BigInteger> heaps = NumberLists.parse(String.join(" ", words));
    Solution solution =
        GameOptions.watch(
            game,
            terminal(),
            watched -> misere ? watched.solveMisere(heaps) : watched.solve(heaps));
    print(
        new Result(
            Json.SCHEMA,
            game.toString(),
            misere,
            heaps,
            solution.values(),
            solution.nimSum(),
            solution.winning(),
            solution.moves(),
            solution.truncated()),
        out -> out.print(GameText.of(solution, heaps, game, misere)));
    return ExitCode.OK;
  }
}
