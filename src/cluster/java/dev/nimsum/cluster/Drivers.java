package dev.nimsum.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nimsum.base.Timer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Kills drivers that a test's own cluster has started. */
final class Drivers {
  private Drivers() {}

  /** Returns the manual's recipe under a comment, at a size that takes seconds. */
  static String recipe(String comment) throws IOException {
    String page = Files.readString(Path.of("docs/cluster.md"));
    Matcher recipe =
        Pattern.compile("(?m)^# " + Pattern.quote(comment) + "\n((?:.*\\\\\n)*.*)").matcher(page);
    assertThat(recipe.find()).as(comment).isTrue();
    return recipe.group(1).replace("-k 55", "-k 41");
  }

  /** Kills each of the first attempts as soon as it has put work of its own into the ledger. */
  static void kill(
      int attempts,
      Callable<Integer> runsInTheLedger,
      List<ProcessHandle> daemons,
      String mainClass)
      throws Exception {
    for (int attempt = 1; attempt <= attempts; attempt++) {
      int runs = attempt;
      await(() -> runsInTheLedger.call() >= runs);
      List<ProcessHandle> drivers =
          daemons.stream()
              .flatMap(ProcessHandle::descendants)
              .filter(process -> isJvmOf(process, mainClass))
              .toList();
      assertThat(drivers).hasSize(1);
      drivers.get(0).destroyForcibly();
    }
  }

  static void await(Callable<Boolean> condition) throws Exception {
    for (Timer timer = Timer.start(); !condition.call(); Thread.sleep(100)) {
      assertThat(timer.seconds()).as("seconds waited").isLessThan(240);
    }
  }

  /** Java's own view of a command line stops at 4 KB. */
  private static boolean isJvmOf(ProcessHandle process, String mainClass) {
    try {
      return Files.readString(Path.of("/proc/" + process.pid() + "/cmdline"))
          .contains("\0" + mainClass + "\0");
    } catch (IOException ended) {
      return false;
    }
  }

  /** Holds that the attempts of one run made a verified count of 1..2^41 between them. */
  static void assertContinued(JsonNode result, int killed, String runId) {
    assertThat(result.get("verdict").asText()).isEqualTo("verified");
    assertThat(result.get("count").asText()).isEqualTo("433494437");
    assertThat(result.get("runs").findValuesAsText("runId"))
        .hasSize(killed + 1)
        .containsOnly(result.get("runId").asText())
        .allMatch(id -> id.matches(runId));
    assertThat(result.get("runs").findValuesAsText("endedAbruptly"))
        .filteredOn("true"::equals)
        .hasSize(killed);
  }
}
