package dev.nimsum.check.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.nimsum.check.verdict.CheckResult;
import dev.nimsum.check.verdict.RandomFleetsTest;
import dev.nimsum.check.verdict.TestReport;
import dev.nimsum.check.workload.Fleet;
import dev.nimsum.scale.Sweeps;
import dev.nimsum.store.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.maven.plugin.surefire.log.api.NullConsoleLogger;
import org.apache.maven.plugins.surefire.report.ReportTestCase;
import org.apache.maven.plugins.surefire.report.TestSuiteXmlParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

public class CheckReportTest {
  @TempDir Path folder;

  @Test
  void theSummaryOfAThousandHostsIsShortAndStartsWithTheUnfit() {
    List<String> lost = IntStream.range(0, 100).mapToObj(i -> "a-" + (10 * i + 7)).toList();
    assertThat(
            CheckReport.text(
                Fleet.small(1000, "{kind: 'dies', from: 1, hosts: " + Json.line(lost) + "}")
                    .check("--tests", "float", "--duration", "8")))
        .startsWith(
            "UNHEALTHY: drain a-107 (lost), a-117 (lost), a-127 (lost), a-137 (lost), a-147 (lost) and 95 more\n")
        .satisfies(text -> assertThat(text.lines()).hasSizeLessThan(35));
  }

  @Test
  void theSummaryGivesTheWiderToleranceThatAShortTestHad() {
    Function<String, String> summary =
        seconds ->
            CheckReport.text(Fleet.small(3, "").check("--tests", "float", "--duration", seconds));
    assertThat(summary.apply("3"))
        .containsPattern(
            "the pass mark was 6\\d% (to 6\\d% )?of the rate expected from a host that has the same CPU");
    assertThat(summary.apply("120"))
        .contains("the pass mark was 80% of the rate expected from a host that has the same CPU");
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
            new CheckReport(Fleet.small(2, "{kind: 'dies', hosts: ['a'], from: 9}").check())
                .headline())
        .isEqualTo(
            "UNHEALTHY: 2 of 2 hosts are lost in the same way, which points to the cluster rather than to them; not drained: a-1, a-2");
    assertThat(new CheckReport(Fleet.small(2, "").check()).headline())
        .isEqualTo(
            "Healthy: 2 hosts and 4 cores in all, and every host is fit; speed not judged in network");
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
  void theNightOnWhichAHostDiedIsACrossAndNoGap() {
    CheckHistory history =
        new CheckHistory()
            .add("first", Fleet.small(3, "").check())
            .add("second", Fleet.small(3, "{kind: 'dies', hosts: ['a-2'], from: 5}").check());

    assertThat(history.charts(List.of()))
        .allSatisfy(
            chart ->
                assertThat(chart.lines().get(0))
                    .returns("a-2", CheckCharts.Line::name)
                    .returns(List.of(false, true), CheckCharts.Line::failed));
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

  /** Fleets with every kind of fault. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
  void justTheFailedTestsHaveRedMarks(int seed) {
    Fleet fleet = RandomFleetsTest.draw(seed);
    fleet.faults.addAll(
        Fleet.small(
                0,
                "{kind: '%s', hosts: ['k0-1'], factor: 0.4, from: 40, to: 70}"
                    .formatted(
                        List.of("paused", "dies", "evicted", "lossy", "cut", "wrong")
                            .get(seed % 6)))
            .faults);
    CheckResult check = fleet.check();
    Set<List<String>> failed = new HashSet<>();
    check
        .hosts()
        .forEach(
            host ->
                host.tests()
                    .forEach(
                        (test, report) ->
                            failed.addAll(
                                report.outcome() == TestReport.Outcome.FAILED
                                    ? Set.of(List.of(host.host(), test))
                                    : Set.of())));
    CheckCharts charts = CheckCharts.of(check);

    assertThat(
            charts.rows().stream()
                .flatMap(
                    row ->
                        row.dots().stream()
                            .filter(CheckCharts.Dot::failed)
                            .map(dot -> List.of(charts.hosts().get(dot.host()), row.test()))))
        .containsExactlyInAnyOrderElementsOf(failed);
    assertThat(charts.timeline())
        .isNotEmpty()
        .allMatch(
            line ->
                line.failed().contains(true) == failed.contains(List.of(line.name(), "integer")));
    List<LinkMatrix.Cell> cells = charts.links() == null ? List.of() : charts.links().cells();
    Predicate<String> failedNetwork = host -> failed.contains(List.of(host, "network"));
    assertThat(cells)
        .filteredOn(LinkMatrix.Cell::failed)
        .allMatch(
            cell ->
                cell.rate() == 0
                    || failedNetwork.test(cell.from())
                    || failedNetwork.test(cell.to()));
    assertThat(
            cells.stream()
                .filter(LinkMatrix.Cell::failed)
                .flatMap(cell -> Stream.of(cell.from(), cell.to())))
        .containsAll(cells.stream().map(LinkMatrix.Cell::from).filter(failedNetwork).toList());
  }

  @Test
  void thirtyNightsNameTheHostThatIsDecliningAndNoOther() {
    CheckHistory history = nights(30);
    assertThat(history.declining())
        .singleElement()
        .returns("a-7", Decline::host)
        .returns("disk", Decline::test)
        .satisfies(one -> assertThat(one.change()).isBetween(-0.55, -0.33))
        .satisfies(one -> assertThat(one.sinceCheck()).matches("night (1[0-9]|2[0-3])"));
    assertThat(history.toHtml())
        .containsPattern("</h1>\\s*<div[^>]*><h2>a-7 is declining: its disk rate has fallen by");
  }

  /**
   * From the tenth night on, one host of 24 loses 44% of its disk's rate. Each fifth night is busy.
   */
  public static CheckHistory nights(int count) {
    CheckHistory history = new CheckHistory();
    for (int night = 1; night <= count; night++) {
      Fleet fleet =
          Fleet.small(
              24,
              "{kind: 'slow', hosts: ['a-7'], tests: ['disk'], factor: %s}, {kind: 'slow', hosts: ['a'], factor: %s}"
                  .formatted(
                      1 - 0.44 * Math.max(0, night - 10) / (count - 10), night % 5 == 0 ? 0.7 : 1));
      fleet.seed = night;
      history.add("night " + night, fleet.check("--tests", "float,disk", "--duration", "4"));
    }
    return history;
  }

  @Test
  void everySeriesNamesItsCluster() {
    CheckResult check = Fleet.small(2, "").check();
    assertThat(
            Metrics.of(check, Map.of("site", "a\"b")).lines().filter(line -> !line.startsWith("#")))
        .isNotEmpty()
        .allMatch(line -> line.contains("{cluster=\"spark://fake:7077\",site=\"a\\\"b\""));
    assertThat(Metrics.of(check, Map.of("cluster", "east")))
        .contains("nimsum_check_drill{cluster=\"east\"} 0");
  }

  /** One host is paused, one has a slow link whose card hides its model, and one is missing. */
  public static CheckResult threeKindsOfTrouble() {
    return Fleet.of(
            "{groups: [{hosts: 5, cores: 2, virtual: true}], faults: [{kind: 'paused', hosts: ['a-1'], factor: 0.5}, {kind: 'link', hosts: ['a-2'], nicGbit: 0.2}]}")
        .check("--hosts", "a-1,a-2,a-3,a-4,a-5,192.0.2.1");
  }

  @Test
  void aHostThatDoesNotPassHasACardARowAndAMarkInEachChart() {
    CheckResult check = threeKindsOfTrouble();
    CheckCharts charts = CheckCharts.of(check);

    assertThat(new CheckReport(check).headline()).endsWith("; no pass for a-2");
    assertThat(new CheckReport(check).document("").toHtml())
        .contains("<h3>a-2: no pass</h3>", "--min-rate, or a --baseline", ">too slow 2");
    assertThat(CheckReport.text(check)).containsOnlyOnce("and so is too slow to pass");
    assertThat(
            charts.rows().stream()
                .flatMap(row -> row.dots().stream())
                .filter(CheckCharts.Dot::fellShort))
        .singleElement()
        .matches(dot -> charts.hosts().get(dot.host()).equals("a-2"));
    assertThat(charts.links().cells())
        .allMatch(
            cell -> cell.fellShort() == (cell.from().equals("a-2") || cell.to().equals("a-2")));
  }

  @Test
  void aHostWithWrongAnswersIsDrawnAtItsSpeed() {
    CheckCharts charts =
        CheckCharts.of(Fleet.small(3, "{kind: 'wrong', hosts: ['a-1']}").check("--duration", "12"));
    assertThat(
            charts.rows().stream()
                .flatMap(row -> row.dots().stream())
                .filter(CheckCharts.Dot::failed))
        .isNotEmpty()
        .allMatch(dot -> dot.rate() > 0.8 * dot.reference() && dot.reference() > 0);
  }
}
