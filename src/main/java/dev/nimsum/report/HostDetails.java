package dev.nimsum.report;

import static dev.nimsum.base.Figures.lowerCase;
import static dev.nimsum.base.Figures.metric;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.nimsum.base.Figures;
import dev.nimsum.check.verdict.CheckResult;
import dev.nimsum.check.verdict.Counter;
import dev.nimsum.check.verdict.Hardware;
import dev.nimsum.check.verdict.HostReport;
import dev.nimsum.check.verdict.TestReport;
import dev.nimsum.check.verdict.Traffic;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** What a host's row opens to: its measurements, processors, directories, links and counters. */
final class HostDetails {
  private HostDetails() {}

  static Document of(CheckResult check, HostReport host) {
    Table measurements =
        new Table("test", "part", "rate", "least that passes", "reference", "which is");
    List<String> open = new ArrayList<>();
    List<String> processors = new ArrayList<>();
    for (CheckResult.Scope test : check.terms().tests()) {
      TestReport report = host.tests().get(test.name());
      if (report == null) {
        continue;
      }
      DoubleFunction<String> rate = value -> Figures.rate(value, test.unit());
      for (TestReport.Rating one : report.measurements()) {
        TestReport.Bar bar = one.bar();
        measurements.add(
            test.name(),
            StringUtils.defaultIfEmpty(one.subject().part(), "-"),
            one.failed()
                ? new Table.Marked(TestReport.Outcome.FAILED, rate.apply(one.rate()))
                : rate.apply(one.rate()),
            bar == null ? "-" : rate.apply(bar.least()),
            bar == null ? "-" : rate.apply(bar.reference()),
            bar == null ? "-" : bar.against());
      }
      if (report.cause() != null && report.outcome() != TestReport.Outcome.FAILED) {
        open.add(test.name() + " is " + lowerCase(report.outcome()) + ": " + report.cause());
      }
      if (!report.byProcessor().isEmpty() && report.byProcessor().size() == host.cpus().size()) {
        processors.add(
            test.name()
                + ", "
                + IntStream.range(0, host.cpus().size())
                    .mapToObj(
                        i ->
                            "#"
                                + host.cpus().get(i)
                                + "\u00A0"
                                + (report.byProcessor().get(i) == 0
                                    ? "-"
                                    : metric(report.byProcessor().get(i)).replace(' ', '\u00A0')))
                    .collect(joining(", ")));
      }
    }
    return new Document()
        .lines(open)
        .table(measurements)
        .items("", "Processors, for each second of their own time", processors)
        .items("", "Directories", directories(host))
        .items(
            "",
            "Links; those that were not timed show the shuffle's lower rate",
            links(check.details().shuffle(), host.host()))
        .items(
            "",
            "Kernel counters",
            Stream.of(Counter.values())
                .filter(counter -> host.counters().containsKey(counter.key()))
                .map(counter -> counter.describe(host.counters().getOrDefault(counter.key(), 0.0)))
                .toList());
  }

  private static List<String> directories(HostReport host) {
    Map<String, String> devices =
        Stream.ofNullable(host.facts())
            .flatMap(facts -> Stream.ofNullable(facts.hardware()))
            .flatMap(hardware -> hardware.directories().stream())
            .collect(
                toMap(
                    Hardware.Directory::path,
                    one -> StringUtils.normalizeSpace(" on " + one.device() + " " + one.model()),
                    (one, other) -> one));
    return Stream.ofNullable(host.tests().get("disk"))
        .flatMap(report -> report.parts().stream())
        .map(
            part ->
                "%s %s: %s tested%s"
                    .formatted(
                        part.name(),
                        devices.getOrDefault(part.name(), ""),
                        metric((double) part.bytes(), "B"),
                        part.writeRate() == null || part.readRate() == null
                            ? ""
                            : ", written at "
                                + metric(part.writeRate(), "B/s")
                                + " and read at "
                                + metric(part.readRate(), "B/s")))
        .toList();
  }

  private static List<String> links(@Nullable Traffic traffic, String host) {
    List<String> sent = new ArrayList<>();
    List<String> received = new ArrayList<>();
    List<Traffic.Sender> senders = traffic == null ? List.of() : traffic.senders();
    int place = senders.stream().map(Traffic.Sender::host).toList().indexOf(host);
    for (Traffic.Sender sender : senders) {
      for (int i = 0; i < sender.to().size(); i++) {
        boolean sends = sender.host().equals(host);
        if (sends != (sender.to().get(i) == place)) {
          long rate = sender.rates().get(i);
          (sends ? sent : received)
              .add(
                  (sends ? senders.get(sender.to().get(i)) : sender).host()
                      + " "
                      + (rate == 0 ? "FAILED" : metric((double) rate, "B/s")));
        }
      }
    }
    return sent.isEmpty() && received.isEmpty()
        ? List.of()
        : List.of("to " + String.join(", ", sent), "from " + String.join(", ", received));
  }
}
