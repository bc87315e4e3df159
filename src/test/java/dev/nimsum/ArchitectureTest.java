package dev.nimsum;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("dev.nimsum");

  @ParameterizedTest
  @CsvSource({
    "game,",
    "range,",
    "exact, range",
    "kernel, range",
    "storage, hadoop",
    "ledger, range storage",
    "job, range exact kernel storage ledger spark hadoop",
    "scaling, range exact kernel storage job",
    "report, range kernel storage job scaling game",
    "submit, job spark",
  })
  void aPackageUsesOnlyWhatIsBelowIt(String name, String allowed) {
    List<String> may = List.of((name + " " + allowed).split(" "));
    String[] forbidden =
        Stream.of(
                "game", "range", "exact", "kernel", "storage", "ledger", "job", "scaling", "report",
                "submit", "cli", "spark", "hadoop")
            .filter(other -> !may.contains(other))
            .flatMap(other -> Stream.of("dev.nimsum." + other, "org.apache." + other + ".."))
            .toArray(String[]::new);
    noClasses()
        .that()
        .resideInAPackage("dev.nimsum." + name)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(forbidden)
        .check(CLASSES);
  }

  @Test
  void theGameNeedsOnlyTheJdk() {
    classes()
        .that()
        .resideInAPackage("dev.nimsum.game")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage("dev.nimsum.game", "java..", "org.jspecify..")
        .check(CLASSES);
  }

  @Test
  void allButTheApiIsMarkedInternal() {
    assertThat(CLASSES.getPackage("dev.nimsum").getSubpackages())
        .filteredOn(child -> !child.isAnnotatedWith(Internal.class))
        .extracting(child -> child.getName())
        .containsExactly("dev.nimsum.game");
  }

  @Test
  void noCallHasASignatureThatDiffersBetweenScalaVersions() {
    assertThat(CLASSES.stream().flatMap(type -> type.getCodeUnitCallsFromSelf().stream()))
        .flatExtracting(call -> List.copyOf(call.getTarget().getRawParameterTypes()))
        .extracting(type -> type.getName())
        .isNotEmpty()
        .doesNotContain("scala.collection.Seq", "scala.Serializable");
  }
}
