package dev.nimsum.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nimsum.base.Figures;
import dev.nimsum.scale.Mode;
import dev.nimsum.scale.Sweep;
import dev.nimsum.scale.Sweeps;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportTest {
  private final Sweep sweep = new Sweeps(Mode.STRONG).point(1, 40, 1, 8).point(2, 40, 2, 4).build();

  @Test
  void hostNamesAndLabelsStayTextInThePage() {
    String page = SweepPage.of(Map.of(Sweeps.HOST, sweep));
    assertThat(page)
        .doesNotContain("<img src=x")
        .contains("&lt;img src=x onerror=alert(1)&gt;{{data}}");
    assertThat(page.split("</script>", -1)).hasSize(4);
  }

  @Test
  void hostNamesStayTextInASpreadsheet() {
    assertThat(SamplesCsv.of(sweep).lines().skip(1))
        .hasSize(2)
        .allMatch(row -> row.contains(",\"'=1+1,\"\"</script>"));
  }

  @Test
  void theTextSaysWhatWasNotFittedAndWhatWasNotMeasured() {
    assertThat(new SweepText(sweep).toString())
        .startsWith("Verified: 2 trials")
        .contains("Amdahl's law: not fitted", "extrapolation", "FEW_SAMPLES: fewer than 3");
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "999.6, 1.00 k", "6.13e10, 61.3 G"})
  void figuresHaveThreeDigits(double value, String text) {
    assertThat(Figures.metric(value)).isEqualTo(text);
  }
}
