package dev.nimsum.range;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A union of ranges. Neighbours merge, so its size follows the holes, not the ranges added. */
public final class RangeSet {
  private final TreeMap<BigInteger, BigInteger> endByStart = new TreeMap<>();

  public void add(Range range) {
    BigInteger from = range.from();
    BigInteger to = range.to();
    Map.Entry<BigInteger, BigInteger> touching;
    while ((touching = endByStart.floorEntry(to.add(ONE))) != null
        && touching.getValue().add(ONE).compareTo(from) >= 0) {
      from = from.min(touching.getKey());
      to = to.max(touching.getValue());
      endByStart.remove(touching.getKey());
    }
    endByStart.put(from, to);
  }

  public boolean overlaps(Range range) {
    Map.Entry<BigInteger, BigInteger> last = endByStart.floorEntry(range.to());
    return last != null && last.getValue().compareTo(range.from()) >= 0;
  }

  /** Returns the merged ranges in ascending order. */
  public List<Range> ranges() {
    return endByStart.entrySet().stream().map(e -> new Range(e.getKey(), e.getValue())).toList();
  }

  /** Returns the parts of {@code window} that are in this set, in ascending order. */
  public List<Range> within(Range window) {
    return ranges().stream()
        .filter(r -> r.from().compareTo(window.to()) <= 0 && r.to().compareTo(window.from()) >= 0)
        .map(r -> new Range(r.from().max(window.from()), r.to().min(window.to())))
        .toList();
  }

  /** Returns the parts of {@code window} that are not in this set, in ascending order. */
  public List<Range> gaps(Range window) {
    List<Range> gaps = new ArrayList<>();
    BigInteger next = window.from();
    for (Range covered : within(window)) {
      if (next.compareTo(covered.from()) < 0) {
        gaps.add(new Range(next, covered.from().subtract(ONE)));
      }
      next = covered.to().add(ONE);
    }
    if (next.compareTo(window.to()) <= 0) {
      gaps.add(new Range(next, window.to()));
    }
    return gaps;
  }
}
