package dev.nimsum.spark;

import dev.nimsum.store.MayBeAbsent;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * What a run ran on.
 *
 * @param jvm the driver's; each machine has its own
 * @param cluster its name, where the master's URL does not tell one cluster from another
 */
public record Environment(
    String spark,
    String jvm,
    String master,
    @MayBeAbsent @Nullable String cluster,
    @MayBeAbsent @Nullable String applicationId,
    Map<String, String> settings,
    List<Machine> machines) {

  /** Only these are recorded: any other setting, the Java options too, could hold a secret. */
  private static final String RECORDED =
      "cores.max driver.memory executor.cores executor.instances executor.memory scheduler.mode"
          + " serializer speculation submit.deployMode task.cpus";

  public static Environment of(SparkSettings settings) {
    Map<String, String> recorded = new TreeMap<>();
    for (String name : StringUtils.split(RECORDED)) {
      recorded.compute("spark." + name, (key, none) -> settings.get(key));
    }
    String spark = SparkSettings.sparkVersion();
    String master = settings.master().toString();
    return new Environment(
        spark, Machine.THIS_JVM, master, settings.clusterName(), null, recorded, List.of());
  }

  public Environment with(@Nullable String application, Collection<Machine> more) {
    List<Machine> all = Stream.concat(machines.stream(), more.stream()).distinct().toList();
    return new Environment(spark, jvm, master, cluster, application, settings, all);
  }

  public String clusterName() {
    return cluster == null ? master : cluster;
  }

  /** Tells whether trials from the two may go into one sweep. */
  public boolean isSetUpLike(Environment other) {
    return platform().equals(other.platform()) && settings.equals(other.settings);
  }

  /** Tells whether machines are on record, but none of this one's kind. */
  public boolean isNewKind(Machine machine) {
    Function<Machine, List<Object>> kind = m -> List.of(m.cpu(), m.jvm(), m.vectorBits());
    return !machines.isEmpty()
        && machines.stream().map(kind).noneMatch(kind.apply(machine)::equals);
  }

  /** Names Spark, the driver's Java and the master. */
  public String platform() {
    return "Spark " + spark + ", Java " + jvm + ", " + master;
  }
}
