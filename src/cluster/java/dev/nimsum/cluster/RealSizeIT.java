package dev.nimsum.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.management.OperatingSystemMXBean;
import dev.nimsum.store.Json;
import dev.nimsum.testing.Shell;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The memory test on executors of a size that production has. */
@Tag("cluster")
@Tag("alone")
class RealSizeIT {
  @TempDir Path folder;

  private JsonNode check(int slots, long megabytes, int seconds) throws Exception {
    return new Shell(folder)
        .with("NIMSUM_JAVA_OPTS", "-XX:+UseG1GC -Xmx" + megabytes + "m")
        .start(
            Shell.PROJECT.resolve("scripts/nimsum"),
            "check",
            "--master=local[" + slots + "]",
            "--tests=memory",
            "--duration=" + seconds,
            "--record=seen.jsonl",
            "--json")
        .expect(0)
        .json()
        .at("/hosts/0");
  }

  @Test
  void sixtyFourSlotsDoNotRunASmallHeapOut() throws Exception {
    assertThat(check(64, 512, 8).at("/tests/memory/parts/0/bytes").asLong())
        .isBetween(128L << 20, 320L << 20);
  }

  @Test
  void ourOwnCollectionsAreNotHeldAgainstALargeHeap() throws Exception {
    long megabytes =
        ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize()
            * 3
            / 4
            / (1 << 20);
    assertThat(check(16, megabytes, 20).at("/tests/memory/parts/0/bytes").asLong())
        .isGreaterThan(512L << 20);
    String last =
        Files.readAllLines(folder.resolve("seen.jsonl")).stream()
            .filter(line -> line.contains("\"uptime\":{"))
            .reduce((earlier, later) -> later)
            .orElseThrow();
    assertThat(Json.parseAny(last).at("/uptime/share").asDouble()).isGreaterThan(0.8);
  }
}
