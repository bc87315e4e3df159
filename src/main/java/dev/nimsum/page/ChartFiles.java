package dev.nimsum.page;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nimsum.store.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.mozilla.javascript.Context;
import org.mozilla.javascript.Scriptable;

/** Draws a page's charts without a browser, by running its scripts in this JVM. */
public final class ChartFiles {
  private ChartFiles() {}

  /** Returns each chart as SVG, under a file's name that is made from its title. */
  public static Map<String, String> draw(Object data, String script) {
    Map<String, String> files = new LinkedHashMap<>();
    for (JsonNode chart : run(data, script)) {
      String title = StringUtils.left(chart.get("title").asText(), 100).toLowerCase(Locale.ROOT);
      String name = StringUtils.strip(title.replaceAll("[^a-z0-9]+", "-"), "-");
      // Two labels may differ only in what a name leaves out.
      String unique = files.containsKey(name + ".svg") ? name + "-" + files.size() : name;
      files.put(unique + ".svg", chart.get("svg").asText());
    }
    return files;
  }

  private static JsonNode run(Object data, String script) {
    try (Context engine = Context.enter()) {
      // The chart library has functions that are too long for the JVM's bytecode.
      engine.setInterpretedMode(true);
      Scriptable scope = engine.initSafeStandardObjects();
      scope.put("dataAsJson", scope, Json.line(data));
      for (String file :
          List.of("export.js", "echarts/echarts.min.js", "charts.js", "/dev/nimsum/" + script)) {
        engine.evaluateString(scope, Document.resource(file), file, 1, null);
      }
      return Json.parseAny(
          Context.toString(engine.evaluateString(scope, "JSON.stringify(drawn)", "end", 1, null)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
