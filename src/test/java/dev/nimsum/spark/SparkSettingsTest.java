package dev.nimsum.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SparkSettingsTest {
  @Test
  void aTaskMayTakePartOfACore() {
    assertThat(new FakeSpark().with("spark.task.cpus", "0.5").settings().slotsOfExecutor(2))
        .isEqualTo(4);
  }

  @ParameterizedTest
  @CsvSource({"1, 2, 2", "0.25, 2, 8", "0.1, 4, 16"})
  void acceleratorsLimitTheSlots(String eachTask, String eachExecutor, int slots) {
    assertThat(
            new FakeSpark()
                .with("spark.task.resource.gpu.amount", eachTask)
                .with("spark.executor.resource.gpu.amount", eachExecutor)
                .settings()
                .slotsOfExecutor(16))
        .isEqualTo(slots);
  }

  @Test
  void settingsAreReadAsSparkReadsThem() {
    SparkSettings settings =
        new FakeSpark()
            .with("spark.shuffle.io.maxRetries", " 00")
            .with("spark.speculation", "TRUE ")
            .settings();
    assertThat(settings.number("spark.shuffle.io.maxRetries", 3)).isZero();
    assertThat(settings.speculates()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "1, 5, 10000, 5",
    "32, 0, 10000, 8",
    "1, 0, 10000, 2",
    "1, 1, 10000, 1",
    "1, 50, 20, 20"
  })
  void aCheckOrASweepAsksForWhatItNeedsWithinTheLimit(
      int cores, int hosts, String most, int executors) {
    SparkSettings site =
        new FakeSpark()
            .with("spark.master", "yarn")
            .with("spark.dynamicAllocation.enabled", "true")
            .with(Demand.MOST, most)
            .with("spark.executor.cores", "4")
            .settings();

    assertThat(site.meeting(new Demand(cores, hosts, true)))
        .returns(false, SparkSettings::isElastic)
        .returns(executors, SparkSettings::instances);
  }

  @ParameterizedTest
  @CsvSource({"0, true", "19, true", "20, false"})
  void aClusterThatHasItsMostExecutorsCannotGrow(int cores, boolean mayGrow) {
    SparkSettings site =
        new FakeSpark()
            .with("spark.master", "yarn")
            .with("spark.dynamicAllocation.enabled", "true")
            .with(Demand.MOST, "20")
            .settings();

    assertThat(site.meeting(new Demand(cores, 0, false)).growsAfter().isPresent())
        .isEqualTo(mayGrow);
  }

  @Test
  void aClusterIsNamedByItsResourceManagers() {
    Configuration hadoop = new Configuration(false);
    hadoop.set("yarn.resourcemanager.hostname", "east-m");
    assertThat(new Yarn(hadoop).name()).isEqualTo("yarn://east-m:8032");

    hadoop.set("yarn.resourcemanager.ha.enabled", "true");
    hadoop.set("yarn.resourcemanager.ha.rm-ids", "rm2,rm1");
    hadoop.set("yarn.resourcemanager.hostname.rm1", "m-1");
    hadoop.set("yarn.resourcemanager.address.rm2", "m-2:8032");
    assertThat(new Yarn(hadoop).name()).isEqualTo("yarn://m-1:8032,m-2:8032");
  }

  @Test
  void aVendorsAutoscalerStaysOn() {
    SparkSettings site =
        new FakeSpark()
            .with("spark.master", "dataproc")
            .with("spark.dynamicAllocation.enabled", "true")
            .settings();
    assertThat(site.meeting(new Demand(8, 0, true)))
        .returns(true, SparkSettings::isElastic)
        .returns("8", met -> met.get(Demand.LEAST));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
    master=yarn yarn.app.id=application_1_2                                   |
    master=yarn submit.deployMode=cluster yarn.app.id=application_1_2         | application_1_2
    master=spark://m:1 submit.deployMode=cluster app.submitTime=17            | submitted-17
    kubernetes.submitInDriver=true app.id=spark-0f1e                          | spark-0f1e
    kubernetes.submitInDriver=true app.id=k-55-2                              | k-55
    kubernetes.submitInDriver=true app.id=spark-1 \
    kubernetes.driver.label.sparkoperator.k8s.io/app-name=k55                 | k55
    """)
  void aSubmissionIsNamedByWhatItsAttemptsShare(String settings, String name) {
    SparkConf conf = new SparkConf(false);
    for (String setting : StringUtils.split(settings)) {
      conf.set(
          "spark." + StringUtils.substringBefore(setting, "="),
          StringUtils.substringAfter(setting, "="));
    }
    assertThat(new ClusterDriver(conf).submission()).isEqualTo(Optional.ofNullable(name));
  }
}
