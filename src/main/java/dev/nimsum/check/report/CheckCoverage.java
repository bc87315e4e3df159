package dev.nimsum.check.report;

import static dev.nimsum.base.Figures.duration;
import static dev.nimsum.base.Figures.metric;
import static dev.nimsum.base.Figures.percent;
import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.nimsum.base.Figures;
import dev.nimsum.check.verdict.CheckResult;
import dev.nimsum.check.verdict.Facts;
import dev.nimsum.check.verdict.HostReport;
import dev.nimsum.check.verdict.TestReport;
import dev.nimsum.check.verdict.Traffic;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.DoubleFunction;
import java.util.stream.Stream;

/** Says for each test how long it ran, how the hosts fared, and why any were not judged. */
final class CheckCoverage {
  private static final String NAMED_HOST = "(?s)^the rate (of|expected from) .*, which";

  private CheckCoverage() {}

  static Map<String, String> of(CheckResult check) {
    Map<String, String> lines = new LinkedHashMap<>();
    CheckResult.Terms terms = check.terms();
    if (check.details().seconds() > 0) {
      double asked = (double) terms.durationSeconds();
      String load =
          duration(Math.min(check.details().seconds(), asked)) + " of the " + duration(asked);
      lines.put("load", "the hosts were kept under load for " + load + " asked for");
    }
    if (terms.baseline() != null) {
      String label = requireNonNullElse(terms.baselineLabel(), "the check");
      lines.put(
          "baseline",
          "rates were also held against those of "
              + label
              + ", with the run id "
              + terms.baseline());
    }
    if (!check.details().controls().isEmpty()) {
      lines.put(
          "controls", Figures.some(check.details().controls()) + " ran beside it for comparison");
    }
    terms.tests().forEach(test -> lines.put(test.name(), describe(check, test)));
    Optional.ofNullable(check.details().shuffle())
        .ifPresent(shuffle -> lines.put("shuffle", describe(shuffle)));
    return lines;
  }

  static Stream<TestReport> reportsOf(CheckResult check, String test) {
    return check.hosts().stream().flatMap(host -> host.reportOn(test));
  }

  private static String describe(CheckResult check, CheckResult.Scope test) {
    StringJoiner text = new StringJoiner("; ").setEmptyValue("no host");
    reportsOf(check, test.name())
        .sorted(comparing(TestReport::outcome))
        .collect(groupingBy(TestReport::outcomeInWords, LinkedHashMap::new, toList()))
        .values()
        .forEach(reports -> text.add(describe(reports)));
    DoubleSummaryStatistics seconds =
        reportsOf(check, test.name())
            .mapToDouble(TestReport::seconds)
            .filter(one -> one > 0)
            .summaryStatistics();
    if (seconds.getCount() > 0) {
      text.add("timed for " + span(seconds, Figures::duration) + " on a host");
      if (reportsOf(check, test.name()).anyMatch(report -> report.mark().isPresent())) {
        text.add(describeMarks(check, test));
      }
    }
    (test.name().equals("memory") ? leastHeap(check) : leastDirectory(check, test))
        .ifPresent(text::add);
    return text.toString();
  }

  /** Gives the pass marks that were applied, which a short test or an unlike peer lowers. */
  private static String describeMarks(CheckResult check, CheckResult.Scope test) {
    Map<String, DoubleSummaryStatistics> sharesByBasis = new LinkedHashMap<>();
    for (TestReport.Bar bar :
        reportsOf(check, test.name()).flatMap(report -> report.mark().stream()).toList()) {
      String basis = bar.against().replaceFirst(NAMED_HOST, "the rate expected from a host that");
      sharesByBasis
          .computeIfAbsent(basis, unused -> new DoubleSummaryStatistics())
          .accept(bar.leastShare());
    }
    StringJoiner marks = new StringJoiner(", or ", "the pass mark was ", "");
    sharesByBasis.forEach(
        (basis, shares) -> marks.add(span(shares, Figures::percent) + " of " + basis));
    Double floor = test.minRate();
    return marks + (floor == null ? "" : "; the floor is " + Figures.rate(floor, test.unit()));
  }

  private static String span(DoubleSummaryStatistics values, DoubleFunction<String> figure) {
    String least = figure.apply(values.getMin());
    String most = figure.apply(values.getMax());
    return least.equals(most) ? least : least + " to " + most;
  }

  /** The cause of a fault stands with its host, so only the other outcomes give theirs here. */
  private static String describe(List<TestReport> reports) {
    TestReport first = reports.get(0);
    String hosts = reports.size() + " " + first.outcomeInWords();
    if (first.fellShort()
        || first.outcome() == TestReport.Outcome.FAILED
        || first.cause() == null) {
      return hosts;
    }
    Stream<String> causes = reports.stream().map(TestReport::cause).distinct().limit(2);
    return hosts + " (" + causes.collect(joining("; or ")) + ")";
  }

  private static Optional<String> leastDirectory(CheckResult check, CheckResult.Scope test) {
    return reportsOf(check, test.name())
        .flatMap(report -> report.parts().stream())
        .map(TestReport.Part::bytes)
        .min(Long::compare)
        .map(least -> metric((double) least, "B"))
        .map("at least %s tested in each directory that could be used"::formatted);
  }

  private static Optional<String> leastHeap(CheckResult check) {
    return check.hosts().stream()
        .filter(host -> host.facts() != null && heapTested(host) > 0)
        .min(comparingDouble(host -> heapTested(host) / requireNonNull(host.facts()).ramBytes()))
        .map(CheckCoverage::describeHeap);
  }

  private static double heapTested(HostReport host) {
    return host.reportOn("memory")
        .flatMap(report -> report.parts().stream())
        .mapToDouble(TestReport.Part::bytes)
        .sum();
  }

  private static String describeHeap(HostReport least) {
    Facts facts = requireNonNull(least.facts());
    int heaps = requireNonNull(least.tests().get("memory")).parts().size();
    return "at least %s was tested on each, which is %s of its executors' heaps and %s of its %s of RAM"
        .formatted(
            metric(heapTested(least), "B"),
            percent(heapTested(least) / heaps / facts.heapBytes()),
            percent(heapTested(least) / facts.ramBytes()),
            facts.ram());
  }

  private static String describe(Traffic shuffle) {
    String records =
        metric((double) shuffle.records()) + " records in " + duration(shuffle.seconds());
    if (shuffle.pairsCovered() == 0) {
      return (shuffle.records() > 0 ? records + " through one host's own files; " : "")
          + "no link was tested";
    }
    String links = shuffle.pairsCovered() + " of " + shuffle.pairs() + " links";
    return records + "; " + metric((double) shuffle.bytesCrossed(), "B") + " crossed " + links;
  }
}
