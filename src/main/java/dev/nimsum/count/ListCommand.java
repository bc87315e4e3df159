package dev.nimsum.count;

import dev.nimsum.base.ExitCode;
import dev.nimsum.command.Command;
import dev.nimsum.command.parse.Converters;
import dev.nimsum.exact.Matches;
import dev.nimsum.range.Range;
import dev.nimsum.store.Json;
import java.io.PrintWriter;
import java.math.BigInteger;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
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

  private long listed;

  record Result(int schema, List<Integer> heaps, Iterator<? extends Number> values) {}

  @Override
  public Integer call() {
    Matches matches = new Matches(heaps.family);
    long most = limit != null ? limit : range.last() == null ? 20 : Long.MAX_VALUE;
    Supplier<Stream<? extends Number>> values = () -> inRange(matches).limit(most);
    Iterator<? extends Number> whileRead =
        values.get().takeWhile(n -> ++listed % 4096 != 0 || wasPrinted()).iterator();
    print(
        new Result(Json.SCHEMA, heaps.family.multipliers(), whileRead),
        out -> printLines(values.get(), out));
    if (matches.from(BigInteger.ONE).findFirst().isEmpty()) {
      terminal().tell(heaps.family + " is lost only for n = 0");
    }
    return ExitCode.OK;
  }

  private Stream<? extends Number> inRange(Matches matches) {
    BigInteger last = range.last();
    if (heaps.family.isClassic() && last != null && last.bitLength() < Long.SIZE) {
      return Matches.ofClassic(new Range(range.first(), last)).boxed();
    }
    return matches.from(range.first()).takeWhile(n -> last == null || n.compareTo(last) <= 0);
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
