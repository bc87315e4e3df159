package dev.nimsum.store;

import static dev.nimsum.base.Figures.lowerCase;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;

/** What a stored result is the result of. */
public enum Kind {
  COUNT,
  SWEEP,
  CHECK,
  COMPARISON;

  private record Label(Kind kind) {}

  public static Kind of(JsonNode stored) throws IOException {
    return stored.hasNonNull("kind")
        ? Json.bind(stored, Label.class).kind
        : OlderFormats.kindOf(stored);
  }

  /** Returns a stored result of this kind as today's release would have written it. */
  public JsonNode open(JsonNode stored) throws IOException {
    if (of(stored) != this) {
      throw new IOException("it is not a " + lowerCase(this));
    }
    return OlderFormats.upgrade(stored, this);
  }
}
