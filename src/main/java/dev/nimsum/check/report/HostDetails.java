package dev.nimsum.check.report;

import static dev.nimsum.base.Figures.metric;

import dev.nimsum.base.Figures;
import dev.nimsum.check.verdict.CheckResult;
import dev.nimsum.check.verdict.Counter;
import dev.nimsum.check.verdict.Hardware;
import dev.nimsum.check.verdict.HostReport;
import dev.nimsum.check.verdict.TestReport;
import dev.nimsum.check.verdict.Traffic;
import dev.nimsum.page.Document;
import dev.nimsum.page.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.apache.commons.collections4.ListValuedMap;
import org.apache.commons.collections4.multimap.ArrayListValuedHashMap;
import org.apache.commons.lang3.StringUtils;

/** What a host's row opens to: its measurements, processors, directories, links and counters. */
final class HostDetails {
  private final CheckResult check;
  private final ListValuedMap<String, String> sent = new ArrayListValuedHashMap<>();
  private final ListValuedMap<String, String> received = new ArrayListValuedHashMap<>();

  HostDetails(CheckResult check) {
    this.check = check;
    Traffic traffic = check.details().shuffle();
    if (traffic != null) {
      traffic.senders().forEach(sender -> traffic.linksOf(sender).forEach(this::add));
    }
  }

  private void add(Traffic.Link link) {
    if (!link.from().equals(link.to())) {
      sent.put(link.from(), link.to() + " " + rateOf(link));
      received.put(link.to(), link.from() + " " + rateOf(link));
    }
  }

  Document of(HostReport host) {
    Table measurements =
        new Table(
            "test",
            "rate",
            "lowest rate that passes",
            "expected rate",
            "disk, link or processors measured",
            "where the expected rate comes from");
    List<String> open = new ArrayList<>();
    List<String> processors = new ArrayList<>();
    for (CheckResult.Scope test : check.terms().tests()) {
      TestReport report = host.tests().get(test.name());
      if (report == null) {
        continue;
      }
      report.measurements().forEach(rating -> addRow(measurements, test, rating));
      if (report.cause() != null && report.outcome() != TestReport.Outcome.FAILED) {
        open.add(test.name() + " is " + report.outcomeInWords() + ": " + report.cause());
      }
      if (!report.byProcessor().isEmpty() && report.byProcessor().size() == host.cpus().size()) {
        processors.add(test.name() + ", " + processorRates(host.cpus(), report.byProcessor()));
      }
    }
    return new Document()
        .lines(open)
        .table(measurements)
        .items(
            "",
            "Each processor's rate, leaving out the time for which it did other work; - if it was not timed",
            processors)
        .items("", "Directories", directories(host))
        .items(
            "",
            "Links: one that only carried the shuffle shows a lower rate than one that was timed",
            links(host.host()))
        .items(
            "",
            "What Linux counted during the check. Any count that is too high is given as a problem above",
            counters(host));
  }

  private static void addRow(Table table, CheckResult.Scope test, TestReport.Rating rating) {
    String part = StringUtils.defaultIfEmpty(rating.subject().part(), "-");
    String rate = Figures.rate(rating.rate(), test.unit());
    Object marked = rating.failed() ? Table.marked(TestReport.Outcome.FAILED, rate) : rate;
    TestReport.Bar bar = rating.bar();
    if (bar == null) {
      table.add(test.name(), marked, "-", "-", part, "-");
    } else {
      String least =
          Figures.rate(bar.least(), test.unit()) + " (" + Figures.percent(bar.leastShare()) + ")";
      String expected = Figures.rate(bar.reference(), test.unit());
      table.add(test.name(), marked, least, expected, part, bar.against());
    }
  }

  private static String processorRates(List<Integer> processors, List<Double> rates) {
    StringJoiner line = new StringJoiner(", ");
    for (int i = 0; i < processors.size(); i++) {
      String rate = rates.get(i) == 0 ? "-" : metric(rates.get(i));
      // A line may break only between two processors.
      line.add(("#" + processors.get(i) + " " + rate).replace(' ', '\u00A0'));
    }
    return line.toString();
  }

  private static List<String> directories(HostReport host) {
    TestReport disk = host.tests().get("disk");
    List<String> lines = new ArrayList<>();
    for (TestReport.Part part : disk == null ? List.<TestReport.Part>of() : disk.parts()) {
      String place = part.name() + " " + deviceOf(host, part.name());
      String line = place + ": " + metric((double) part.bytes(), "B") + " tested";
      if (part.writeRate() != null && part.readRate() != null) {
        line +=
            ", written at %s and read at %s"
                .formatted(metric(part.writeRate(), "B/s"), metric(part.readRate(), "B/s"));
      }
      lines.add(line);
    }
    return lines;
  }

  private static String deviceOf(HostReport host, String path) {
    if (host.facts() != null && host.facts().hardware() != null) {
      for (Hardware.Directory directory : host.facts().hardware().directories()) {
        if (directory.path().equals(path)) {
          return StringUtils.normalizeSpace("on " + directory.device() + " " + directory.model());
        }
      }
    }
    return "";
  }

  private List<String> links(String host) {
    List<String> lines = new ArrayList<>();
    if (sent.containsKey(host)) {
      lines.add("to " + String.join(", ", sent.get(host)));
    }
    if (received.containsKey(host)) {
      lines.add("from " + String.join(", ", received.get(host)));
    }
    return lines;
  }

  private static String rateOf(Traffic.Link link) {
    return link.rate() == 0 ? "FAILED" : metric((double) link.rate(), "B/s");
  }

  private static List<String> counters(HostReport host) {
    List<String> lines = new ArrayList<>();
    for (Counter counter : Counter.values()) {
      Double growth = host.counters().get(counter.key());
      if (growth != null) {
        lines.add(counter.describe(growth));
      }
    }
    return lines;
  }
}
