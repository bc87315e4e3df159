package dev.nimsum.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nimsum.base.UsageException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A result's file, and the mismatches that are kept beside it. Each of those is named after its run
 * and its content, so none is ever rewritten. It outweighs whatever else its run has stored.
 */
public record StoredResult(Location file) {
  /** The field that only the save of a run under way has. */
  public static final String SAVED_AT = "savedAt";

  static final String IN_A_FOLDER = "results.json";

  /** Takes a result's file or folder. */
  public static StoredResult at(Location place) throws IOException {
    try {
      return new StoredResult(place.isFolder() ? place.resolve(IN_A_FOLDER) : place);
    } catch (UsageException e) {
      // For a reader, a result that is out of reach is missing evidence.
      throw new IOException(e.getMessage(), e);
    }
  }

  public static boolean isMismatch(JsonNode stored) {
    return stored.path("verdict").asText().equals("mismatch");
  }

  public static String runOf(JsonNode stored) {
    return stored.path("runId").asText();
  }

  /** Reads the result, which may have to be that of one run. */
  public <T> T read(@Nullable String runId, Json.Binder<T> binder) throws IOException {
    try {
      JsonNode stored = find(runId).orElseThrow(() -> new IOException("it does not exist"));
      if (runId != null && !runId.equals(runOf(stored))) {
        throw new IOException("it is the result of another run, " + runOf(stored));
      }
      return binder.bind(stored);
    } catch (StoreFailure outage) {
      throw outage;
    } catch (IOException | IllegalArgumentException e) {
      throw new IOException("no readable result at " + file + ": " + e.getMessage(), e);
    }
  }

  /** Returns the mismatch of this run if it has one, and otherwise what was last stored. */
  public Optional<JsonNode> find(@Nullable String runId) throws IOException {
    Optional<String> text = file.read();
    return outweigh(text.isEmpty() ? Optional.empty() : Optional.of(Json.parse(text.get())), runId);
  }

  /** Lets a kept mismatch outweigh a result: that of this run, or else of the result's own. */
  Optional<JsonNode> outweigh(Optional<JsonNode> stored, @Nullable String runId)
      throws IOException {
    if (runId != null && !stored.map(StoredResult::runOf).equals(Optional.of(runId))) {
      Optional<JsonNode> kept = mismatchOf(runId);
      if (kept.isPresent()) {
        return kept;
      }
    }
    return stored.isEmpty() || isMismatch(stored.get())
        ? stored
        : mismatchOf(runOf(stored.get())).or(() -> stored);
  }

  /** Returns the fullest account that is kept of a run's mismatch. */
  Optional<JsonNode> mismatchOf(String runId) throws IOException {
    List<JsonNode> kept = new ArrayList<>();
    for (Location one : file.parent().find(Pattern.quote(stem()) + ".*" + endingFor(runId))) {
      try {
        kept.add(Json.parse(one.read().orElse("")));
      } catch (StoreFailure outage) {
        throw outage;
      } catch (IOException | UsageException e) {
        throw new IOException(one + " keeps a wrong count, but " + e.getMessage(), e);
      }
    }
    return kept.stream()
        .filter(one -> runOf(one).equals(runId))
        .max(Comparator.comparingInt(one -> one.toString().length()));
  }

  /** Keeps a mismatch in a file of its own, and returns that. */
  Location keep(JsonNode mismatch) throws IOException {
    String text = Json.write(mismatch);
    String time = mismatch.path("startedAt").asText().replaceAll("\\W", "");
    Location kept =
        file.parent().resolve(stem() + time + "-" + hashOf(text) + endingFor(runOf(mismatch)));
    if (!kept.exists()) {
      kept.write(text);
    }
    return kept;
  }

  private String stem() {
    return StringUtils.removeEnd(file.name(), ".json") + ".mismatch-";
  }

  private static String endingFor(String runId) {
    return "-" + hashOf(runId) + ".json";
  }

  private static String hashOf(String text) {
    return HexFormat.of().toHexDigits(text.hashCode());
  }
}
