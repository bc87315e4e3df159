package dev.nimsum.scaling;

import dev.nimsum.job.Machine;
import dev.nimsum.job.SparkSettings;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What a sweep ran on.
 *
 * @param jvm the driver's; each machine has its own
 */
public record Environment(
    String spark, String jvm, String master, Map<String, String> settings, List<Machine> machines) {

  /** Only these are recorded: any other setting, the Java options too, could hold a secret. */
  private static final List<String> RECORDED =
      List.of(
          "spark.cores.max",
          "spark.driver.memory",
          "spark.executor.cores",
          "spark.executor.instances",
          "spark.executor.memory",
          "spark.scheduler.mode",
          "spark.serializer",
          "spark.speculation",
          "spark.submit.deployMode",
          "spark.task.cpus");

  static Environment of(SparkSettings settings) {
    Map<String, String> recorded = new TreeMap<>();
    for (String key : RECORDED) {
      Optional.ofNullable(settings.get(key)).ifPresent(value -> recorded.put(key, value));
    }
    return new Environment(
        SparkSettings.sparkVersion(), Machine.THIS_JVM, settings.master(), recorded, List.of());
  }

  Environment with(Collection<Machine> more) {
    List<Machine> all = Stream.concat(machines.stream(), more.stream()).distinct().toList();
    return new Environment(spark, jvm, master, settings, all);
  }

  /** Tells whether trials from the two may go into one sweep. */
  boolean isSetUpLike(Environment other) {
    return platform().equals(other.platform()) && settings.equals(other.settings);
  }

  /** Tells whether machines are on record, but none of this one's kind. */
  boolean isNewKind(Machine machine) {
    Function<Machine, List<Object>> kind = m -> List.of(m.cpu(), m.jvm(), m.vectorBits());
    return !machines.isEmpty()
        && machines.stream().map(kind).noneMatch(kind.apply(machine)::equals);
  }

  /** Names Spark, the driver's Java and the master. */
  public String platform() {
    return "Spark " + spark + ", Java " + jvm + ", " + master;
  }
}
