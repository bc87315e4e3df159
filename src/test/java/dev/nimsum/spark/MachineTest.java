package dev.nimsum.spark;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MachineTest {
  @Test
  void hintsAtAvx512OnlyWhereJavaLeftItOffUnasked() {
    String skylake = "avx2 avx512f avx512bw";
    assertThat(Machine.hint(256, skylake, "-Xmx1g")).contains("-XX:UseAVX=3");
    assertThat(Machine.hint(256, skylake, "-Xmx1g -XX:UseAVX=2")).isNull();
    assertThat(Machine.hint(512, skylake, "")).isNull();
    assertThat(Machine.hint(0, skylake, "")).isNull();
    assertThat(Machine.hint(256, "avx2", "")).isNull();
  }
}
