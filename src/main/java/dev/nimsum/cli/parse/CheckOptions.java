package dev.nimsum.cli.parse;

import static dev.nimsum.cli.parse.Numbers.quoted;
import static java.util.stream.Collectors.joining;

import dev.nimsum.check.tests.HostTest;
import dev.nimsum.check.tests.Plan;
import dev.nimsum.check.verdict.Standard;
import dev.nimsum.usage.UsageException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Reads the options of a check that name its tests. */
public final class CheckOptions {
  private CheckOptions() {}

  /** The tests' names, for help and completion. */
  public static final class TestNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return HostTest.all().stream().map(HostTest::name).iterator();
    }
  }

  /** The same for their drills. */
  public static final class DrillNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return drillsOf(HostTest.all()).iterator();
    }
  }

  /** Returns the named tests in their own order, or with no names all. */
  public static List<HostTest> tests(List<String> names, long shuffleBytes) {
    List<HostTest> named =
        names.stream().map(name -> find(name, HostTest.all(), "--tests")).toList();
    List<HostTest> chosen =
        HostTest.all().stream()
            .filter(test -> named.isEmpty() || named.contains(test))
            .filter(test -> shuffleBytes > 0 || test.standard().subject() != Standard.Subject.LINKS)
            .toList();
    if (!chosen.containsAll(named)) {
      throw new UsageException("--tests asks for the network, which --shuffle 0 leaves out");
    }
    return chosen;
  }

  public static Map<String, Double> floors(Map<String, String> typed, List<HostTest> tests) {
    Map<String, Double> floors = new HashMap<>();
    typed.forEach(
        (name, rate) -> {
          Standard test = find(name, tests, "--min-rate").standard();
          floors.put(test.test(), Quantities.rate(rate, test.unit().equals("bytes")));
        });
    return floors;
  }

  public static String drill(String typed, List<HostTest> tests) {
    List<String> drills = drillsOf(tests);
    String drill = typed.toLowerCase(Locale.ROOT).replace('_', '-');
    if (!drills.contains(drill)) {
      throw new UsageException(
          "--inject-fault "
              + quoted(typed)
              + " is no drill of the tests that are to run, which have "
              + String.join(", ", drills));
    }
    return drill;
  }

  private static List<String> drillsOf(List<HostTest> tests) {
    return tests.stream()
        .flatMap(
            test ->
                Stream.concat(
                    test.drills().stream(),
                    Stream.of(Plan.SLOW).filter(slow -> test.standard().isBurnIn())))
        .distinct()
        .toList();
  }

  private static HostTest find(String name, List<HostTest> among, String option) {
    return among.stream()
        .filter(test -> test.name().equalsIgnoreCase(name.strip()))
        .findAny()
        .orElseThrow(
            () ->
                new UsageException(
                    option
                        + " names "
                        + quoted(name)
                        + ", but the tests are "
                        + among.stream().map(HostTest::name).collect(joining(", "))));
  }
}
