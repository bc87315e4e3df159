package dev.nimsum.scale.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nimsum.base.Figures;
import dev.nimsum.kernel.Strategy;
import dev.nimsum.scale.LadderTest;
import dev.nimsum.scale.Mode;
import dev.nimsum.scale.Setting;
import dev.nimsum.scale.Sweep;
import dev.nimsum.scale.Sweeps;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Element;

class ReportTest {
  private final Sweep sweep = new Sweeps(Mode.STRONG).point(1, 40, 1, 8).point(2, 40, 2, 4).build();

  @Test
  void hostNamesAndLabelsStayTextInThePage() {
    String page = SweepReport.page(Map.of(Sweeps.HOST, sweep));
    assertThat(page)
        .doesNotContain("<img src=x")
        .contains("&lt;img src=x onerror=alert(1)&gt;{{data}}");
    assertThat(page.split("</script>", -1)).hasSize(4);
  }

  @Test
  void hostNamesStayTextInASpreadsheet() {
    assertThat(SweepCsv.ofTrials(sweep).lines().skip(1))
        .hasSize(2)
        .allMatch(row -> row.contains(",\"'=1+1,\"\"</script>"));
  }

  @Test
  void theTextSaysWhatWasNotFittedAndWhatWasNotMeasured() {
    assertThat(SweepReport.text(sweep))
        .startsWith("Verified: 2 trials")
        .contains(
            "2 cores do 2.00 times the work of 1 core",
            "Amdahl's law needs 3",
            "extrapolated",
            "FEW_SAMPLES: fewer than 3");
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "999.6, '1,000'", "92049, '92,000'", "6.13e10, 61.3 G"})
  void figuresHaveThreeDigits(double value, String text) {
    assertThat(Figures.metric(value)).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource({"8, 8 times", "1024, '1,024 times'", "4.236, 4.24 times"})
  void aWholeRatioIsNotRounded(double ratio, String text) {
    assertThat(Figures.times(ratio)).isEqualTo(text);
  }

  @Test
  void aComparisonOfSweepsLeadsWithItsAnswer() {
    Sweep fast = new Sweeps(Mode.STRONG).point(1, 40, 1, 1, 1.01, 0.99).build();
    Sweep plain = new Sweeps(Mode.STRONG).point(1, 40, 1, 3.1, 3.11, 3.09).build();
    assertThat(
            SweepComparison.among(new TreeMap<>(Map.of("fast", fast, "plain", plain)))
                .get(0)
                .answer())
        .startsWith("at k = 40 on 1 core, plain takes 3.10 times as long as fast (2.9");
    assertThat(SweepComparison.among(new TreeMap<>(Map.of("a", plain, "b", fast))).get(0).answer())
        .contains("b is 3.10 times as fast as a");
  }

  @Test
  void driftAcrossRoundsIsNamed() {
    Sweep drifting =
        new Sweeps(Mode.PARTITIONS)
            .point(new Setting(2, 36, 2), 2, 0.94, 1.47, 2.23)
            .point(new Setting(2, 36, 99), 2, 1.9, 3, 4.4)
            .build();
    assertThat(SweepReport.text(drifting))
        .contains("The machine drifted: the slowest round took 13")
        .containsPattern("A task costs .* ms \\(.* ms to .* ms\\)")
        .contains("Use 2 partitions");
  }

  @Test
  void aVagueSpeedUpIsNotGreen() {
    Sweep busy =
        new Sweeps(Mode.STRONG)
            .point(1, 40, 1, 0.32, 0.92, 0.5)
            .point(2, 40, 2, 0.72, 0.28, 0.4)
            .build();
    assertThat(SweepReport.page(Map.of("busy", busy)))
        .contains("class=\"verdict unjudged\"", "too uncertain to quote")
        .doesNotContain("class=\"verdict verified\"");
  }

  @Test
  void adviceOnPartitionsIsGreenOnlyIfMoreAreShownToBeSlower() {
    for (double slower : List.of(1.07, 2.0)) {
      Sweep partitions =
          new Sweeps(Mode.PARTITIONS)
              .point(new Setting(2, 36, 2), 2, 0.95, 1, 1.05)
              .point(new Setting(2, 36, 99), 2, 0.95 * slower, slower, 1.05 * slower)
              .build();
      assertThat(SweepReport.page(Map.of("a", partitions)))
          .contains("verdict %s\"><h2>Use 2".formatted(slower == 2 ? "verified" : "unjudged"));
    }
  }

  @Test
  void aPointOfOneTrialHasNoIntervalInTheSummary() {
    assertThat(SweepCsv.ofPoints(Map.of("a", sweep))).contains(",1,8.000000,,,,1.000000,");
  }

  @Test
  void aPageLeadsWithTheForecastThatWasAskedForAndSaysWhatDiffers() throws InterruptedException {
    Sweep scan = LadderTest.ladder(Strategy.SCAN).forecasting(List.of(55), List.of(), 0.04);
    String page =
        SweepReport.page(new TreeMap<>(Map.of("a", scan, "b", LadderTest.ladder(Strategy.PRUNE))));
    assertThat(page)
        .containsPattern("</h1>\\s*<h2>Forecast")
        .contains("<td>strategy<td>scan<td>prune");
    assertThat(SweepCsv.ofForecasts(scan).lines())
        .hasSize(2)
        .allMatch(row -> row.split(",", -1).length == 13);
  }

  @Test
  void chartsAreSoundSvgWhateverTheNames() throws Exception {
    Map<String, String> charts =
        SweepReport.charts(new TreeMap<>(Map.of(Sweeps.HOST, sweep, "a&b", sweep)));

    assertThat(charts).hasSize(5).containsKey("speed-up.svg");
    assertThat(charts.keySet()).allMatch(name -> name.matches("[a-z0-9-]+\\.svg"));
    for (String svg : charts.values()) {
      Element root =
          DocumentBuilderFactory.newDefaultInstance()
              .newDocumentBuilder()
              .parse(new ByteArrayInputStream(svg.getBytes(UTF_8)))
              .getDocumentElement();
      assertThat(root.getElementsByTagName("img").getLength()).isZero();
      assertThat(root.getElementsByTagName("path").getLength()).isPositive();
    }
  }
}
