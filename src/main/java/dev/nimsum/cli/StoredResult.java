package dev.nimsum.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nimsum.scaling.Sweep;
import dev.nimsum.storage.Json;
import dev.nimsum.storage.Location;
import dev.nimsum.submit.ClusterSubmission;
import java.io.IOException;

/** Reads what a count or a sweep stored. */
final class StoredResult {
  interface Binder<T> {
    T bind(JsonNode stored) throws IOException;
  }

  private StoredResult() {}

  /** Reads a file, or a sweep's folder. Whatever is wrong with it becomes one IOException. */
  static <T> T read(Location place, Binder<T> binder) throws IOException {
    Location file = place.isFolder() ? place.resolve(Sweep.FILE) : place;
    try {
      return binder.bind(Json.parse(file.read()));
    } catch (IOException | IllegalArgumentException e) {
      String cause = file.exists() ? e.getMessage() : ClusterSubmission.ABSENT;
      throw new IOException("no readable result at " + file + ": " + cause, e);
    }
  }
}
