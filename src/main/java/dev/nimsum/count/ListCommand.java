package dev.nimsum.count;

import dev.nimsum.base.ExitCode;
import dev.nimsum.base.Timer;
import dev.nimsum.command.Command;
import dev.nimsum.command.parse.Converters;
import dev.nimsum.exact.Matches;
import dev.nimsum.range.Range;
import dev.nimsum.store.Json;
import java.math.BigInteger;
import java.util.Iterator;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@CommandLine.Command(name = "list")
public final class ListCommand extends Command {
  @Mixin RangeOptions range;
  @Mixin FamilyOption heaps;

  @Option(names = "--limit", paramLabel = "N", converter = Converters.Listed.class)
  @Nullable Integer limit;

  private Timer sinceCheck = Timer.start();

  record Result(int schema, List<Integer> heaps, Iterator<BigInteger> values) {}

  @Override
  public Integer call() {
    Matches matches = new Matches(heaps.family);
    BigInteger last = range.last();
    long most = limit != null ? limit : last == null ? 20 : Long.MAX_VALUE;
    Stream<BigInteger> values =
        matches
            .from(range.first())
            .takeWhile(n -> (last == null || n.compareTo(last) <= 0) && isStillRead())
            .limit(most);
    if (!json && heaps.family.isClassic() && last != null && last.bitLength() < Long.SIZE) {
      printLongs(Matches.ofClassic(new Range(range.first(), last)).limit(most).iterator());
    } else {
      Result result = new Result(Json.SCHEMA, heaps.family.multipliers(), values.iterator());
      print(result, out -> result.values.forEachRemaining(out::println));
    }
    if (matches.from(BigInteger.ONE).findFirst().isEmpty()) {
      terminal().tell(heaps.family + " is lost only for n = 0");
    }
    return ExitCode.OK;
  }

  /** Asking flushes the output, so it is not done for every value. */
  private boolean isStillRead() {
    if (sinceCheck.seconds() < 0.05) {
      return true;
    }
    sinceCheck = Timer.start();
    return wasPrinted();
  }

  /** Writes many lines at a time, and stops once nobody reads them. */
  private void printLongs(PrimitiveIterator.OfLong values) {
    StringBuilder lines = new StringBuilder();
    while (wasPrinted() && values.hasNext()) {
      while (lines.length() < 1 << 16 && values.hasNext()) {
        lines.append(values.nextLong()).append('\n');
      }
      spec.commandLine().getOut().append(lines);
      lines.setLength(0);
    }
  }
}
