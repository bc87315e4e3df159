package dev.nimsum.spark;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SparkSettingsTest {
  @Test
  void aTaskMayTakePartOfACore() {
    assertThat(new FakeSpark().with("spark.task.cpus", "0.5").settings().slotsOf(2)).isEqualTo(4);
  }
}
