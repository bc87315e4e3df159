package dev.nimsum.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.nimsum.executor.Incident;
import dev.nimsum.testing.SparkTest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.apache.spark.SparkConf;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** With a heartbeat each second, a task is stuck after standing still for twelve. */
@Timeout(120)
class DispatcherTest extends SparkTest {
  private static final Map<String, Integer> STARTS = new ConcurrentHashMap<>();
  private static volatile CountDownLatch release;

  @Override
  public SparkConf conf() {
    return super.conf().setMaster("local[4]").set("spark.executor.heartbeatInterval", "1s");
  }

  @BeforeEach
  void arm() {
    release = new CountDownLatch(1);
  }

  @AfterEach
  void letGo() {
    release.countDown();
  }

  private static List<String> act(String how, Runnable checkpoint) {
    boolean first = STARTS.merge(how, 1, Integer::sum) == 1;
    try {
      if (how.equals("hangs") || (how.equals("hangs once") && first)) {
        release.await();
      }
      for (Timer timer = Timer.start();
          (how.equals("spins once") && first) || (how.equals("long") && timer.seconds() < 16); ) {
        checkpoint.run();
        Thread.sleep(50);
      }
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
    return List.of(how);
  }

  private static List<String> run(Cluster cluster, String... assignments) throws Exception {
    Work<String, String> work =
        new Work<>(
            DispatcherTest::act,
            String::valueOf,
            how -> how.equals("spins once") ? 0.1 : Double.POSITIVE_INFINITY);
    List<String> answers = new ArrayList<>();
    try (Dispatcher<String, String> tasks = new Dispatcher<>(cluster, work)) {
      tasks.submit(List.of(assignments));
      while (tasks.pending() > 0) {
        answers.addAll(tasks.poll());
      }
    }
    return answers;
  }

  @Test
  void aStuckTaskIsRunAgainAndALongOneIsLeftAlone() throws Exception {
    try (Cluster cluster = borrow()) {
      assertThat(run(cluster, "hangs once", "spins once", "long"))
          .containsExactlyInAnyOrder("hangs once", "spins once", "long");
      assertThat(STARTS).contains(entry("hangs once", 2), entry("spins once", 2), entry("long", 1));
      assertThat(cluster.watch().takeIncidents())
          .extracting(Incident::type)
          .containsExactly(Incident.Type.CAME, Incident.Type.STUCK, Incident.Type.STUCK);
    }
  }

  @Test
  void whenNothingGetsAnywhereTheHostIsNamed() {
    try (Cluster cluster = borrow()) {
      assertThatThrownBy(() -> run(cluster, "hangs"))
          .isInstanceOf(UnfinishedException.class)
          .hasMessageMatching("no task has got anywhere for .* s, on .+");
    }
  }
}
