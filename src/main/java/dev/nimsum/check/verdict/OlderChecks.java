package dev.nimsum.check.verdict;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.nimsum.store.Header;
import java.util.stream.Stream;

/** Reads what version 1.0.0 stored. Fields that its builds lacked are filled in. */
final class OlderChecks {
  private OlderChecks() {}

  static JsonNode upgrade(JsonNode stored) {
    if (!Header.isOfFirstVersion(stored) || stored.has("controls")) {
      // It lacks nothing, and may be too large to copy.
      return stored;
    }
    ObjectNode check = stored.deepCopy();
    addEmptyLists(check, "withheld", "findings", "controls");
    if (!check.hasNonNull("tests")) {
      check
          .putArray("tests")
          .addObject()
          .put("name", "integer")
          .put("unit", "numbers")
          .set("tolerance", check.get("tolerance"));
    }
    for (JsonNode one : check.path("hosts")) {
      if (one instanceof ObjectNode host) {
        upgradeHost(host);
      }
    }
    return check;
  }

  private static void upgradeHost(ObjectNode host) {
    if (!host.hasNonNull("tests")) {
      addIntegerTest(host);
    }
    if (!host.hasNonNull("counters")) {
      host.putObject("counters");
      host.get("tests")
          .fields()
          .forEachRemaining(test -> addMeasurement(test.getKey(), test.getValue(), host));
    }
  }

  private static String outcomeOf(ObjectNode host) {
    if (!host.hasNonNull("measured")) {
      return "untested";
    }
    if (!host.path("problems").isEmpty()) {
      return "failed";
    }
    return host.hasNonNull("reference") ? "passed" : "unjudged";
  }

  /** The first checks had one test, whose figures were the host's own. */
  private static void addIntegerTest(ObjectNode host) {
    ObjectNode test =
        host.putObject("tests")
            .putObject("integer")
            .put("outcome", outcomeOf(host))
            .put("seconds", host.at("/measured/secondsPerCore").asDouble());
    test.set("cause", host.path("causes").get(0));
    test.set("rate", host.get("rate"));
    test.set("reference", host.get("reference"));
    addEmptyLists(test, "parts");
  }

  private static void addEmptyLists(ObjectNode object, String... names) {
    Stream.of(names).filter(name -> !object.hasNonNull(name)).forEach(object::putArray);
  }

  /** A test once had a single rate, on hardware that was not recorded. */
  private static void addMeasurement(String name, JsonNode stored, JsonNode host) {
    if (stored instanceof ObjectNode test) {
      addEmptyLists(test, "measurements", "byProcessor");
      boolean onEachCore = !name.matches("disk|network");
      double rate = test.path("rate").asDouble();
      if (rate > 0) {
        ObjectNode rating =
            test.putArray("measurements")
                .addObject()
                .put("rate", rate)
                .put("failed", test.path("outcome").asText().equals("failed"));
        rating
            .putObject("subject")
            .put("part", "")
            .put("hardware", "")
            .put("size", "")
            .put("load", onEachCore ? Math.max(1, host.path("cores").asInt()) : 1)
            .put("role", onEachCore && test.path("seconds").asDouble() < 2 ? "shown" : "whole");
      }
    }
  }
}
