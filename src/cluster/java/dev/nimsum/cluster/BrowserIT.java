package dev.nimsum.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nimsum.check.verdict.CheckResult;
import dev.nimsum.check.workload.Fleet;
import dev.nimsum.report.CheckHistory;
import dev.nimsum.report.SweepPage;
import dev.nimsum.scale.Mode;
import dev.nimsum.scale.Setting;
import dev.nimsum.scale.Sweep;
import dev.nimsum.scale.Sweeps;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The reports in Chromium. */
@Tag("cluster")
class BrowserIT {
  @TempDir static Path folder;
  private static Browser browser;

  @BeforeAll
  static void startBrowser() throws Exception {
    browser = Browser.start(folder);
  }

  @AfterAll
  static void stopBrowser() throws InterruptedException {
    browser.stop();
  }

  private static void assertDrawn(int charts) throws Exception {
    assertThat(
            browser.run(
                "document.images.length + ' ' + document.querySelectorAll('figure').length + ' ' + document.querySelectorAll('figure:has(svg path):has(svg text)').length"))
        .isEqualTo("0 " + charts + " " + charts);
  }

  @ParameterizedTest
  @CsvSource({"STRONG, 2, 40, 7", "EXPONENT, 1, 41, 5"})
  void everyChartIsDrawnAndNamesStayText(Mode mode, int cores, int k, int charts) throws Exception {
    Sweep sweep = new Sweeps(mode).point(1, 40, 1, 8, 9).point(cores, k, cores, 4, 5).build();
    browser.open(
        SweepPage.of(Map.of(Sweeps.HOST, sweep, "other", sweep)), 1200, mode == Mode.STRONG);
    assertDrawn(charts);
    browser.photograph("sweep-" + mode);
  }

  static Stream<Arguments> verdicts() {
    return Stream.of(
        Arguments.of("healthy", Fleet.small(1, "").check(), 1, "speed not judged"),
        Arguments.of("slow", Fleet.withOneSlowOf(4).check(), 3, "Next: Look for other processes"),
        Arguments.of(
            "link",
            Fleet.small(4, "{kind: 'cut', hosts: ['a-1'], peers: ['a-2']}")
                .check("--hosts", "192.0.2.1"),
            3,
            "Next: Start its worker"),
        Arguments.of(
            "drill",
            Fleet.small(3, "").check("--inject-fault", "float"),
            3,
            "^nimsum cluster check\\s+A drill"),
        Arguments.of(
            "withheld",
            Fleet.small(3, "{kind: 'dies', hosts: ['a-1', 'a-2'], from: 50}").check(),
            3,
            "Do not drain them"),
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
      for (boolean dark : List.of(false, true)) {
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
                    "document.documentElement.scrollWidth <= innerWidth && document.querySelectorAll('th')[1].getBoundingClientRect().right <= innerWidth"))
            .as("the problems are in sight")
            .isEqualTo("true");
        browser.photograph(name + "-" + width + (dark ? "-dark" : "-light"));
      }
    }
  }

  @Test
  void aThousandHostsSortByMouseAndByKeyboardAndTabMovesOn() throws Exception {
    CheckResult check = Fleet.withOneSlowOf(1000).check();
    browser.open(new CheckHistory().add("a", check).add("b", check).toHtml(), 1200, false);
    assertDrawn(8);
    browser.photograph("thousand");
    browser.click("document.querySelectorAll('th')[2]");
    assertThat(browser.run("document.querySelector('table').rows[1].cells[2].textContent"))
        .isEqualTo("failed 15.0 G/s");
    browser.press("Enter", 13);
    assertThat(browser.run("document.querySelector('table').rows[1000].cells[2].textContent"))
        .isEqualTo("failed 15.0 G/s");
    browser.press("Tab", 9);
    assertThat(browser.run("document.activeElement.textContent")).isEqualTo("float");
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
    browser.open(SweepPage.of(Map.of("quick", quick, "slow", slow)), 1200, false);
    assertDrawn(5);
    assertThat(
            browser.run(
                "[...document.querySelectorAll('figure > div')].slice(1).map((div) => echarts.getInstanceByDom(div).getOption().xAxis[0].max).join(' ')"))
        .isEqualTo("50 7 50 7");
    String saved =
        "new Promise((done) => { save = (name, url) => done(`${name} ${url.split(';')[0]} ${url.length > 2000}`); document.querySelectorAll('figure button')[%d].click(); })";
    assertThat(browser.run(saved.formatted(0)))
        .isEqualTo("Time by partitions.svg data:image/svg+xml true");
    assertThat(browser.run(saved.formatted(1)))
        .isEqualTo("Time by partitions.png data:image/png true");
  }
}
