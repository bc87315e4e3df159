package dev.nimsum.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** What every stored result starts with. */
@RecordBuilder
public record Header(
    int schema,
    String kind,
    @MayBeAbsent @Nullable String version,
    @MayBeAbsent @Nullable String commit,
    String runId,
    String startedAt)
    implements HeaderBuilder.With {

  private static final String FIRST_VERSION = "1.0.0";

  public static Header now(String kind, String runId) {
    String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    return new Header(Json.SCHEMA, kind, Build.VERSION, Build.COMMIT, runId, now);
  }

  /** Returns the header of a later run that continues this one. */
  public Header continuedBy(Header later) {
    return later.withStartedAt(startedAt);
  }

  /** Says what a stored result is the result of. The first release stored no kind, and had two. */
  public static String kindOf(JsonNode stored) {
    return stored.path("kind").asText(stored.has("trials") ? "sweep" : "count");
  }

  /** Refuses a result of another kind, and gives one from the first release its kind. */
  public static JsonNode requireKind(JsonNode stored, String kind) throws IOException {
    if (!kindOf(stored).equals(kind)) {
      throw new ForeignResultException("it holds a " + kindOf(stored) + ", not a " + kind);
    }
    return stored.hasNonNull("kind") ? stored : stored.<ObjectNode>deepCopy().put("kind", kind);
  }

  /** Four builds shared that version, so only their fields tell them apart. */
  public static boolean isOfFirstVersion(JsonNode stored) {
    return stored.path("version").asText(FIRST_VERSION).equals(FIRST_VERSION);
  }
}
