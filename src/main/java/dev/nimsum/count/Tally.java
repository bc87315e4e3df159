package dev.nimsum.count;

import dev.nimsum.kernel.Counted;
import dev.nimsum.range.Range;
import dev.nimsum.spark.Cost;
import dev.nimsum.spark.Machine;
import java.io.Serializable;
import java.math.BigInteger;
import java.util.List;

/** What one task reports: the range and the probe it counted, its answer, and what that cost. */
public record Tally(Range range, Range probe, Answer answer, Machine machine, Cost cost)
    implements Serializable {
  /** The part of a tally that can be wrong. */
  public record Answer(Counted counted, BigInteger probeCount) implements Serializable {}

  public BigInteger count() {
    return answer.counted().matches();
  }

  static List<BigInteger> numbers(Assignment asked, Answer answer) {
    return List.of(
        asked.range().from(),
        asked.range().to(),
        asked.probe().from(),
        asked.probe().to(),
        answer.counted().matches(),
        answer.counted().tested(),
        answer.probeCount());
  }

  static List<Tally> packed(List<List<BigInteger>> numbers, Machine machine, Cost each) {
    return new Packed<>(
        numbers,
        n ->
            new Tally(
                new Range(n[0], n[1]),
                new Range(n[2], n[3]),
                new Answer(new Counted(n[4], n[5]), n[6]),
                machine,
                each));
  }
}
