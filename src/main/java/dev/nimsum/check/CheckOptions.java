package dev.nimsum.check;

import static dev.nimsum.command.parse.Numbers.quoted;

import dev.nimsum.base.UsageException;
import dev.nimsum.check.verdict.DrainPolicy;
import dev.nimsum.check.verdict.TestSpec;
import dev.nimsum.check.workload.Plan;
import dev.nimsum.check.workload.Workload;
import dev.nimsum.command.parse.Converters;
import dev.nimsum.kernel.KernelChoice;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Reads the options of a check. */
public final class CheckOptions {
  private CheckOptions() {}

  /** The tests' names, for help and completion. */
  public static final class TestNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Workload.all().stream().map(Workload::name).iterator();
    }
  }

  /** The same for their drills. */
  public static final class DrillNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return drillsOf(Workload.all()).iterator();
    }
  }

  /** Returns the named tests in their own order, or with no names all. */
  public static List<Workload> tests(List<String> names, long shuffleBytes, KernelChoice kernel) {
    List<Workload> named =
        names.stream().map(name -> find(name, Workload.all(kernel), "--tests")).toList();
    List<Workload> chosen =
        Workload.all(kernel).stream()
            .filter(test -> named.isEmpty() || named.contains(test))
            .filter(test -> shuffleBytes > 0 || !test.name().equals("network"))
            .toList();
    if (!chosen.containsAll(named)) {
      throw new UsageException("--tests asks for the network, which --shuffle 0 leaves out");
    }
    return chosen;
  }

  public static Map<String, Double> floors(Map<String, String> typed, List<Workload> tests) {
    Map<String, Double> floors = new HashMap<>();
    typed.forEach(
        (name, rate) -> {
          TestSpec test = find(name, tests, "--min-rate").spec();
          floors.put(test.test(), CheckQuantities.rate(rate, test.unit().equals("bytes")));
        });
    return floors;
  }

  public static String drill(String typed, List<Workload> tests) {
    List<String> drills = drillsOf(tests);
    String drill = typed.toLowerCase(Locale.ROOT).replace('_', '-');
    if (!drills.contains(drill)) {
      throw new UsageException(
          "--inject-fault %s is no drill of the tests that are to run, which have %s"
              .formatted(quoted(typed), String.join(", ", drills)));
    }
    return drill;
  }

  private static List<String> drillsOf(List<Workload> tests) {
    Set<String> drills = new LinkedHashSet<>();
    for (Workload test : tests) {
      drills.addAll(test.drills());
      drills.addAll(test.isBurnIn() ? List.of(Plan.SLOW) : List.of());
    }
    return List.copyOf(drills);
  }

  private static Workload find(String name, List<Workload> among, String option) {
    List<String> names = among.stream().map(Workload::name).toList();
    int place = names.indexOf(name.strip().toLowerCase(Locale.ROOT));
    if (place < 0) {
      throw new UsageException(
          option + " names " + quoted(name) + ", but the tests are " + String.join(", ", names));
    }
    return among.get(place);
  }

  static final class Size extends Converters.Reader<Long> {
    Size() {
      super(CheckQuantities::size);
    }
  }

  static final class DrainLimit extends Converters.Reader<DrainPolicy.Limit> {
    DrainLimit() {
      super(CheckQuantities::drainLimit);
    }
  }

  static final class Hosts extends Converters.Reader<HostNames> {
    Hosts() {
      super(HostNames::parse);
    }
  }

  static final class HostsFile extends Converters.Reader<HostNames> {
    HostsFile() {
      super(HostNames::read);
    }
  }
}
