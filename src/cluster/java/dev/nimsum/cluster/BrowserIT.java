package dev.nimsum.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nimsum.check.report.CheckHistory;
import dev.nimsum.check.report.CheckReportTest;
import dev.nimsum.check.verdict.CheckResult;
import dev.nimsum.check.workload.Fleet;
import dev.nimsum.compare.ComparisonReport;
import dev.nimsum.compare.ComparisonTest;
import dev.nimsum.kernel.Strategy;
import dev.nimsum.scale.LadderTest;
import dev.nimsum.scale.Mode;
import dev.nimsum.scale.Setting;
import dev.nimsum.scale.Sweep;
import dev.nimsum.scale.Sweeps;
import dev.nimsum.scale.report.SweepReport;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The reports in Chromium. */
class BrowserIT extends InABrowser {

  private static void assertDrawn(int charts) throws Exception {
    assertThat(
            browser.run(
                "document.images.length + ' ' + document.querySelectorAll('figure').length + ' ' + document.querySelectorAll('figure:has(svg path):has(svg text)').length"))
        .isEqualTo("0 " + charts + " " + charts);
  }

  @ParameterizedTest
  @CsvSource({"STRONG, 2, 40, 5", "EXPONENT, 1, 41, 1"})
  void everyChartIsDrawnAndNamesStayText(Mode mode, int cores, int k, int charts) throws Exception {
    Sweep sweep = new Sweeps(mode).point(1, 40, 1, 8, 9).point(cores, k, cores, 4, 5).build();
    browser.open(
        SweepReport.page(Map.of(Sweeps.HOST, sweep, "other", sweep)), 1200, mode == Mode.STRONG);
    assertDrawn(charts);
    browser.photograph("sweep-" + mode);
  }

  static Stream<Arguments> verdicts() {
    Path baseline = folder.resolve("first");
    Fleet.small(3, "").run("--output", baseline.toString()).expect(0);
    return Stream.of(
        Arguments.of("no-pass", CheckReportTest.threeKindsOfTrouble(), 3, "a-2: no pass"),
        Arguments.of(
            "baseline",
            Fleet.small(3, "").check("--baseline", baseline.toString()),
            3,
            "those of first, of 20"),
        Arguments.of(
            "two-faults",
            Fleet.small(
                    4,
                    "{kind: 'slow', hosts: ['a-1'], tests: ['disk'], factor: 0.1}, {kind: 'lossy', hosts: ['a-1'], factor: 0.05}")
                .check(),
            3,
            "a-1: slow, failing"),
        Arguments.of("healthy", Fleet.small(1, "").check(), 1, "speed not judged"),
        Arguments.of("slow", Fleet.withOneSlowOf(4).check(), 3, "Next: Look for other processes"),
        Arguments.of(
            "link",
            Fleet.small(4, "{kind: 'cut', hosts: ['a-1'], peers: ['a-2']}")
                .check("--hosts", "192.0.2.1"),
            3,
            "Next: Start its worker"),
        Arguments.of(
            "mixed",
            Fleet.of(
                    "{groups: [{hosts: 8, cores: 8}, {name: 'old', hosts: 5, cores: 4, cpu: 'EPYC', disk: 'hdd', diskMBps: 180}], faults: [{kind: 'link', hosts: ['a-2'], nicGbit: 0.2}, {kind: 'silent', hosts: ['a-3'], from: 9, to: 24}, {kind: 'slow', hosts: ['old-1'], tests: ['float'], factor: 0.1, processors: [0, 1]}]}")
                .check(),
            3,
            "when sending"),
        Arguments.of(
            "drill",
            Fleet.small(3, "").check("--inject-fault", "float"),
            3,
            "^nimsum cluster check\\s+A drill"),
        Arguments.of(
            "withheld",
            Fleet.small(3, "{kind: 'dies', hosts: ['a-1', 'a-2'], from: 50}").check(),
            2,
            "do not drain them"),
        Arguments.of(
            "incomplete",
            Fleet.small(3, "{kind: 'evicted', hosts: ['a-1'], from: 9}").check(),
            3,
            "so drain none"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("verdicts")
  void everyVerdictReadsWideAndNarrowInLightAndDark(
      String name, CheckResult check, int charts, String words) throws Exception {
    String html = new CheckHistory().add(name, check).toHtml();
    for (int width : List.of(1200, 375)) {
      boolean dark = width < 1200;
      browser.open(html, width, dark);
      assertDrawn(charts);
      assertThat(browser.run("document.body.innerText"))
          .containsPattern(words)
          .contains("Not tested");
      assertThat(
              browser.run(
                  "getComputedStyle(document.body).backgroundColor === 'rgb(255, 255, 255)'"))
          .isEqualTo(String.valueOf(!dark));
      assertThat(
              browser.run(
                  "document.documentElement.scrollWidth <= innerWidth && document.querySelector('td').getBoundingClientRect().right <= innerWidth"))
          .as("the host is in sight")
          .isEqualTo("true");
      if (width == 1200) {
        assertThat(
                browser.run(
                    "(({scrollWidth, clientWidth}) => scrollWidth <= clientWidth)(document.querySelector('.scroll'))"))
            .as("the whole table of hosts is in sight")
            .isEqualTo("true");
      }
      browser.photograph(name + "-" + width + (dark ? "-dark" : "-light"));
    }
  }

  @Test
  void aLargeFleetSortsFiltersAndOpens() throws Exception {
    Fleet fleet = Fleet.withOneSlowOf(500);
    fleet.faults.addAll(Fleet.small(0, "{kind: 'evicted', hosts: ['a-77'], from: 0.1}").faults);
    CheckResult check = fleet.check();
    browser.open(new CheckHistory().add("a", check).add("b", check).toHtml(), 1200, false);
    assertDrawn(8);
    browser.photograph("fleet");
    String cell = "document.querySelector('table').rows[%d].cells[2].textContent";
    browser.run("document.querySelector('.scroll').scrollTop = 900");
    browser.click("document.querySelectorAll('th')[2]");
    assertThat(browser.run(cell.formatted(1) + " + document.querySelector('.scroll').scrollTop"))
        .matches("failed .* G/s \\(expected .* G/s\\)0");
    assertThat(browser.run(cell.formatted(500))).isEqualTo("untested");
    browser.press("Enter", 13);
    assertThat(browser.run(cell.formatted(499) + " + " + cell.formatted(500)))
        .matches("failed .*untested");
    browser.press("Tab", 9);
    assertThat(browser.run("document.activeElement.textContent")).isEqualTo("float");

    String filter =
        "(([name, outcome, count]) => { name.value = '%s'; outcome.value = '%s'; name.oninput(); return count.textContent; })(document.querySelector('.filter').children)";
    assertThat(browser.run(filter.formatted("A-49", ""))).isEqualTo("11 of 500");
    assertThat(browser.run(filter.formatted("", "failed"))).isEqualTo("1 of 500");
    browser.click("document.querySelector('tbody > tr:not([hidden]) button')");
    assertThat(browser.run("document.querySelector('.more').innerText"))
        .contains("Each processor's rate", "/data/0", "Links", "corrected memory errors");
    browser.photograph("fleet-open");
    assertThat(browser.run(filter.formatted("a-333", "passed"))).isEqualTo("1 of 500");
    browser.click("document.querySelector('tbody > tr:not([hidden]) button')");
    assertThat(browser.run("document.querySelector('.more').innerText"))
        .as("a healthy host opens too")
        .contains("/data/0");

    browser.run("location.href = 'about:blank'");
    browser.goBack();
    String shown =
        "document.querySelector('table').querySelectorAll('tbody > tr:not([hidden], .more)').length";
    assertThat(
            browser.run(
                "[...document.querySelectorAll('.filter > :not(span)')].map((one) => one.value) + ' ' + "
                    + shown))
        .as("a filter is applied if it is shown")
        .isIn(", 500", "a-333,passed 1");
  }

  @Test
  void aRateThatIsTooSlowSortsByItsValue() throws Exception {
    browser.open(
        new CheckHistory().add("a", CheckReportTest.threeKindsOfTrouble()).toHtml(), 1200, false);
    browser.click("document.querySelectorAll('th')[6]");
    assertThat(browser.run("document.querySelector('table').rows[1].cells[6].textContent"))
        .startsWith("too slow");
    browser.click("document.querySelector('td > button')");
    assertThat(browser.run("document.querySelector('.more').innerText"))
        .contains("network is too slow");
  }

  @Test
  void aHistoryLeadsWithItsDeclineFollowsTheThemeAndFitsThePaper() throws Exception {
    browser.open(CheckReportTest.nights(30).toHtml(), 1200, false);
    assertThat(
            browser.run(
                "document.querySelector('h2').textContent + document.querySelector('figure h3').textContent"))
        .matches("a-7 is declining.*History: disk");
    browser.photograph("history");
    browser.switchTheme(true);
    assertThat(
            browser.run(
                "new Promise((done) => setTimeout(() => done(document.querySelector('figure rect').getAttribute('fill') === getComputedStyle(document.body).backgroundColor && darkness.matches), 500))"))
        .isEqualTo("true");
    browser.print("history");
    assertThat(browser.run("getComputedStyle(document.body).backgroundColor"))
        .isEqualTo("rgb(255, 255, 255)");
    assertThat(
            browser.run(
                "[...document.querySelectorAll('table, svg')].every((one) => one.getBoundingClientRect().right <= innerWidth)"))
        .isEqualTo("true");
  }

  @ParameterizedTest
  @CsvSource({"1200, false", "375, true"})
  void aComparisonAndALadderAreDrawn(int width, boolean dark) throws Exception {
    browser.open(
        ComparisonReport.page(
            ComparisonTest.simulate(2, 0.05, "1 java17", "0.93 java21", "1.01 java25")),
        width,
        dark);
    assertDrawn(3);
    browser.photograph("comparison-" + width);
    browser.open(
        SweepReport.page(
            new TreeMap<>(
                Map.of(
                    "prune",
                    LadderTest.ladder(Strategy.PRUNE),
                    "scan",
                    LadderTest.ladder(Strategy.SCAN)))),
        width,
        dark);
    assertDrawn(6);
    browser.photograph("ladder-" + width);
  }

  @Test
  void aChartCanBeSavedAndComparedBarsShareTheirAxis() throws Exception {
    Sweep quick =
        new Sweeps(Mode.PARTITIONS)
            .point(new Setting(2, 36, 2), 2, 1)
            .point(new Setting(2, 36, 99), 2, 2)
            .build();
    Sweep slow =
        new Sweeps(Mode.PARTITIONS)
            .point(new Setting(2, 36, 2), 2, 7)
            .point(new Setting(2, 36, 99), 2, 9)
            .build();
    browser.open(SweepReport.page(Map.of("quick", quick, "slow", slow)), 1200, false);
    assertDrawn(3);
    assertThat(
            browser.run(
                "[...document.querySelectorAll('figure > div')].slice(1).map((div) => echarts.getInstanceByDom(div).getOption().xAxis[0].max).join(' ')"))
        .isEqualTo("7 7");
    String saved =
        "new Promise((done) => { save = (name, url) => done(`${name} ${url.split(';')[0]} ${url.length > 2000 && (name.endsWith('png') || ['Time by partitions', 'seconds'].every((words) => decodeURIComponent(url).includes(words)))}`); document.querySelectorAll('figure button')[%d].click(); })";
    assertThat(browser.run(saved.formatted(0)))
        .isEqualTo("Time by partitions.svg data:image/svg+xml true");
    assertThat(browser.run(saved.formatted(1)))
        .isEqualTo("Time by partitions.png data:image/png true");
  }

  @Test
  void aLongPathLeavesTheRatesInSight() throws Exception {
    String page = new CheckHistory().add("a", Fleet.small(3, "").check()).toHtml();
    browser.open(
        page.replace("/data/0", "/mnt/" + "application_1700000000000_0001".repeat(9)), 1280, false);

    browser.click("document.querySelector('td > button')");

    assertThat(
            browser.run(
                "[...document.querySelectorAll('.more td td')].every((cell) => cell.getBoundingClientRect().right <= innerWidth)"))
        .isEqualTo("true");
  }

  @Test
  void theMainChartKeepsItsRoomAndItsLabelsWhenTheWindowNarrows() throws Exception {
    browser.open(new CheckHistory().add("a", Fleet.withOneSlowOf(4).check()).toHtml(), 844, false);

    browser.resize(390);

    String chart = "echarts.getInstanceByDom(document.querySelector('figure > div'))";
    assertThat(
            Double.parseDouble(
                browser.run(
                    chart
                        + ".convertToPixel({xAxisIndex: 0}, 100) - "
                        + chart
                        + ".convertToPixel({xAxisIndex: 0}, 0)")))
        .isGreaterThan(150);
    assertThat(
            browser.run(
                "[...document.querySelectorAll('figure')[0].querySelectorAll('text')].map((text) => text.textContent).filter((text) => !text.includes('=1+1')).join(' ')"))
        .contains("no pass:", "260 GB")
        .doesNotContain("...");
  }

  @Test
  void aHistoryNamesItsFailedNightItsHostsAndItsPoints() throws Exception {
    CheckHistory history =
        new CheckHistory()
            .add("monday", Fleet.small(7, "{kind: 'dies', hosts: ['a-2'], from: 5}").check())
            .add("tuesday", Fleet.small(7, "").check());
    browser.open(history.toHtml(), 375, false);

    assertThat(browser.run("document.querySelector('h2').textContent"))
        .startsWith("1 of 1 earlier check did not pass. The last was on 20")
        .contains("monday");
    String figure = "[...document.querySelectorAll('figure')].pop()";
    assertThat(browser.run(figure + ".querySelector('.legend').innerText"))
        .contains("a-2", "median of 7");
    assertThat(
            browser.run(
                "echarts.getInstanceByDom("
                    + figure
                    + ".querySelector('div')).getOption().tooltip[0].formatter({seriesName: 'a-2', value: [1, 0.631]})"))
        .matches("a-2\n20[-\\d]+ \\d\\d:\\d\\d, tuesday: 0.631 G bytes/s");
    assertThat(browser.run("document.body.innerText")).contains("lost, in integer");
  }

  @Test
  void aSweepsPageLeadsWithItsSpeedUp() throws Exception {
    browser.open(
        SweepReport.page(
            Map.of(
                "strong", new Sweeps(Mode.STRONG).point(1, 40, 1, 8).point(2, 40, 2, 5).build())),
        1200,
        false);

    assertThat(browser.run("document.querySelector('h2').textContent"))
        .startsWith("2 cores do 1.60 times the work of 1 core");
    assertThat(browser.run("document.querySelector('footer').innerText"))
        .contains("A candidate is");
  }

  @Test
  void sweepsOfEveryModeShareAPage() throws Exception {
    Map<String, Sweep> sweeps = new LinkedHashMap<>();
    sweeps.put(
        "strong",
        new Sweeps(Mode.STRONG)
            .point(1, 40, 1, 8, 8.2, 8.1)
            .point(2, 40, 2, 4.2, 4.1, 4.3)
            .build());
    sweeps.put("ladder", LadderTest.ladder(Strategy.SCAN));
    browser.open(SweepReport.page(sweeps), 1200, false);
    assertDrawn(8);
    assertThat(browser.run("document.body.innerText"))
        .containsPattern("\\d+ of \\d+ forecasts held")
        .contains("Speed-up: strong scaling");
    browser.photograph("mixed-sweeps");
  }
}
