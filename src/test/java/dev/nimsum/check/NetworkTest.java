package dev.nimsum.check;

import static dev.nimsum.check.Checks.host;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nimsum.executor.Executor;
import dev.nimsum.result.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NetworkTest {
  /** Returns every link that a check of so many hosts tests, at about 100 MB/s. */
  static List<Passage> passages(int hosts, BiPredicate<Integer, Integer> fails) {
    Random random = new Random(hosts);
    return IntStream.range(0, hosts)
        .boxed()
        .flatMap(
            from ->
                Pairs.peersOf(from, hosts)
                    .mapToObj(
                        to ->
                            passage(
                                from,
                                to,
                                Math.exp(random.nextGaussian() / 2) / 3,
                                fails.test(from, to))))
        .toList();
  }

  private static Passage passage(int from, int to, double seconds, boolean fails) {
    return new Passage(
        new Executor("" + from, "node-" + from, 1),
        new Executor("" + to, "node-" + to, 1),
        1,
        seconds,
        3e7 / seconds,
        fails ? "timed out" : null,
        null);
  }

  private static List<Integer> blamed(int hosts, List<Passage> links, Problem problem) {
    Network network = new Network(links);
    return IntStream.range(0, hosts)
        .filter(i -> network.judge(host("node-" + i, 1)).problems().contains(problem))
        .boxed()
        .toList();
  }

  @ParameterizedTest
  @CsvSource({
    "2, 0-1, ''",
    "3, 0-1, ''",
    "3, 0-1 0-2, 0",
    "4, 0-1 2-3, ''",
    "4, 0-1 0-2 0-3 1-2, 0",
    "4, 0-1 0-2 0-3 1-2 1-3, 0 1",
    "3, 0-1 0-2 1-2, 0 1 2",
    "1, 0-0, 0"
  })
  void aHostIsBlamedOnlyIfItFailsWithMostOfItsPeers(int hosts, String cut, String expected) {
    List<Passage> links =
        passages(
            hosts, (from, to) -> cut.contains(from + "-" + to) || cut.contains(to + "-" + from));
    assertThat(StringUtils.join(blamed(hosts, links, Problem.UNREACHABLE), ' '))
        .isEqualTo(expected);
    assertThat(new Network(links).badLinks()).isNotEmpty();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5})
  void amongAThousandHostsWithSeveralFaultsAtOnceOnlyTheGuiltyAreBlamed(long seed) {
    Random random = new Random(seed);
    List<Integer> picked = random.ints(0, 900).distinct().limit(20).boxed().toList();
    List<Integer> mute = picked.subList(0, 5);
    List<Integer> deaf = picked.subList(5, 10);
    List<Integer> slow = picked.subList(10, 13);
    // A whole rack is cut off from the rest too, and one link in 500 fails on its own.
    List<Integer> rack = IntStream.range(940, 980).boxed().toList();
    List<Passage> links =
        new ArrayList<>(
            passages(
                1000,
                (from, to) ->
                    mute.contains(from)
                        || deaf.contains(to)
                        || rack.contains(from) != rack.contains(to)
                        || random.nextInt(500) == 0));
    links.replaceAll(
        link ->
            link.isSound() && slow.contains(Integer.valueOf(link.from().id()))
                ? passage(
                    Integer.parseInt(link.from().id()), Integer.parseInt(link.to().id()), 9, false)
                : link);
    assertThat(blamed(1000, links, Problem.UNREACHABLE))
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(mute, deaf, rack).flatMap(List::stream).toList());
    assertThat(blamed(1000, links, Problem.SLOW)).containsExactlyInAnyOrderElementsOf(slow);
  }

  @Test
  void aLinkThatLagsBehindColdOnesIsJudgedAgainstTheirSecondRound() {
    Passage lagging = passage(0, 1, 5.6, false);
    Passage cold = passage(1, 0, 0.6, false);
    Network first = new Network(List.of(lagging, cold));
    assertThat(first.isSlow(lagging)).isFalse();
    assertThat(first.inDoubt(true)).containsExactlyInAnyOrder(lagging, cold);
    assertThat(first.inDoubt(false)).containsExactly(cold);

    Passage warm = cold.followedBy(passage(1, 0, 0.1, false));
    assertThat(new Network(List.of(lagging, warm)).isSlow(lagging)).isTrue();
    assertThat(new Network(passages(4, (from, to) -> false)).inDoubt(true)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"2, 1", "64, 63", "65, 16", "1000, 16"})
  void eachHostMeetsABoundedNumberOfPeersBothWays(int hosts, int peers) {
    for (int host = 0; host < hosts; host++) {
      int self = host;
      assertThat(Pairs.peersOf(host, hosts))
          .hasSize(peers)
          .doesNotHaveDuplicates()
          .doesNotContain(host)
          .allMatch(peer -> Pairs.peersOf(peer, hosts).anyMatch(back -> back == self));
    }
  }
}
