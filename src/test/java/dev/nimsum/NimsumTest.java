package dev.nimsum;

import static dev.nimsum.testing.Samples.big;
import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nimsum.cli.Main;
import dev.nimsum.range.Family;
import dev.nimsum.range.Range;
import dev.nimsum.store.Json;
import dev.nimsum.testing.Definition;
import dev.nimsum.testing.SparkTest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.collections4.IteratorUtils;
import org.apache.spark.api.java.JavaFutureAction;
import org.apache.spark.api.java.JavaRDD;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import scala.Tuple2;

class NimsumTest extends SparkTest {
  private static final Set<Thread> BUSY_THREADS = ConcurrentHashMap.newKeySet();

  @Test
  void theCallersContextIsLeftAsItWas() throws Exception {
    int listeners = sc().listenerBus().listeners().size();
    Nimsum.Result result = Nimsum.count(jsc(), ONE, big(1 << 20));
    assertThat(result.verified()).isTrue();
    assertThat(result.count()).isEqualTo(17711).isEqualTo(Nimsum.exact(ONE, big(1 << 20)));
    assertThat(jsc().parallelize(List.of(1, 2)).count()).isEqualTo(2);
    assertThat(sc().listenerBus().listeners()).hasSize(listeners);
  }

  @Test
  void badRangesThrowWhatIsDocumented() {
    assertThatIllegalArgumentException().isThrownBy(() -> Nimsum.exact(big(2), ONE));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nimsum.count(jsc(), ONE, ONE.shiftLeft(73)));
  }

  @Test
  void anyCommandRunsOnTheCallersContext(@TempDir Path folder) throws IOException {
    Path output = folder.resolve("my results/k20.json");
    Nimsum.Outcome count = Nimsum.run(jsc(), "count -k 20 --output '" + output + "'");
    assertThat(count.exitCode()).isZero();
    assertThat(output).hasContent(count.json());
    assertThat(Json.parse(count.json()).at("/environment/applicationId").asText())
        .isEqualTo(sc().applicationId());
    assertThat(Nimsum.run(jsc(), "check --duration 1 --inject-fault zero --json").exitCode())
        .isEqualTo(3);
    Nimsum.Outcome refused = Nimsum.run(jsc(), "count --master yarn");
    assertThat(refused.exitCode()).isEqualTo(2);
    assertThat(Json.parse(refused.json()).get("error").asText()).contains("contradicts");
  }

  @Test
  void theMainClassUsesARunningContextAndThrowsInsteadOfExiting() {
    Tuple2<String, String>[] settings = jsc().getConf().getAll();
    Main.main(new String[] {"count", "-k", "10"});
    assertThatThrownBy(
            () -> Main.main(new String[] {"count", "-k", "10", "--inject-fault", "zero"}))
        .hasMessageContaining("exit code 3");
    assertThat(sc().isStopped()).isFalse();
    assertThat(jsc().getConf().getAll()).containsExactlyInAnyOrder(settings);
    assertThat(jsc().getLocalProperty("spark.jobGroup.id")).isNull();
  }

  @Test
  void theMatchesComeInOrderInEqualPartitions() {
    JavaRDD<Long> matches = Nimsum.matches(jsc(), 3, 100_000);
    assertThat(matches.map(String::valueOf).toLocalIterator())
        .toIterable()
        .containsExactlyElementsOf(
            Definition.matches(Family.CLASSIC, Range.of(3, 100_000)).map(String::valueOf).toList());
    assertThat(
            matches
                .mapPartitions(part -> List.of("" + IteratorUtils.size(part)).iterator())
                .toLocalIterator())
        .toIterable()
        .containsExactly("2089", "2089");
    assertThat(Nimsum.matches(jsc(), 1, 1L << 30).count()).isEqualTo(2178309);
    assertThat(Nimsum.matches(jsc(), 6, 7).count()).isZero();
  }

  @Test
  void scalaCanCollectTheMatches() {
    Long[] collected = (Long[]) Nimsum.matches(jsc(), 1, 10).rdd().collect();
    assertThat(collected).containsExactly(1L, 2L, 4L, 5L, 8L, 9L, 10L);
  }

  @Test
  @Timeout(60)
  void aCancelledJobOnTheMatchesFreesItsCores() throws Exception {
    JavaFutureAction<Void> hours =
        Nimsum.matches(jsc(), 1, 1L << 50)
            .foreachAsync(
                n -> {
                  BUSY_THREADS.add(Thread.currentThread());
                  Thread.sleep(1);
                });
    while (BUSY_THREADS.size() < 2) {
      Thread.sleep(10);
    }
    hours.cancel(false);
    assertThat(jsc().parallelize(List.of(1, 2)).count()).isEqualTo(2);
  }

  @Test
  void theMatchesAreLazyAndEndWithTheLongs() {
    long greatest = 0x5555_5555_5555_5555L;
    assertThat(Nimsum.matches(jsc(), 0, Long.MAX_VALUE).first()).isZero();
    assertThat(
            Nimsum.matches(jsc(), greatest - 1, Long.MAX_VALUE)
                .map(n -> greatest - n)
                .reduce(Long::sum))
        .isOne();
    assertThat(Nimsum.matches(jsc(), greatest + 1, Long.MAX_VALUE).count()).isZero();
    assertThatIllegalArgumentException().isThrownBy(() -> Nimsum.matches(jsc(), -1, 5));
  }
}
