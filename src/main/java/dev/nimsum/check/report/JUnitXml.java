package dev.nimsum.check.report;

import static dev.nimsum.base.Figures.lowerCase;
import static dev.nimsum.base.Figures.printable;
import static java.util.stream.Collectors.joining;
import static org.apache.commons.text.StringEscapeUtils.escapeXml10;

import dev.nimsum.base.Figures;
import dev.nimsum.check.verdict.CheckResult;
import dev.nimsum.check.verdict.HostReport;
import dev.nimsum.check.verdict.TestReport;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/** A check as a test report: a case for each host and each bad link, and one for finishing. */
public final class JUnitXml {
  private JUnitXml() {}

  public static String of(CheckResult check) {
    List<String> cases = new ArrayList<>();
    for (HostReport host : check.hosts()) {
      String tests =
          host.tests().entrySet().stream()
              .map(one -> text(describe(one.getKey(), one.getValue())))
              .collect(joining("\n"));

      String outcome =
          host.fit()
              ? (isSkipped(host) ? "<skipped/>" : "")
              : outcome("failure", CheckReport.problemsOf(host), String.join("; ", host.causes()));
      cases.add(testCase("hosts", host.host(), outcome + "<system-out>" + tests + "</system-out>"));
    }
    for (CheckResult.Link link : check.details().links()) {
      cases.add(
          testCase(
              "links", link.from() + " -> " + link.to(), outcome("failure", "link", link.cause())));
    }
    String error = check.status().error();
    if (error != null) {
      cases.add(testCase("run", "finished", outcome("error", "incomplete", error)));
    }
    return """
        <?xml version="1.0" encoding="UTF-8"?>
        <testsuite name="nimsum.check" tests="%s" failures="%s" errors="%s" skipped="%s" time="%s" timestamp="%s">
        %s  <system-out>%s</system-out>
        </testsuite>
        """
        .formatted(
            cases.size(),
            check.hosts().stream().filter(host -> !host.fit()).count()
                + check.details().links().size(),
            error == null ? 0 : 1,
            check.hosts().stream().filter(JUnitXml::isSkipped).count(),
            Math.round(check.details().seconds()),
            text(StringUtils.removeEnd(check.header().startedAt(), "Z")),
            String.join("", cases),
            new CheckReport(check).summary().lines().map(JUnitXml::text).collect(joining("\n")));
  }

  private static String describe(String test, TestReport report) {
    String cause = report.cause() == null ? "" : "; " + report.cause();
    return test
        + ": "
        + lowerCase(report.outcome())
        + " after "
        + Figures.duration(report.seconds())
        + cause;
  }

  private static boolean isSkipped(HostReport host) {
    boolean hasOpenTest =
        host.tests().values().stream()
            .anyMatch(test -> test.outcome() == TestReport.Outcome.UNTESTED || test.fellShort());
    return host.fit() && (hasOpenTest || host.open() != null);
  }

  private static String testCase(String group, String name, String outcome) {
    return "  <testcase classname=\"nimsum.check.%s\" name=\"%s\" time=\"0\">%s</testcase>\n"
        .formatted(group, text(name), outcome);
  }

  private static String outcome(String tag, String type, String message) {
    return "<%s type=\"%s\" message=\"%s\">%3$s</%1$s>".formatted(tag, type, text(message));
  }

  private static String text(String value) {
    return escapeXml10(printable(value));
  }
}
