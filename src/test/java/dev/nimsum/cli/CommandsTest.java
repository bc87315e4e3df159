package dev.nimsum.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nimsum.base.UsageException;
import dev.nimsum.command.Terminal;
import dev.nimsum.game.Game;
import dev.nimsum.spark.Monitor;
import dev.nimsum.testing.Cli;
import dev.nimsum.testing.Outcome;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/** What the commands do without starting Spark. */
class CommandsTest {
  @ParameterizedTest
  @Timeout(20)
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cuont | unknown command
          count --conf a=b | before the jar
          count --output M??rz.json | LC_ALL=C.UTF-8
          count 30 | unexpected argument '30'
          count -k -1 | negative
          count --to 1.5 | not a whole number
          count --from 9 --to 3 | reversed
          count -k 3 --to 9 | not both
          count --from 3 | needs --to
          count --partitions 0 | 1 to
          count --to 2^2000000000 | limit of 2^100000
          exact --to 1e999999999 | limit of 2^100000
          count -k 73 | --strategy prune
          count -k 104 --strategy prune | 2^72
          count --heaps 1,4,5 --strategy prune | only for
          count --heaps 1,5000 | 1 to 4096
          count --master nonsense | --master
          count --master local[2] --min-cores 3 | more than the 2
          count --output pom.xml/result.json | cannot write
          count --output src | not an ordinary file
          count --ledger conf | unrelated files
          scale --mode strong --cores 1,9999 --output target/none | more than
          scale --mode strong --master local[1] --cores 2 --output target/none | more than
          scale --mode strong -k 80 --output target/none | 2^72
          scale --mode exponent -k 30 --output target/none | takes --exponents
          scale --mode weak --output pom.xml | not a folder
          report target --output results.json | .html
          check --duration 0 | limits
          check --duration 31d | 30 days
          check --duration 1h30 | not a duration
          check --tolerance 0.2 | two readings
          check --tolerance 100 | below 100
          check --shuffle lots | not a size
          check --shuffle 32 | 1k to 1t
          check --shuffle 0 --inject-fault record | is no drill of the tests that are to run
          scale --mode weak | give --output
          check --hosts , | names no host
          check --hosts-file absent | No such file
          check --baseline absent | does not exist
          check --min-hosts 2 | more than the 1
          count --inject-fault slow | expected one of
          list -k 3 --to 9 | not both
          list --from 9 --to 3 | reversed
          solve 1,000 | two readings
          solve 3 -1 | negative
          solve 3 --misere --game kayles | do not decide
          grundy 0.8 | not an octal code
          grundy chess | for GAME: 'chess' is not a game
          grundy subtract:0,1 | 1 to 100000
          grundy nim --up-to 1e8 | limits
          """)
  void badUsageNamesItsCause(String line, String cause) {
    Outcome outcome = Cli.line(line).expect(2);
    assertThat(outcome.out()).isEmpty();
    assertThat(outcome.err()).startsWith("nimsum: ").contains(cause);
    assertThat(outcome.err().lines()).hasSizeBetween(1, 2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          exact | /count | "2178309"
          exact --from 0 --to 5 | /count | "5"
          list --from 2^80 --limit 2 | /values | ["1208925819614629174706176","1208925819614629174706177"]
          list --heaps 1,2 | /values | []
          list -k 3 | /values | ["1","2","4","5","8"]
          list --from 3 --to 7 | /values | ["4","5"]
          list --to 100 | /values/32 | "85"
          grundy 4 | /game | "4.0"
          solve (5, 3, 2) | /moves | [{"heap":1,"to":["1"]}]
          solve 7 | /moves | [{"heap":1,"to":["0"]}]
          solve 1 1 1 --misere | /winning | false
          solve 3 --game KAYLES | /moves | [{"heap":1,"to":["1","1"]}]
          grundy subtract:1,2 --up-to 4 | /values | [0,1,2,0,1]
          grundy Subtract:2,5,7 --period | /period | 22
          grundy squares --period | /preperiod | null
          """)
  void jsonHasTheDocumentedFields(String line, String pointer, String value) throws IOException {
    assertThat(Cli.line(line + " --json").expect(0).json().at(pointer)).hasToString(value);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "count", "check", "exact", "list", "verify", "scale", "compare", "report", "solve", "grundy"
      })
  void helpHasExamples(String command) {
    assertThat(Cli.run(command, "--help").expect(0).out())
        .contains("--json", "Print one JSON object", "  nimsum " + command);
  }

  @Test
  void aPositionIsShownInBinary() {
    assertThat(Cli.line("solve 5 3 2").out()).contains("101", "011", "100", "wins", "(1, 3, 2)");
  }

  @Test
  void progressIsABarOnATerminalAndSparseInALog() {
    for (boolean interactive : List.of(true, false)) {
      StringWriter err = new StringWriter();
      Terminal terminal = new Terminal(new PrintWriter(err), interactive);
      IntStream.range(0, 3600)
          .forEach(s -> terminal.progress(Monitor.Progress.steady(s, 3600, s, "matches")));
      assertThat(err.toString()).contains("1.00 matches/s  ETA");
      assertThat(err.toString().contains("[##########..........] 50%")).isEqualTo(interactive);
      assertThat(err.toString().split("\n", -1).length).isLessThan(40);
    }
  }

  @Test
  void aLibrarysComplaintIsNotBadUsage() {
    CommandLine line = MainCommand.commandLine().setErr(new PrintWriter(new StringWriter()));
    assertThat(MainCommand.explainFailure(new IllegalArgumentException("bug"), line)).isEqualTo(1);
    assertThat(MainCommand.explainFailure(new UsageException("typo"), line)).isEqualTo(2);
  }

  @Test
  void everyListedNameIsAGameAndIsInTheHelp() {
    Game.NAMES.forEach(name -> Cli.run("grundy", name).expect(0));
    assertThat(Cli.line("grundy --help").out().replaceAll("\\s", "")).contains(Game.NAMES);
  }

  @Test
  void oneHugeHeapDoesNotWidenTheOthersRows() {
    assertThat(Cli.line("solve 2^100000" + " 1".repeat(3000)).expect(0).out().length())
        .isLessThan(1_000_000);
  }

  @Test
  void aListWithAnEndHasAllItsMatches() {
    assertThat(Cli.line("list -k 30").expect(0).out())
        .hasLineCount(2178309)
        .endsWith("1073741824\n");
  }

  @Test
  void theLoopKernelServesEachJobAndRefusesWhatItCannotDo() throws IOException {
    assertThat(
            Cli.line("count -k 20 --kernel loop --heaps 1,4,5 --json")
                .expect(0)
                .field("/executors/0/kernel"))
        .isEqualTo("loop");
    Outcome check = Cli.line("check --kernel loop --tests integer --duration 1 --json").expect(0);
    assertThat(check.field("/environment/machines/0/kernel")).isEqualTo("loop");
    assertThat(Cli.line("count --kernel loop --strategy prune").expect(2).err())
        .contains("cannot prune");
    assertThat(Cli.line("count --kernel loop --from 2^63 --to 2^63").expect(2).err())
        .contains("64 bits");
    assertThat(Cli.line("scale --mode weak -k 64 --kernel loop --dry-run").expect(2).err())
        .contains("64 bits");
  }
}
