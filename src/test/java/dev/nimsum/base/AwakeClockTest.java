package dev.nimsum.base;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class AwakeClockTest {
  private double now;

  @Test
  void aPauseOfThisJvmIsCountedAndTakesNoTime() {
    try (AwakeClock clock = new AwakeClock(() -> now)) {
      Timer timer = clock.start();
      now += 0.5;
      assertThat(timer.seconds()).isEqualTo(0.5);
      now += 20;
      assertThat(clock.stalledSeconds()).isEqualTo(20);
      now += 0.25;
      assertThat(timer.seconds()).isEqualTo(0.75);
    }
  }
}
