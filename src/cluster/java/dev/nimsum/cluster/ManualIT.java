package dev.nimsum.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nimsum.testing.Outcome;
import dev.nimsum.testing.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs each page's examples, in a network of their own. */
@Tag("cluster")
class ManualIT {
  /** A command, and the lines that the page shows it to print. */
  private static final Pattern EXAMPLE =
      Pattern.compile("(?m)^\\$ (.*)\\n((?:(?!\\$ |```).*\\n)*)");

  /**
   * Of these, any figure may differ from machine to machine, and so may the rows and the warnings.
   */
  private static final String MEASURES = ".* (scale|compare|report) .*";

  private static final Pattern EXIT_CODE = Pattern.compile("# exits with (\\d)");

  @TempDir Path folder;

  @ParameterizedTest
  @Tag("alone")
  @ValueSource(strings = {"README", "docs/check", "docs/scaling"})
  void theExamplesThatJudgeRatesPrintWhatThePageShows(String page) throws Exception {
    theExamplesPrintWhatThePageShows(page);
  }

  @ParameterizedTest
  @ValueSource(strings = {"docs/cluster", "docs/commands", "docs/formats", "docs/json"})
  void theExamplesPrintWhatThePageShows(String page) throws Exception {
    for (String name : List.of("scripts", "conf", "target")) {
      Files.createSymbolicLink(folder.resolve(name), Shell.PROJECT.resolve(name));
    }
    List<MatchResult> examples =
        EXAMPLE.matcher(Files.readString(Path.of(page + ".md"))).results().toList();
    StringBuilder script =
        new StringBuilder("ip link set lo up\ntrap 'scripts/cluster stop' EXIT\n");
    for (int i = 0; i < examples.size(); i++) {
      script.append(
          "{ %s\n} >%d.out\necho $? >%2$d.code\n".formatted(commandOf(examples.get(i)), i));
    }

    Outcome all =
        QuickJava.shell(folder, "target/spark")
            .with("NIMSUM_CLUSTER_DIR", folder.resolve("cluster"))
            .start("unshare", "-rn", "bash", "-c", script)
            .finish();

    assertThat(examples).isNotEmpty();
    for (int i = 0; i < examples.size(); i++) {
      check(
          examples.get(i),
          Files.readString(folder.resolve(i + ".code")).strip(),
          Files.readString(folder.resolve(i + ".out")),
          all.err());
    }
  }

  /** It takes a minute, and so runs only once. */
  @Test
  void theComparisonsExampleIsTheReadmes() throws IOException {
    assertThat(EXAMPLE.matcher(Files.readString(Path.of("docs/compare.md"))).results())
        .map(example -> example.group(1))
        .singleElement()
        .asString()
        .isSubstringOf(Files.readString(Path.of("README.md")));
  }

  /** A sweep gets half of its rounds. */
  private static String commandOf(MatchResult example) {
    return example.group(1).replaceFirst(" --mode (strong|weak|partitions) ", "$0--repeats 3 ");
  }

  private static void check(MatchResult example, String code, String output, String errors) {
    String command = commandOf(example);
    if (command.contains("--baseline") && code.equals("4")) {
      // A shared machine may really have become slower since the baseline.
      assertThat(output).contains("the baseline's rate");
      return;
    }
    Matcher expected = EXIT_CODE.matcher(command);
    assertThat(code)
        .as("%s%n%s%s", command, output, errors)
        .isEqualTo(expected.find() ? expected.group(1) : "0");
    List<String> shown = example.group(2).lines().takeWhile(line -> !line.equals("...")).toList();
    if (!shown.isEmpty()) {
      checkOutput(command, shown, output);
    }
  }

  private static void checkOutput(String command, List<String> shown, String output) {
    List<String> lines = output.lines().toList();
    if (command.matches(MEASURES)) {
      assertThat(withoutFigures(lines.get(0))).as(command).isEqualTo(withoutFigures(shown.get(0)));
    } else if (command.matches(".* (count|check|verify) .*")) {
      assertThat(lines.get(0)).as(command).isEqualTo(shown.get(0));
      assertThat(labelsOf(lines)).as(command).containsAll(labelsOf(shown));
    } else {
      assertThat(lines).as(command).startsWith(shown.toArray(String[]::new));
    }
  }

  private static String withoutFigures(String line) {
    return line.replaceAll("[0-9][0-9.,]*", "#");
  }

  /** Returns what the lines of a summary are about, such as "range" and "time". */
  private static List<String> labelsOf(List<String> lines) {
    return lines.stream()
        .filter(line -> line.matches("  [a-z]+ .*"))
        .map(line -> StringUtils.split(line)[0])
        .toList();
  }
}
