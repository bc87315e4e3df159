package dev.nimsum.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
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
import dev.nimsum.scale.report.SweepCsv;
import dev.nimsum.scale.report.SweepReport;
import dev.nimsum.store.Json;
import dev.nimsum.testing.Shell;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.Failable;
import org.apache.commons.text.StringEscapeUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every chart shows all of its data, can be read, and agrees with its table. */
class ChartsIT extends InABrowser {
  private static final String LONG = "worker-memory-optimised.eu-central-1.compute.internal";
  private static final Map<String, Sweep> SWEEPS = sweeps();

  private static Map<String, Sweep> sweeps() {
    Map<String, Sweep> sweeps = new LinkedHashMap<>();
    sweeps.put("run_a", overCores(Mode.STRONG, 40, 1));
    sweeps.put(
        "the-same-with-a-much-longer-name-than-any-legend-has-room-for",
        overCores(Mode.STRONG, 41, 2.5));
    sweeps.put("weak", overCores(Mode.WEAK, 36, 1));
    sweeps.put(
        "partitions",
        new Sweeps(Mode.PARTITIONS)
            .point(new Setting(2, 36, 10), 2, 1, 1.1)
            .point(new Setting(2, 36, 100), 2, 1.2, 1.3)
            .point(new Setting(2, 36, 10_000), 2, 9)
            .build());
    sweeps.put("ladder", Failable.call(() -> LadderTest.ladder(Strategy.SCAN)));
    return sweeps;
  }

  private static Sweep overCores(Mode mode, int k, double factor) {
    Sweeps sweep = new Sweeps(mode).onHosts("a." + LONG, "b." + LONG, "localhost");
    for (int cores : List.of(1, 3, 7, 12)) {
      double seconds = factor * (mode == Mode.STRONG ? 1 + 60.0 / cores : 4 + 0.1 * cores);
      sweep.point(cores, k, cores, seconds, 1.03 * seconds, 0.96 * seconds);
    }
    return sweep.build();
  }

  private static CheckResult troubledCheck(int hosts) {
    String fleet =
        """
        {groups: [{name: 'a', hosts: %d, cores: 2, virtual: true, cpu: 'Intel(R) Xeon(R) Platinum 8375C CPU @ 2.90GHz'}],
         faults: [{kind: 'paused', hosts: ['a-1'], factor: 0.5}, {kind: 'link', hosts: ['a-2'], nicGbit: 0.2},
                  {kind: 'slow', hosts: ['a-3', 'a-4'], tests: ['float'], factor: 0.65}]}
        """;
    return Fleet.of(fleet.formatted(hosts).replace("'a", "'" + LONG)).check();
  }

  static Stream<Arguments> pages() {
    return Stream.of(
        Arguments.of("sweeps", SweepReport.page(SWEEPS), SweepReport.charts(SWEEPS).values()),
        page("six-hosts", new CheckHistory().add("a", troubledCheck(6)).toHtml()),
        page("forty-hosts", new CheckHistory().add("a", troubledCheck(40)).toHtml()),
        page("hundred-hosts", new CheckHistory().add("a", troubledCheck(100)).toHtml()),
        page("nights", CheckReportTest.nights(14).toHtml()),
        page(
            "sides",
            ComparisonReport.page(
                ComparisonTest.simulate(2, 0.01, "1 " + LONG, "0.93 b." + LONG, "1.01 java25"))));
  }

  private static Arguments page(String name, String html) {
    return Arguments.of(name, html, List.of());
  }

  private static void open(String html, int width) throws Exception {
    browser.open(html, width, false);
    browser.run(Files.readString(Path.of("src/cluster/inspect.js")));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("pages")
  void everyValueIsDrawnAndEveryLabelCanBeRead(
      String name, String html, Collection<String> exported) throws Exception {
    for (int width : List.of(1280, 390)) {
      open(html, width);
      browser.photograph("charts-" + name + "-" + width);
      assertThat(browser.run("faultsOfCharts(" + Json.line(exported) + ")"))
          .as("at %d px", width)
          .isEmpty();
    }
  }

  @Test
  void everyLabelOfAnExportedFileIsWholeInItsPdf() throws Exception {
    for (Map.Entry<String, String> file : SweepReport.charts(SWEEPS).entrySet()) {
      Files.writeString(folder.resolve("chart.svg"), file.getValue());
      String convert = "rsvg-convert -f pdf chart.svg | pdftotext -raw - -";
      String inPdf = new Shell(folder).start("sh", "-c", convert).expect(0).out();
      List<String> labels =
          Pattern.compile("([^>]+)</text>")
              .matcher(file.getValue())
              .results()
              .map(label -> StringEscapeUtils.unescapeXml(label.group(1)).replace(" ", ""))
              .toList();
      assertThat(inPdf.replaceAll("\\s", "")).as(file.getKey()).contains(labels).contains("k");
      assertThat(file.getValue())
          .as("it has no caption")
          .doesNotContainPattern(" is (a|the) |Over all");
    }
  }

  @Test
  void aSweepsChartsAgreeWithItsTablesAndItsCsv() throws Exception {
    Map<String, Sweep> timed = new LinkedHashMap<>(SWEEPS);
    timed.remove("ladder");
    open(SweepReport.page(timed), 1280);
    assertDrawn(printed("median"), "Time");

    open(SweepReport.page(SWEEPS), 1280);
    assertDrawn(printed("speed-up"), "Speed-up");
    assertDrawn(printed("efficiency"), "Efficiency");
    assertDrawn(inCsv("medianSeconds", "strong|weak|partitions", 1), "Time");
    assertDrawn(inCsv("busySeconds", "exponent", 1), "Growth");
    for (String end : List.of("", "Low", "High")) {
      assertDrawn(inCsv("speedup" + end, ".*", 1), "Speed-up");
      assertDrawn(inCsv("efficiency" + end, ".*", 100), "Efficiency");
    }
  }

  @Test
  void aChecksAndAComparisonsChartsAgreeWithTheirTables() throws Exception {
    open(new CheckHistory().add("a", troubledCheck(6)).add("b", troubledCheck(6)).toHtml(), 1280);
    assertDrawn(printed("integer"), "History: integer");
    assertDrawn(printed("memory"), "History: memory");

    open(ComparisonReport.page(ComparisonTest.simulate(2, 0.05, "1", "0.93", "1.2")), 1280);
    assertDrawn(printed("time ratio"), "Time against");
  }

  private static List<Double> printed(String heading) throws Exception {
    return numbers("printedValues('" + heading + "')");
  }

  private static List<Double> inCsv(String column, String modes, double scale) {
    List<List<String>> rows =
        SweepCsv.ofPoints(SWEEPS).lines().map(row -> List.of(row.split(",", -1))).toList();
    int place = rows.get(0).indexOf(column);
    return rows.stream()
        .skip(1)
        .filter(row -> row.get(1).matches(modes) && !row.get(place).isEmpty())
        .map(row -> scale * Double.parseDouble(row.get(place)))
        .toList();
  }

  /** A table gives three digits, and a percentage two. */
  private static void assertDrawn(List<Double> figures, String title) throws Exception {
    int axis = title.equals("Time against") ? 0 : 1;
    List<Double> drawn = numbers("drawnValues('%s', %d)".formatted(title, axis));
    assertThat(figures)
        .as("in %s, which has %s", title, drawn)
        .isNotEmpty()
        .allMatch(figure -> drawn.stream().anyMatch(value -> Math.abs(value / figure - 1) < 0.007));
  }

  private static List<Double> numbers(String script) throws Exception {
    List<Double> numbers = new ArrayList<>();
    for (JsonNode number : Json.parseAny(browser.run(script))) {
      numbers.add(number.asDouble());
    }
    return numbers;
  }
}
