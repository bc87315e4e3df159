package dev.nimsum.game.command;

import dev.nimsum.base.ExitCode;
import dev.nimsum.command.Command;
import dev.nimsum.game.Game;
import dev.nimsum.game.GrundyValues;
import dev.nimsum.game.Period;
import dev.nimsum.store.Json;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(name = "grundy", resourceBundle = "dev.nimsum.game.help")
public final class GrundyCommand extends Command {
  @Parameters(
      paramLabel = "GAME",
      converter = GameOptions.Named.class,
      completionCandidates = GameOptions.GameNames.class,
      description = GameOptions.GameNames.HELP)
  Game game;

  @Option(names = "--up-to", paramLabel = "N", converter = GameOptions.HeapSize.class)
  int upTo = 99;

  @Option(names = "--period")
  boolean seekPeriod;

  @Override
  public Integer call() {
    GrundyValues table =
        GameOptions.watch(
            game,
            terminal(),
            watched -> seekPeriod ? watched.grundyWithPeriod(upTo) : watched.grundy(upTo));
    int[] values = IntStream.rangeClosed(0, upTo).map(table::valueOf).toArray();
    Map<String, @Nullable Object> result = new LinkedHashMap<>();
    result.put("schema", Json.SCHEMA);
    result.put("game", game.toString());
    if (seekPeriod) {
      result.put("period", table.period().map(Period::length).orElse(null));
      result.put("preperiod", table.period().map(Period::preperiod).orElse(null));
      result.put("searchedUpTo", table.computedUpTo());
    }
    result.put("values", values);
    print(
        result,
        out -> {
          GameText.print(values, out);
          if (seekPeriod) {
            out.println(GameText.periodOf(table));
          }
        });
    return ExitCode.OK;
  }
}
