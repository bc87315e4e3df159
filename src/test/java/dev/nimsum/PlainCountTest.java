package dev.nimsum;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nimsum.testing.SparkTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlainCountTest extends SparkTest {
  private static final Path SOURCE = Path.of("src/main/java/dev/nimsum/PlainCount.java");

  @ParameterizedTest
  @CsvSource({"0, 1", "0, 5", "1, 2", "3, 7", "4, 999999999", "10, 3", "17, 37", "26, 2"})
  void itAgreesWithTheFullJob(int k, int partitions) throws InterruptedException {
    Nimsum.Result full = Nimsum.count(jsc(), 1, 1L << k);
    assertThat(full.verified()).isTrue();
    assertThat(full.count()).isEqualTo(PlainCount.count(jsc(), k, partitions));
  }

  @Test
  void itsFibonacciAgreesWithTheFormulaForEveryK() {
    for (int k = 0; k <= 62; k++) {
      assertThat(Nimsum.exact(1, 1L << k)).isEqualTo(PlainCount.fibonacci(k + 2));
    }
  }

  @Test
  void itIsShortAndCanBeCopied() throws IOException {
    List<String> lines = Files.readAllLines(SOURCE);
    assertThat(lines).hasSizeLessThan(60);
    assertThat(lines)
        .filteredOn(line -> line.startsWith("import "))
        .allMatch(line -> line.matches("import (java|org\\.apache\\.spark)\\..*"));
  }

  @Test
  void theReadmeQuotesIt() throws IOException {
    String readme = Files.readString(Path.of("README.md"));
    assertThat(Files.readString(SOURCE))
        .contains(
            StringUtils.substringBetween(readme, "```java\n", "```")
                .indent(2)
                .replaceAll("(?m)^ +$", ""));
  }
}
