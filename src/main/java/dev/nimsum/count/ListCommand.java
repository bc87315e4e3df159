package dev.nimsum.count;

import dev.nimsum.base.ExitCode;
import dev.nimsum.base.Timer;
import dev.nimsum.command.Command;
import dev.nimsum.command.parse.Converters;
import dev.nimsum.exact.Matches;
import dev.nimsum.range.Range;
import dev.nimsum.store.Json;
import java.io.PrintWriter;
import java.math.BigInteger;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@CommandLine.Command(name = "list")
public final class ListCommand extends Command {
  @Mixin FamilyOption heaps;

  @Mixin RangeOptions range;

  @Option(names = "--limit", paramLabel = "N", order = 4, converter = Converters.Listed.class)
  @Nullable Integer limit;

  private Timer sinceCheck = Timer.start();

  record Result(int schema, List<Integer> heaps, Iterator<BigInteger> values) {}

  @Override
  public Integer call() {
    Matches matches = new Matches(heaps.family);
    BigInteger last = range.last();
    long most = limit != null ? limit : last == null ? 20 : Long.MAX_VALUE;
    Iterator<BigInteger> values =
        inRange(matches, last).limit(most).takeWhile(n -> isStillRead()).iterator();
    print(
        new Result(Json.SCHEMA, heaps.family.multipliers(), values),
        out -> printLines(asLongsIfTheyFit(matches, last).limit(most), out));
    if (matches.from(BigInteger.ONE).findFirst().isEmpty()) {
      terminal().tell(heaps.family + " is lost only for n = 0");
    }
    return ExitCode.OK;
  }

  private Stream<BigInteger> inRange(Matches matches, @Nullable BigInteger last) {
    return matches.from(range.first()).takeWhile(n -> last == null || n.compareTo(last) <= 0);
  }

  private Stream<? extends Number> asLongsIfTheyFit(Matches matches, @Nullable BigInteger last) {
    return heaps.family.isClassic() && last != null && last.bitLength() < Long.SIZE
        ? Matches.ofClassic(new Range(range.first(), last)).boxed()
        : inRange(matches, last);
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
  private static void printLines(Stream<? extends Number> values, PrintWriter out) {
    StringBuilder lines = new StringBuilder();
    boolean isRead =
        values.allMatch(
            n -> {
              (n instanceof Long ? lines.append(n.longValue()) : lines.append(n)).append('\n');
              if (lines.length() < 1 << 16) {
                return true;
              }
              out.append(lines);
              lines.setLength(0);
              return !out.checkError();
            });
    if (isRead) {
      out.append(lines);
    }
  }
}
