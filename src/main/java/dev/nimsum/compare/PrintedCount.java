package dev.nimsum.compare;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.nimsum.base.Figures;
import dev.nimsum.count.CountRequest;
import dev.nimsum.kernel.Strategy;
import dev.nimsum.range.Range;
import dev.nimsum.store.Json;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a comparison needs of a count's JSON, which any release may have printed. */
record PrintedCount(
    boolean wrong,
    String runId,
    BigInteger work,
    double computeSeconds,
    double startupSeconds,
    boolean disturbed,
    int executors,
    Map<String, String> environment) {
  static final String RANGE = "range";
  static final String STRATEGY = "strategy";

  static PrintedCount parse(String output) throws IOException {
    JsonNode count = findCount(output);
    String verdict = count.path("verdict").asText();
    if (verdict.equals("mismatch")) {
      return new PrintedCount(true, "", BigInteger.ONE, 0, 0, false, 0, Map.of());
    }
    if (!verdict.equals("verified") || !(count.path("computeSeconds").asDouble() > 0)) {
      throw new IOException(
          verdict.equals("incomplete")
              ? count.path("error").asText()
              : "it printed no count; it must run 'count' with --json");
    }
    if (!count.path("resumed").asText("0").equals("0")) {
      throw new IOException("it resumed from a ledger, so its time is not that of its range");
    }
    Range range =
        new Range(
            Json.bind(count.path("from"), BigInteger.class),
            Json.bind(count.path("to"), BigInteger.class));
    Strategy strategy = Json.bind(count.path(STRATEGY), Strategy.class);
    return new PrintedCount(
        false,
        count.path("runId").asText(),
        CountRequest.measureOf(strategy).work(range).max(BigInteger.ONE),
        count.path("computeSeconds").asDouble(),
        count.path("startupSeconds").asDouble() + count.path("waitSeconds").asDouble(),
        count.path("pausedSeconds").asDouble() > 0,
        count.path("executors").size(),
        environmentOf(count, range));
  }

  /** A launcher may print anything around the count, JSON of its own included. */
  private static JsonNode findCount(String output) throws IOException {
    List<JsonNode> counts = new ArrayList<>();
    char[] text = output.toCharArray();
    for (Matcher opening = Pattern.compile("(?m)^\\h?\\{").matcher(output); opening.find(); ) {
      Json.parseFirst(text, opening.end() - 1)
          .filter(object -> object.has("verdict") && object.has("computeSeconds"))
          .ifPresent(counts::add);
    }
    Optional<JsonNode> wrong =
        counts.stream()
            .filter(count -> count.path("verdict").asText().equals("mismatch"))
            .findFirst();
    if (wrong.isEmpty() && Set.copyOf(counts).size() > 1) {
      throw new IOException("it printed " + counts.size() + " counts; it must print one");
    }
    return wrong.or(() -> counts.stream().findFirst()).orElse(MissingNode.getInstance());
  }

  /** Leaves out what differs between any two runs, such as ids. */
  private static Map<String, String> environmentOf(JsonNode count, Range range) {
    Map<String, String> fields = new TreeMap<>(Map.of(RANGE, range.toString()));
    Stream.of(STRATEGY, "version", "commit")
        .forEach(name -> fields.put(name, count.path(name).asText("")));
    fields.put("heaps", count.path("heaps").toString());
    JsonNode environment = count.path("environment");
    Stream.of("spark", "jvm", "master")
        .forEach(name -> fields.put(name, environment.path(name).asText("")));
    environment
        .path("settings")
        .fields()
        .forEachRemaining(setting -> fields.put(setting.getKey(), setting.getValue().asText()));
    JsonNode machines = environment.path("machines");
    for (String name : List.of("jvm", "jvmFlags", "cpu", "kernel", "vectorBits", "processors")) {
      fields.put("machines." + name, String.join("; ", valuesOf(name, machines)));
    }
    fields.put("machines.host", Figures.some(valuesOf("host", machines)));
    fields.remove("machines.jvm", fields.get("jvm"));
    fields.values().removeIf(String::isEmpty);
    return fields;
  }

  private static List<String> valuesOf(String field, JsonNode machines) {
    return machines.findValuesAsText(field).stream().distinct().sorted().toList();
  }
}
