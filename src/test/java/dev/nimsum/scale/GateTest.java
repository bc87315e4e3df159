package dev.nimsum.scale;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class GateTest {
  private static Sweep sweep(double... seconds) {
    return new Sweeps(Mode.STRONG).point(1, 40, 1, seconds).build();
  }

  private static Gate gate(double... seconds) {
    return Gate.of(sweep(10, 10.1), sweep(seconds), 0.1);
  }

  @Test
  void onlyWhatExceedsNoiseAndDriftIsAFinding() {
    assertThat(gate(13, 13.1).finding()).isEqualTo(Gate.Finding.SLOWER);
    assertThat(gate(9, 9.1).finding()).isEqualTo(Gate.Finding.NOT_SLOWER);
    assertThat(gate(11.2, 11.21).describe())
        .startsWith("OPEN")
        .contains("more trials cannot settle it");
    assertThat(gate(10, 18).describe()).startsWith("OPEN").contains("times as many trials");
  }
}
