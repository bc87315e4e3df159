package dev.nimsum.range;

import static java.util.stream.Collectors.joining;

import dev.nimsum.base.UsageException;
import java.io.Serializable;
import java.util.List;

/** The Nim positions (a*n, b*n, c*n, ...). An n <em>matches</em> when its heaps XOR to zero. */
public record Family(List<Integer> multipliers) implements Serializable {
  public static final int MAX_HEAPS = 8;
  public static final int MAX_MULTIPLIER = 4096;
  public static final Family CLASSIC = new Family(List.of(1, 2, 3));

  public Family {
    if (multipliers.size() < 2 || multipliers.size() > MAX_HEAPS) {
      throw new UsageException(
          "a family takes 2 to " + MAX_HEAPS + " multipliers, not " + multipliers.size());
    }
    for (int multiplier : multipliers) {
      if (multiplier < 1 || multiplier > MAX_MULTIPLIER) {
        throw new UsageException("multiplier (" + multiplier + ") must be 1 to " + MAX_MULTIPLIER);
      }
    }
    multipliers = multipliers.stream().sorted().toList();
  }

  public boolean isClassic() {
    return equals(CLASSIC);
  }

  /** Returns the position as people write it: {@code (n, 2n, 3n)}. */
  @Override
  public String toString() {
    return multipliers.stream().map(m -> m == 1 ? "n" : m + "n").collect(joining(", ", "(", ")"));
  }
}
