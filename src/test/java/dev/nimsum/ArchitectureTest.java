package dev.nimsum;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("dev.nimsum");

  /** Each package, and all it may use but the JDK and usage. Capitals stand for libraries. */
  private static final String ALLOWED =
      """
      usage:
      game:
      range:
      exact: range
      kernel: range
      storage: Hadoop Jackson Commons
      ledger: range storage
      executor: Commons
      spark: executor storage Netty Spark Hadoop Jackson Commons Log4j
      result: executor range exact kernel storage Jackson Commons
      task: executor range kernel result spark Spark Commons
      audit: executor range exact kernel result spark task Commons
      run: storage result spark Spark Jackson Commons
      count: executor range exact kernel storage ledger spark result task audit run Commons
      check.record: storage result Jackson
      check.verdict: executor storage result audit check.record Jackson Commons
      check.hosts: executor spark result check.record check.verdict Commons
      check.tests: executor range exact kernel spark result task count check.record check.verdict \
      check.hosts Spark Commons
      check: kernel storage spark result run check.record check.verdict check.hosts check.tests
      scaling: range exact kernel storage spark result task run count Jackson Commons
      report: game range kernel storage result task count check.record scaling Commons
      submit: storage spark Jackson Spark Commons Picocli
      cli.parse: game range storage spark check.verdict check.tests Spark Commons Picocli
      cli.console: game spark result check.record Log4j
      cli: game range exact kernel storage spark result task run count check scaling report submit \
      check.record check.verdict check.tests cli.parse cli.console Spark Jackson Commons Picocli
      nimsum: range exact kernel storage spark result task run count cli Spark Commons
      """;

  private static final Map<String, String> LIBRARIES =
      Map.of(
          "Spark",
          "(org\\.apache\\.spark|scala).*",
          "Hadoop",
          "org\\.apache\\.hadoop.*",
          "Jackson",
          "com\\.fasterxml\\.jackson.*",
          "Commons",
          "org\\.apache\\.commons.*",
          "Netty",
          "io\\.netty.*",
          "Log4j",
          "org\\.apache\\.logging.*",
          "Picocli",
          "picocli");

  @Test
  void aPackageUsesOnlyWhatItsRowAllows() {
    Map<String, List<String>> rows =
        ALLOWED
            .lines()
            .map(row -> List.of(row.split(":? |:")))
            .collect(toMap(row -> row.get(0), row -> row));
    Set<String> breaches = new TreeSet<>();
    for (JavaClass type : CLASSES) {
      String name = shortName(type.getPackageName());
      assertThat(rows).containsKey(name);
      type.getDirectDependenciesFromSelf().stream()
          .map(dependency -> dependency.getTargetClass().getBaseComponentType())
          .filter(used -> !used.isEquivalentTo(Internal.class))
          .map(used -> shortName(used.getPackageName()))
          .filter(used -> !used.matches("usage|(javax?|(com\\.)?sun|jdk|org\\.jspecify)\\..*"))
          .filter(used -> !rows.get(name).contains(used))
          .forEach(used -> breaches.add(type.getName() + " uses " + used));
    }
    assertThat(breaches).isEmpty();
  }

  private static String shortName(String packageName) {
    return LIBRARIES.keySet().stream()
        .filter(library -> packageName.matches(LIBRARIES.get(library)))
        .findAny()
        .orElse(packageName.replaceFirst("^dev\\.(nimsum\\.)?", ""));
  }

  @Test
  void sparksPrivateApiStaysBehindOneClass() {
    assertThat(CLASSES.stream().flatMap(type -> type.getAccessesFromSelf().stream()))
        .filteredOn(
            access ->
                access
                    .getTarget()
                    .getFullName()
                    .matches(
                        "org\\.apache\\.spark\\.((deploy|rpc|storage|launcher|status(?!\\.api)|network\\.shuffle)\\..*|.*(SparkContext\\$|\\.(blockManager|shuffleManager|listenerBus|statusStore|submitMapStage|schedulerBackend|initializeLogIfNecessary)\\().*)"))
        .isNotEmpty()
        .allMatch(access -> access.getOriginOwner().getName().contains("SparkInternals"));
  }

  @Test
  void theVerdictReadsNoClock() {
    assertThat(
            CLASSES.getPackage("dev.nimsum.check.verdict").getClasses().stream()
                .flatMap(type -> type.getAccessesFromSelf().stream()))
        .extracting(access -> access.getTarget().getFullName())
        .isNotEmpty()
        .noneMatch(
            name -> name.matches("java\\.(time\\..*|lang\\.(System|Thread)\\..*)|.*\\.now\\(.*"));
  }

  @Test
  void allButTheApiIsMarkedInternal() {
    assertThat(CLASSES.getPackage("dev.nimsum").getSubpackagesInTree())
        .filteredOn(child -> !child.isAnnotatedWith(Internal.class))
        .extracting(child -> child.getName())
        .containsExactly("dev.nimsum.game");
  }

  @Test
  void onlyTheCommandsNameTheirFlags() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (!file.toString().contains("/cli/")) {
          assertThat(Files.readString(file))
              .as("%s", file)
              .doesNotContainPattern(
                  "--(wait|verbose|strategy|heaps|kernel|output|ledger|run-id|mode|cores|hosts|min-)");
        }
      }
    }
  }

  @Test
  void noCallHasASignatureThatDiffersBetweenScalaVersions() {
    assertThat(CLASSES.stream().flatMap(type -> type.getCodeUnitCallsFromSelf().stream()))
        .flatExtracting(call -> List.copyOf(call.getTarget().getRawParameterTypes()))
        .extracting(type -> type.getName())
        .isNotEmpty()
        .doesNotContain("scala.collection.Seq", "scala.Serializable");
    assertThat(CLASSES.stream().flatMap(type -> type.getCodeUnitCallsFromSelf().stream()))
        .extracting(call -> call.getTarget().getRawReturnType().getName())
        .doesNotContain("scala.collection.Seq");
  }
}
