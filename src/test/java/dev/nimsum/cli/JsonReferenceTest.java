package dev.nimsum.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nimsum.check.report.Decline;
import dev.nimsum.check.workload.Fleet;
import dev.nimsum.compare.ComparisonTest;
import dev.nimsum.scale.Mode;
import dev.nimsum.scale.Setting;
import dev.nimsum.scale.Sweeps;
import dev.nimsum.store.Json;
import dev.nimsum.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** docs/json.md has every field that the program writes, with its type, and no other. */
class JsonReferenceTest {
  private static final Pattern ROW = Pattern.compile("\\| `(\\w+)` \\| (.+?) \\|.*\\| .+ \\|");
  private static final Pattern LINK = Pattern.compile("\\[(.+)]\\(#.+\\)");
  private static final String STORED = "src/test/resources/released/f27c290/";

  private final Map<String, Map<String, String>> typesByObject = new HashMap<>();
  private final Set<String> unseen = new TreeSet<>();

  @BeforeEach
  void readTheReference() throws IOException {
    String object = "";
    for (String line : Files.readAllLines(Path.of("docs/json.md"))) {
      Matcher row = ROW.matcher(line);
      if (line.startsWith("## ")) {
        object = line.substring("## ".length());
      } else if (row.matches()) {
        typesByObject
            .computeIfAbsent(object, name -> new HashMap<>())
            .put(row.group(1), row.group(2));
        unseen.add(object + "." + row.group(1));
      }
    }
  }

  @Test
  void theReferenceAndTheProgramAgree() throws Exception {
    checkCommand("Count", "count -k 10");
    checkCommand("Count", "count -k 10 --inject-fault zero");
    checkCommand("Count", "verify src/test/resources/with-kind/running.json");
    checkCommand("Dry run", "count --dry-run --cores 2 --price 1");
    checkCommand("Dry run", "check --dry-run");
    checkCommand("Exact and list", "exact");
    checkCommand("Exact and list", "list");
    checkCommand("Solve", "solve 5 3 2");
    checkCommand("Grundy", "grundy kayles --period");
    checkCommand("Report", "report " + STORED + "sweep " + STORED + "sweep --fail-if-slower 5%");
    checkCommand("Report", "report " + STORED + "sweep --forecast 40 --price 1");
    checkCommand("Report", "report " + STORED + "comparison");
    checkCommand("Report", "report " + STORED + "check");
    checkValue("Decline", new Decline("host", "disk", -0.2, "then", "first"));
    checkValue("Comparison", ComparisonTest.simulate(1, 0.05, "1", "2"));
    checkValue("Check", Fleet.small(4, "{kind: 'cut', hosts: ['a-1'], peers: ['a-2']}").check());
    checkValue(
        "Sweep",
        new Sweeps(Mode.STRONG)
            .point(1, 40, 1, 8, 9)
            .point(2, 40, 2, 4, 5)
            .point(4, 40, 4, 3, 3)
            .build());
    checkValue(
        "Sweep",
        new Sweeps(Mode.PARTITIONS)
            .point(new Setting(2, 36, 2), 2, 1)
            .point(new Setting(2, 36, 99), 2, 2)
            .build());

    assertThat(unseen).as("fields that nothing wrote").isEmpty();
  }

  private void checkCommand(String object, String line) throws IOException {
    checkObject(object, Cli.line(line + " --json").json());
  }

  private void checkValue(String object, Object value) throws IOException {
    checkObject(object, Json.parseAny(Json.write(value)));
  }

  private void checkObject(String object, JsonNode fields) {
    fields
        .fieldNames()
        .forEachRemaining(
            name -> {
              String table =
                  typesByObject.get(object).containsKey(name) || !fields.has("runId")
                      ? object
                      : "Every result";
              assertThat(typesByObject.get(table)).as(object).containsKey(name);
              unseen.remove(table + "." + name);
              checkType(typesByObject.get(table).get(name), fields.get(name), object + "." + name);
            });
  }

  private void checkType(String type, JsonNode value, String field) {
    Matcher link = LINK.matcher(type);
    if (value.isNull()) {
      return;
    }
    if (type.startsWith("list of ") || type.startsWith("map of ")) {
      assertThat(type.startsWith("list") ? value.isArray() : value.isObject()).as(field).isTrue();
      value.forEach(item -> checkType(StringUtils.substringAfter(type, " of "), item, field));
    } else if (link.matches()) {
      assertThat(value.isObject()).as(field).isTrue();
      checkObject(link.group(1), value);
    } else {
      Map<String, Boolean> fits =
          Map.of(
              "text",
              value.isTextual(),
              "number",
              value.isNumber(),
              "boolean",
              value.isBoolean(),
              "big integer",
              value.isTextual() && value.asText().matches("-?\\d+"));
      assertThat(fits).as(field).containsEntry(type, true);
    }
  }
}
