package dev.nimsum.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nimsum.check.CheckCommand;
import dev.nimsum.check.verdict.CheckResult;
import dev.nimsum.command.Command;
import dev.nimsum.command.ResultKind;
import dev.nimsum.compare.CompareCommand;
import dev.nimsum.compare.Comparison;
import dev.nimsum.compare.TurnHook;
import dev.nimsum.count.CountCommand;
import dev.nimsum.count.CountResult;
import dev.nimsum.count.CountText;
import dev.nimsum.count.ExactCommand;
import dev.nimsum.count.ListCommand;
import dev.nimsum.game.command.GrundyCommand;
import dev.nimsum.game.command.SolveCommand;
import dev.nimsum.scale.ScaleCommand;
import dev.nimsum.scale.Sweep;
import dev.nimsum.store.Header;
import java.io.IOException;
import java.util.List;

/** What each product adds. Without its lines here and its folder, the rest works as before. */
final class Products {
  static final List<Class<? extends Command>> COMMANDS =
      List.of(
          CountCommand.class,
          ExactCommand.class,
          ListCommand.class,
          CheckCommand.class,
          ScaleCommand.class,
          CompareCommand.class,
          SolveCommand.class,
          GrundyCommand.class,
          VerifyCommand.class,
          ReportCommand.class);

  static final List<?> HOOKS = List.of(new TurnHook());

  private Products() {}

  static ResultKind<?> kindOf(JsonNode stored) throws IOException {
    String name = Header.kindOf(stored);
    return switch (name) {
      case CountResult.KIND -> new ResultKind<>(CountResult::read, CountText::of, null);
      case CheckResult.KIND -> CheckCommand.stores();
      case Sweep.KIND -> ScaleCommand.stores();
      case Comparison.KIND -> CompareCommand.stores();
      default -> throw new IOException("this nimsum knows no result of the kind '" + name + "'");
    };
  }
}
