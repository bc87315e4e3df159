package dev.nimsum.compare;

import dev.nimsum.base.Clock;
import dev.nimsum.base.UsageException;
import dev.nimsum.command.Command;
import dev.nimsum.command.ResultKind;
import dev.nimsum.command.Signals;
import dev.nimsum.command.Terminal;
import dev.nimsum.command.parse.Converters;
import dev.nimsum.store.Location;
import dev.nimsum.store.ResultStore;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(name = "compare", resourceBundle = "dev.nimsum.compare.help")
public final class CompareCommand extends Command {
  @Parameters(paramLabel = "COMMAND", arity = "2..*", descriptionKey = "COMMAND")
  List<String> commands;

  @Option(names = "--names", paramLabel = "A,B", split = ",")
  List<String> names = new ArrayList<>();

  @Option(names = "--fail-if-slower", paramLabel = "PERCENT", converter = Converters.Slowdown.class)
  @Nullable Double limit;

  @Option(names = "--max-time", paramLabel = "TIME")
  Duration maxTime = Duration.ofMinutes(5);

  @Option(names = "--output", paramLabel = "DIR")
  @Nullable String output;

  public static ResultKind<Comparison> stores() {
    return new ResultKind<>(Comparison::read, ComparisonReport::text, ReportOnComparison::new);
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    ComparisonJob.Request request = new ComparisonJob.Request(sides(), limit, maxTime);
    Location place = output == null ? null : locateLasting(output, storageSettings());
    if (program.borrowed() == null) {
      Signals.trap();
    }
    try (ResultStore<Comparison> store =
        new ResultStore<>(
            place, Comparison::read, Map.of(ResultStore.PAGE, ComparisonReport::page))) {
      ComparisonJob job =
          new ComparisonJob(
              request, store, terminal(), new ShellRunner(), Clock.SYSTEM, new Random());
      Optional<Comparison> stored = store.claim(job.runId());
      storeWait().runHasBegun();
      return deliver(job.run(stored), store, this::show).code();
    }
  }

  private void show(Comparison result) {
    Terminal terminal = terminal();
    if (json) {
      ComparisonReport.warnings(result).forEach(terminal::tell);
      Optional.ofNullable(result.error()).ifPresent(terminal::tell);
    }
    print(result, out -> out.print(ComparisonReport.text(result)));
    if (result.seconds() >= (double) maxTime.toSeconds()) {
      terminal.tell("the time ran out; --max-time gives more, and with --output no round is lost");
    }
  }

  private List<Comparison.Side> sides() {
    List<String> chosen =
        names.isEmpty()
            ? IntStream.range(0, commands.size())
                .mapToObj(i -> i < 26 ? String.valueOf((char) ('A' + i)) : "side " + (i + 1))
                .toList()
            : names.stream().map(String::strip).toList();
    if (chosen.stream().filter(name -> !name.isEmpty()).distinct().count() != commands.size()
        || chosen.size() != commands.size()) {
      throw new UsageException(
          "--names takes a different name for each of the "
              + commands.size()
              + " commands; put each command in quotes");
    }
    return IntStream.range(0, commands.size())
        .mapToObj(i -> Comparison.Side.of(chosen.get(i), commands.get(i)))
        .toList();
  }
}
