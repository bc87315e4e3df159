package dev.nimsum.submit;

import dev.nimsum.spark.SparkInternals;
import dev.nimsum.storage.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Learns a site's settings from its spark-submit, which may be a wrapper that finds them anywhere.
 * It runs this class, which tells what it was given.
 */
public final class Site {
  /** What spark-submit derives from the survey's own command line. */
  private static final String DERIVED =
      "spark\\.(app\\.(name|submitTime)|jars|files|archives|(submit|repl|yarn\\.dist)\\..*)";

  private record Answer(int schema, Map<String, String> settings) {}

  private Site() {}

  /** Returns the settings that apply before any option of the user's, their master aside. */
  public static Map<String, String> survey(Path program, Path jar, @Nullable String master)
      throws IOException, InterruptedException {

    List<String> words =
        new ArrayList<>(
            List.of(
                program.toString(), "--deploy-mode", "client", "--class", Site.class.getName()));
    words.addAll(master == null ? List.of() : List.of("--master", master));
    String said = "";
    // The site's driver options, such as an agent, may work only on the cluster.
    for (List<String> options :
        List.of(List.<String>of(), List.of("--driver-java-options", "-Dnimsum.survey"))) {
      List<String> all =
          Stream.of(words, options, List.of(jar.toString())).flatMap(List::stream).toList();
      Tool.Said survey =
          Tool.run(SparkSubmit.prepare(all, true, SparkSubmit.QUICK_START), () -> false);
      said = survey.text();
      if (survey.answer().isPresent()) {
        return Json.bind(Json.parse(survey.answer().get()), Answer.class).settings;
      }
    }
    String cause =
        said.lines().filter(line -> !line.matches("\\s.*|")).reduce("", (earlier, last) -> last);
    throw new IOException(program + " does not run: " + cause);
  }

  public static void main(String[] args) {
    // The defaults alone, since the survey has had to choose its own deploy mode.
    Map<String, String> settings = SparkInternals.submitDefaults();
    String deployMode = settings.get("spark.submit.deployMode");
    for (Tuple2<String, String> setting : new SparkConf().getAll()) {
      if (!setting._1().matches(DERIVED) && !setting._2().equals("-Dnimsum.survey")) {
        settings.put(setting._1(), setting._2());
      }
    }
    settings.compute("spark.submit.deployMode", (key, any) -> deployMode);
    Tool.answer(Json.write(new Answer(Json.SCHEMA, settings)));
  }
}
