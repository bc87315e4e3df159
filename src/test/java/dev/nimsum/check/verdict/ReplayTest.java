package dev.nimsum.check.verdict;

import static dev.nimsum.base.Figures.lowerCase;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.nimsum.base.Figures;
import dev.nimsum.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real faults on three test hosts, as {@code check --record} wrote them. */
class ReplayTest {
  @ParameterizedTest
  @CsvSource({
    "healthy, healthy, ''",
    "paused, unhealthy, w1 slow",
    "two-paused, unhealthy, w1 slow w2 slow",
    "cable, unhealthy, w1 lost",
    "frozen, unhealthy, w1 slow",
    "no-avx, unhealthy, w1 slow",
    "gigabit, unhealthy, w1 slow",
    "slow-disk, unhealthy, w1 slow",
    "shuffle-bit, mismatch, w1 wrong"
  })
  void aRecordedFaultIsNamed(String name, String verdict, String named) throws IOException {
    Evidence evidence = new Evidence();
    for (String line :
        Files.readAllLines(Path.of("src/test/resources/recorded", name + ".jsonl"))) {
      evidence.accept(Json.bind(new ObjectMapper().readTree(line), Observation.class));
    }
    Checks checks = new Checks(0);
    checks.tests =
        Checks.TESTS.stream().filter(test -> evidence.phases.containsKey(test.test())).toList();
    CheckResult check = checks.judge(evidence);
    assertThat(lowerCase(check.verdict())).isEqualTo(verdict);
    assertThat(
            check.hosts().stream()
                .filter(host -> !host.fit())
                .flatMap(
                    host ->
                        Stream.concat(
                            Stream.of(host.listedAs()),
                            host.problems().stream().map(Figures::lowerCase)))
                .collect(joining(" ")))
        .isEqualTo(named);
  }
}
