package dev.nimsum.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.nimsum.check.verdict.CheckResult;
import dev.nimsum.check.verdict.Checks;
import dev.nimsum.scale.Sweeps;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.maven.plugin.surefire.log.api.NullConsoleLogger;
import org.apache.maven.plugins.surefire.report.ReportTestCase;
import org.apache.maven.plugins.surefire.report.TestSuiteXmlParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckReportTest {
  @TempDir Path folder;

  @Test
  void theSummaryOfAThousandHostsIsShortAndStartsWithTheUnfit() {
    Checks checks = new Checks(1000);
    IntStream.range(0, 100).forEach(i -> checks.lose("h" + (10 * i + 7)));
    assertThat(new CheckText(checks.judge()).toString())
        .startsWith(
            "UNHEALTHY: drain h107 (lost), h117 (lost), h127 (lost), h137 (lost), h147 (lost) and 95 more\n")
        .satisfies(text -> assertThat(text.lines()).hasSizeLessThan(35));
  }

  @Test
  void surefireReadsACaseForEachHost() throws Exception {
    Checks checks =
        Checks.withOneSlowOf(2)
            .lose(Sweeps.HOST)
            .cut("a", "<b>")
            .with(it -> it.error = "interrupted");
    Path file =
        Files.write(folder.resolve("junit.xml"), JUnitXml.of(checks.judge()).getBytes(UTF_8));
    assertThat(file).content().contains("memory: passed after 20.0 s", "disk     2 passed");
    List<ReportTestCase> cases =
        new TestSuiteXmlParser(new NullConsoleLogger())
            .parse(file.toString()).stream()
                .flatMap(suite -> suite.getTestCases().stream())
                .toList();
    assertThat(cases)
        .extracting(ReportTestCase::getName, ReportTestCase::hasFailure, ReportTestCase::hasError)
        .containsExactlyInAnyOrder(
            tuple(Sweeps.HOST, true, false),
            tuple("h0", false, false),
            tuple("a -> <b>", true, false),
            tuple("finished", false, true));
  }

  @Test
  void theFirstLineSpeaksOfTheClusterAndOfWhatWasNotJudged() {
    assertThat(new CheckText(new Checks(2).lose("h0").lose("h1").judge()).verdict())
        .isEqualTo(
            "UNHEALTHY: 2 of 2 hosts are lost, which points to the cluster rather than to them; not drained: h0, h1");
    assertThat(new CheckText(new Checks(2).judge()).verdict())
        .isEqualTo("Healthy: 2 hosts with 2 cores, all fit; speed not judged in network");
  }

  @Test
  void aHistoryGrowsWithItsChecksAndNotWithTheirHosts() {
    CheckResult check = Checks.withOneSlowOf(200).judge();
    CheckHistory history = new CheckHistory().add("first", check);
    int before = history.toHtml().length();
    IntStream.range(0, 100).forEach(night -> history.add("night " + night, check));
    assertThat(history.toHtml().length() - before).isLessThan(100 * 1000);
  }

  @Test
  void hostNamesStayTextInThePage() {
    CheckResult check = Checks.withOneSlowOf(3).judge();
    String page = new CheckHistory().add(Sweeps.HOST, check).add("other", check).toHtml();
    assertThat(page)
        .doesNotContain("<img src=x")
        .contains("&lt;img src=x onerror=alert(1)&gt;{{data}}", "<h2>History");
    assertThat(page.split("</script>", -1)).hasSize(4);
  }
}
