package dev.nimsum.count;

import dev.nimsum.range.Range;
import java.io.Serializable;
import java.math.BigInteger;
import java.util.List;

/**
 * What one task is to count.
 *
 * @param probe a small window with matches in it, which catches a host that always says zero
 * @param first whether a drill strikes here; in a count, that is the first partition
 */
public record Assignment(Range range, Range probe, boolean first) implements Serializable {
  static List<Assignment> packed(List<Assignment> all) {
    return new Packed<>(
        all.stream().map(Assignment::numbers).toList(),
        n -> new Assignment(new Range(n[0], n[1]), new Range(n[2], n[3]), n[4].signum() > 0));
  }

  private List<BigInteger> numbers() {
    return List.of(
        range.from(),
        range.to(),
        probe.from(),
        probe.to(),
        first ? BigInteger.ONE : BigInteger.ZERO);
  }
}
