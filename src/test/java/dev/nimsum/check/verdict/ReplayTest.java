package dev.nimsum.check.verdict;

import static dev.nimsum.base.Figures.lowerCase;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nimsum.base.Figures;
import dev.nimsum.check.workload.Workload;
import dev.nimsum.spark.Environment;
import dev.nimsum.spark.FakeSpark;
import dev.nimsum.store.Header;
import dev.nimsum.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.function.Failable;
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
    "lossy, unhealthy, w1 failing",
    "slow-disk, incomplete, ''",
    "shuffle-bit, mismatch, w1 wrong"
  })
  void aRecordedFaultIsNamed(String name, String verdict, String named) throws IOException {
    Evidence evidence = new Evidence();
    String recording = Files.readString(Path.of("src/test/resources/recorded", name + ".jsonl"));
    for (String line : recording.lines().toList()) {
      JsonNode seen = Json.parseAny(line);
      String kind =
          Observation.class.getName() + "$" + StringUtils.capitalize(seen.get("seen").asText());
      evidence.accept((Observation) Json.bind(seen, Failable.call(() -> Class.forName(kind))));
    }
    Criteria criteria =
        new Criteria(
            Workload.all().stream()
                .map(Workload::spec)
                .filter(test -> recording.contains("\"test\":\"" + test.test()))
                .toList(),
            0.2,
            Map.of(),
            List.of(),
            1,
            1,
            new DrainPolicy(DrainPolicy.Limit.NONE, DrainPolicy.Naming.SPARK),
            false,
            false);
    CheckResult check =
        new Judge(criteria, evidence)
            .judge(
                Header.now(CheckResult.KIND, name),
                new CheckResult.Terms(20, 0.2, null, null, null, criteria.scopes()),
                Environment.of(new FakeSpark().settings()),
                null);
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
