package dev.nimsum.cluster;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nimsum.testing.Shell;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.lang3.function.Failable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests on four hosts, once for each Spark. */
@Tag("cluster")
@ParameterizedClass
@ValueSource(strings = {"target/spark", "target/spark4"})
abstract class HostsTest {
  /** One cluster for each Spark serves every class. */
  private static final Map<String, TestHosts> STARTED = new HashMap<>();

  static TestHosts hosts;
  @Parameter String sparkHome;

  @BeforeParameterizedClassInvocation
  static void startHosts(String sparkHome) throws Exception {
    if (!STARTED.containsKey(sparkHome)) {
      TestHosts started =
          TestHosts.start(
              Files.createTempDirectory(Shell.PROJECT.resolve("target"), "hosts"),
              sparkHome,
              4,
              "standalone");
      Runtime.getRuntime().addShutdownHook(new Thread(() -> Failable.run(started::stop)));
      STARTED.put(sparkHome, started);
    }
    hosts = STARTED.get(sparkHome);
  }

  @BeforeEach
  void heal() throws Exception {
    hosts.heal();
  }

  /** Keeps the suite short by leaving a test out on Spark 4, unless run with -DbothSparks. */
  static void onlyOnce(String sparkHome) {
    onlyOn(sparkHome, "spark");
  }

  static void onlyOn(String sparkHome, String spark) {
    assumeTrue(sparkHome.endsWith(spark) || System.getProperty("bothSparks") != null);
  }

  /** Returns the words in one field of a list's rows, by the rows' hosts. */
  static Map<String, String> byHost(JsonNode rows, String field) {
    Map<String, String> words = new TreeMap<>();
    for (JsonNode row : rows) {
      words.putIfAbsent(row.get("host").asText(), "");
      row.get(field)
          .forEach(
              word ->
                  words.compute(
                      row.get("host").asText(),
                      (host, was) -> (was + " " + word.asText()).strip()));
    }
    return words;
  }
}
