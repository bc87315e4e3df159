package dev.nimsum.report;

import static java.util.stream.Collectors.joining;

import dev.nimsum.base.Figures;
import dev.nimsum.count.ExecutorReport;
import dev.nimsum.scale.Mode;
import dev.nimsum.scale.Sweep;
import dev.nimsum.scale.Trial;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;

/** A sweep's trials, one to a row. */
public final class SamplesCsv {
  private SamplesCsv() {}

  public static String of(Sweep sweep) {
    String more = sweep.mode() == Mode.PARTITIONS ? ",partitions" : "";
    StringBuilder csv =
        new StringBuilder(
            "order,repeat,cores,exponent,verdict,seconds,concurrency,hosts,flags,error"
                + more
                + "\n");
    for (Trial trial : sweep.trials()) {
      List<Object> cells =
          List.of(
              trial.order(),
              trial.repeat(),
              trial.setting().cores(),
              trial.setting().exponent(),
              Figures.lowerCase(trial.verdict()),
              String.format(Locale.ROOT, "%.6f", trial.seconds()),
              trial.concurrency(),
              text(
                  trial.executors().stream()
                      .map(ExecutorReport::host)
                      .distinct()
                      .collect(joining(" "))),
              text(trial.flags().stream().map(Figures::lowerCase).collect(joining(" "))),
              text(Objects.requireNonNullElse(trial.error(), "")));
      csv.append(StringUtils.join(cells, ','));
      csv.append(more.isEmpty() ? "" : "," + Objects.toString(trial.setting().partitions(), ""))
          .append('\n');
    }
    return csv.toString();
  }

  /** Quotes a cell, and keeps a spreadsheet from taking it for a formula. */
  private static String text(String value) {
    String line = Figures.printable(value);
    String guard = line.matches("(?s)\\s*[-+=@].*") ? "'" : "";
    return '"' + guard + line.replace("\"", "\"\"") + '"';
  }
}
