package dev.nimsum.store;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * A driver's right to replace a result, which keeps an older driver from undoing a newer one.
 *
 * <p>It is a hidden file beside the result, and each write looks for it at the last moment. A newer
 * driver deletes the older claims, and then their half-written files. So a write that stood still
 * after that look has nothing left to rename. An upload cannot be stopped in that way. There the
 * newer driver keeps a copy of what it writes, which an older one puts back.
 */
final class Claim {
  private static final String ENDING = ".claim";

  /** A driver that is still changing its copy will replace the result itself. */
  private static final int MOST_REPAIRS = 5;

  private record Copy(Map<String, String> files) {}

  private final Location result;
  private final Location folder;
  private final Location own;
  private final boolean uploads;
  private List<Location> older = List.of();
  private volatile boolean hasTakenOver;

  Claim(Location result) {
    this.result = result;
    folder = result.parent();
    own = folder.resolve(result.replacement().hiddenPrefix() + UUID.randomUUID() + ENDING);
    uploads = result.replacement().isUpload();
  }

  void stake() throws IOException {
    own.write("");
  }

  /** Notes who came before. They lose nothing until this driver writes, since it may yet refuse. */
  void noteOlderDrivers() throws IOException {
    older = otherClaims();
  }

  private List<Location> otherClaims() throws IOException {
    return hiddenFilesOf(result, ENDING).stream()
        .filter(claim -> !claim.name().equals(own.name()))
        .toList();
  }

  private List<Location> hiddenFilesOf(Location file, String ending) throws IOException {
    return folder.find(Pattern.quote(file.replacement().hiddenPrefix()) + ".*\\" + ending);
  }

  /** Writes the result and its views, given by their names. Fails if a newer driver has come. */
  void write(Map<String, String> files) throws IOException {
    boolean isWritten = (hasTakenOver || takeOver(files)) && writeWhileHeld(files);
    if (!isWritten && hasTakenOver && !result.exists()) {
      // Someone has emptied the folder, so there is no newer result to undo.
      stake();
      isWritten = writeWhileHeld(files);
    }
    if (!isWritten) {
      putBackWhatIsNewer();
      throw new IOException("a newer run has taken " + result + " over");
    }
  }

  private boolean writeWhileHeld(Map<String, String> files) throws IOException {
    boolean isHeld = !keepsACopy() || copyOf(own).writeWhile(own, Json.write(new Copy(files)));
    for (Map.Entry<String, String> file : files.entrySet()) {
      isHeld = isHeld && folder.resolve(file.getKey()).writeWhile(own, file.getValue());
    }
    return isHeld && (!uploads || own.exists());
  }

  private boolean takeOver(Map<String, String> files) throws IOException {
    if (!own.exists()) {
      return false;
    }
    for (Location claim : older) {
      claim.delete();
      copyOf(claim).deleteQuietly();
    }
    for (String name : older.isEmpty() ? List.<String>of() : files.keySet()) {
      for (Location halfWritten : hiddenFilesOf(folder.resolve(name), ".tmp")) {
        halfWritten.delete();
      }
    }
    hasTakenOver = true;
    return true;
  }

  private boolean keepsACopy() {
    return uploads && hasTakenOver && !older.isEmpty();
  }

  private Location copyOf(Location claim) {
    return folder.resolve(claim.name() + ".copy");
  }

  private void putBackWhatIsNewer() throws IOException {
    Optional<String> putBack = Optional.empty();
    for (int repair = 0; repair < MOST_REPAIRS; repair++) {
      Optional<String> newest = newestCopy();
      if (newest.isEmpty() || newest.equals(putBack)) {
        return;
      }
      Copy copy = Json.bind(Json.parseAny(newest.get()), Copy.class);
      for (Map.Entry<String, String> file : copy.files.entrySet()) {
        folder.resolve(file.getKey()).write(file.getValue());
      }
      putBack = newest;
    }
  }

  private Optional<String> newestCopy() throws IOException {
    for (Location claim : otherClaims()) {
      Optional<String> copy = copyOf(claim).read();
      if (copy.isPresent()) {
        return copy;
      }
    }
    return Optional.empty();
  }

  /** A claim that has a copy stays, for the older driver that may still wake. */
  void release() throws IOException {
    if (!keepsACopy()) {
      own.deleteQuietly();
    }
  }
}
