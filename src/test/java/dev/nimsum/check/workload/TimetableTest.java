package dev.nimsum.check.workload;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TimetableTest {
  private final Timetable twoCores = new Timetable(2);

  @BeforeEach
  void fillBothCores() {
    twoCores.add(12);
    twoCores.add(10);
  }

  @Test
  void aSpareTaskWaitsForTheFirstFreeCore() {
    assertThat(twoCores.nextStart(2, 1)).isEqualTo(10);
    twoCores.add(20);
    assertThat(twoCores.nextStart(3, 1)).isEqualTo(12);
    assertThat(twoCores.nextStart(3, 15)).isEqualTo(15);
  }

  @Test
  void aLateAnswerPutsOffTheRest() {
    twoCores.add(20);
    twoCores.answered(13);
    assertThat(twoCores.nextStart(2, 13)).isEqualTo(15);
  }

  @Test
  void aDroppedTaskHoldsNoCore() {
    assertThat(twoCores.nextStart(1, 3)).isEqualTo(3);
  }
}
