package dev.nimsum.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nimsum.testing.Outcome;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An aarch64 JVM under emulation, which says nothing about speed. */
@Tag("platform")
class ArmIT {
  @TempDir Path folder;

  @Test
  void theVectorKernelRunsAt128BitsWithoutAWarning() throws Exception {
    TestHosts hosts = TestHosts.start(folder, "target/spark", 0, "bare");
    try {
      hosts
          .shell()
          .with("JAVA_HOME", Platform.TOOLS.resolve("arm"))
          .with("NIMSUM_JAVA_OPTS", "-Dspark.network.timeout=600s");
      Outcome outcome = hosts.script("nimsum count -k 22 --json").expect(0);
      assertThat(outcome.field("/environment/machines/0/vectorBits")).isEqualTo("128");
      assertThat(outcome.json().get("warnings")).isEmpty();
    } finally {
      hosts.stop();
    }
  }
}
