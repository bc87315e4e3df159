package dev.nimsum.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.nimsum.check.verdict.CheckResult;
import dev.nimsum.check.workload.Fleet;
import dev.nimsum.scale.Sweeps;
import dev.nimsum.store.Json;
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
    List<String> lost = IntStream.range(0, 100).mapToObj(i -> "a-" + (10 * i + 7)).toList();
    assertThat(
            new CheckText(
                    Fleet.small(1000, "{kind: 'dies', from: 1, hosts: " + Json.line(lost) + "}")
                        .check("--tests", "float", "--duration", "8"))
                .toString())
        .startsWith(
            "UNHEALTHY: drain a-107 (lost), a-117 (lost), a-127 (lost), a-137 (lost), a-147 (lost) and 95 more\n")
        .satisfies(text -> assertThat(text.lines()).hasSizeLessThan(35));
  }

  @Test
  void surefireReadsACaseForEachHost() throws Exception {
    Fleet fleet = Fleet.withOneSlowOf(5);
    fleet.faults.addAll(
        Fleet.small(
                0,
                "{kind: 'cut', hosts: ['a-1'], peers: ['a-2']}, {kind: 'evicted', hosts: ['a-4'], from: 9}")
            .faults);
    Path file =
        Files.write(folder.resolve("junit.xml"), JUnitXml.of(fleet.check()).getBytes(UTF_8));
    assertThat(file)
        .content()
        .contains("memory: passed after 1", "disk     4 passed", " skipped=\"1\"");
    List<ReportTestCase> cases =
        new TestSuiteXmlParser(new NullConsoleLogger())
            .parse(file.toString()).stream()
                .flatMap(suite -> suite.getTestCases().stream())
                .toList();
    assertThat(cases)
        .extracting(
            ReportTestCase::getName,
            ReportTestCase::hasFailure,
            ReportTestCase::hasError,
            ReportTestCase::hasSkipped)
        .hasSize(8)
        .contains(
            tuple(Sweeps.HOST + "-1", true, false, false),
            tuple("a-3", false, false, false),
            tuple("a-4", false, false, true),
            tuple("a-1 -> a-2", true, false, false),
            tuple("finished", false, true, false));
  }

  @Test
  void theFirstLineSpeaksOfTheClusterAndOfWhatWasNotJudged() {
    assertThat(
            new CheckText(Fleet.small(2, "{kind: 'dies', hosts: ['a'], from: 9}").check())
                .verdict())
        .isEqualTo(
            "UNHEALTHY: 2 of 2 hosts are lost, which points to the cluster rather than to them; not drained: a-1, a-2");
    assertThat(new CheckText(Fleet.small(2, "").check()).verdict())
        .isEqualTo("Healthy: 2 hosts with 4 cores, all fit; speed not judged in network");
  }

  @Test
  void aHistoryGrowsWithItsChecksAndNotWithTheirHosts() {
    CheckResult check = Fleet.withOneSlowOf(200).check();
    CheckHistory history = new CheckHistory().add("first", check);
    int before = history.toHtml().length();
    IntStream.range(0, 100).forEach(night -> history.add("night " + night, check));
    assertThat(history.toHtml().length() - before).isLessThan(100 * 1000);
  }

  @Test
  void hostNamesStayTextInThePage() {
    CheckResult check = Fleet.withOneSlowOf(3).check();
    String page = new CheckHistory().add(Sweeps.HOST, check).add("other", check).toHtml();
    assertThat(page)
        .doesNotContain("<img src=x")
        .contains("&lt;img src=x onerror=alert(1)&gt;{{data}}", "<h2>History");
    assertThat(page.split("</script>", -1)).hasSize(4);
  }
}
