package dev.nimsum.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nimsum.store.Json;
import java.io.IOException;

/** How a command ended. */
public record Outcome(int code, String out, String err) {
  public Outcome expect(int expected) {
    assertThat(code).as("exit code, after%n%s%s", out, err).isEqualTo(expected);
    return this;
  }

  /** Parses standard output, which must be one object and nothing else. */
  public JsonNode json() throws IOException {
    return Json.parse(out);
  }

  public String field(String pointer) throws IOException {
    return json().requiredAt(pointer).asText();
  }
}
