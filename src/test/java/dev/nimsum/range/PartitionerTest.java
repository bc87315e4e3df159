package dev.nimsum.range;

import static dev.nimsum.testing.Samples.big;
import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nimsum.exact.FibonacciCount;
import dev.nimsum.testing.Samples;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PartitionerTest {
  static Stream<Measure> measures() {
    return Stream.of(Measure.WIDTH, new FibonacciCount());
  }

  @ParameterizedTest
  @MethodSource("measures")
  void partitionsTileTheRangeAndHoldEqualWork(Measure measure) {
    Random random = new Random(2);
    for (int round = 0; round < 300; round++) {
      BigInteger from = Samples.window(random, 1).from();
      Range range = new Range(from, from.add(new BigInteger(random.nextInt(90), random)));
      int wanted = random.nextInt(1, 40);
      Partitioner partitioner = new Partitioner(List.of(range), measure);
      List<BigInteger> works = new ArrayList<>();
      BigInteger next = from;
      while (partitioner.hasNext()) {
        Range partition = partitioner.nextOf(wanted);
        assertThat(partition.from()).isEqualTo(next);
        next = partition.to().add(ONE);
        works.add(measure.work(partition));
      }
      assertThat(next).isEqualTo(range.to().add(ONE));
      assertThat(works).hasSize(measure.work(range).min(big(wanted)).max(ONE).intValue());
      assertThat(partitioner.made()).isEqualTo(works.size());
      assertThat(partitioner.remainingWork()).isZero();
      assertThat(Collections.max(works).subtract(Collections.min(works))).isLessThanOrEqualTo(ONE);
    }
  }

  @Test
  void aPartitionNeverBridgesWhatIsAlreadyDone() {
    Partitioner gaps = new Partitioner(List.of(Range.of(1, 3), Range.of(10, 19)), Measure.WIDTH);
    assertThat(gaps.next(big(5))).isEqualTo(Range.of(1, 3));
    assertThat(gaps.remainingWork()).isEqualTo(10);
    assertThat(gaps.next(big(5))).isEqualTo(Range.of(10, 14));
  }
}
