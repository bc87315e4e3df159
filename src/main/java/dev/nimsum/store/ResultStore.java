package dev.nimsum.store;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.nimsum.base.Clock;
import dev.nimsum.base.Daemons;
import dev.nimsum.base.ExitCode;
import dev.nimsum.base.Interrupts;
import dev.nimsum.base.UsageException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where a run keeps its result: nowhere, in a file, or in a folder. There results.json is the
 * record, and the other files are views of it. Every job saves through this class.
 */
public final class ResultStore<R extends Result> implements AutoCloseable {
  public static final String PAGE = "report.html";
  private static final Duration LONGEST_CLOSING = Duration.ofSeconds(10);

  private final @Nullable Location place;
  private final Json.Binder<R> binder;
  private final Map<String, Function<R, String>> views;
  private final Saver saves = new Saver();

  /** A mismatch waits behind no other write. */
  private final Saver alarm = new Saver();

  private final AtomicLong savesAsked = new AtomicLong();
  private final List<Location> newFolders = new ArrayList<>();
  private final Instant opened = Instant.now();
  private @Nullable Claim claim;
  private @Nullable FolderLock lock;

  /** What the file held, until the first save replaces it. */
  private Optional<JsonNode> replaced = Optional.empty();

  private boolean hasKeptAMismatch;

  /** With no views the place is a file. */
  public ResultStore(
      @Nullable Location place, Json.Binder<R> binder, Map<String, Function<R, String>> views) {
    this.place = place;
    this.binder = binder;
    this.views = views;
  }

  private boolean isFolder() {
    return !views.isEmpty();
  }

  private StoredResult stored() {
    Location named = requireNonNull(place);
    return new StoredResult(isFolder() ? named.resolve(StoredResult.IN_A_FOLDER) : named);
  }

  /**
   * Makes sure that a result can be stored without loss, and returns the one that counts for this
   * run. It changes no file.
   */
  public Optional<R> open(String runId) throws IOException {
    if (place == null) {
      return Optional.empty();
    }
    requireWritable(place);
    return read(runId);
  }

  /** The same for a run that will save. It keeps other runs out of a folder until it is closed. */
  public Optional<R> claim(String runId) throws IOException, InterruptedException {
    if (place == null) {
      return Optional.empty();
    }
    requireWritable(place);
    Location file = stored().file();
    for (Location folder = file.parent(); !folder.exists(); folder = folder.parent()) {
      newFolders.add(folder);
    }
    claim = new Claim(file);
    claim.stake();
    if (isFolder()) {
      lock = FolderLock.tryFor(place).orElse(null);
      if (lock == null && place.wait.unattended) {
        throw new IOException(place + " is still in use by another run");
      } else if (lock == null) {
        throw refuse("is in use by another run");
      }
    }
    claim.noteOlderDrivers();
    return read(runId);
  }

  private void requireWritable(Location named) throws IOException {
    if (isFolder() && named.status().filter(status -> !status.isDirectory()).isPresent()) {
      throw refuse("is not a folder");
    }
    stored().file().requireWritable();
  }

  private Optional<R> read(String runId) throws IOException {
    replaced = stored().outweigh(readFile(), null);
    Optional<JsonNode> counts = stored().outweigh(replaced, runId);
    hasKeptAMismatch = stored().mismatchOf(runId).isPresent();
    return counts.isEmpty() ? Optional.empty() : Optional.of(binder.bind(counts.get()));
  }

  /** A file that the user named is replaced, unless it is a result that this run cannot restore. */
  private Optional<JsonNode> readFile() throws IOException {
    Optional<String> text = stored().file().read();
    if (text.isEmpty()) {
      requireNoViews();
      return Optional.empty();
    }
    try {
      JsonNode result = Json.parse(text.get());
      binder.bind(result);
      return Optional.of(result);
    } catch (IOException | UsageException e) {
      if (isFolder()) {
        throw refuse("has a " + StoredResult.IN_A_FOLDER + ", but " + e.getMessage());
      } else if (e instanceof ForeignResultException) {
        throw refuse("cannot be replaced, since " + e.getMessage());
      }
      return Optional.empty();
    }
  }

  private void requireNoViews() throws IOException {
    for (String name : views.keySet()) {
      if (requireNonNull(place).resolve(name).exists()) {
        throw refuse("has a " + name + " of something else");
      }
    }
  }

  public UsageException refuse(String cause) {
    return new UsageException(
        place + " " + cause + "; choose another output " + (isFolder() ? "folder" : "file"));
  }

  /** Tells whether it is time for {@link #saveSoFar}, and fails if the store was given up. */
  public boolean isDue(Clock clock, double leastPauseSeconds) throws IOException {
    return place != null && saves.isDue(clock, leastPauseSeconds);
  }

  /** Starts to save a run that is under way. */
  public void saveSoFar(R result) {
    save(result, Instant.now().truncatedTo(ChronoUnit.SECONDS));
  }

  /**
   * Starts to save the end of a run, and returns it. A pass yields to a mismatch that another
   * driver of the same run has found meanwhile.
   */
  public R saveLast(R result) {
    R last = result;
    try {
      if (place != null && result.exitCode() == ExitCode.OK) {
        Optional<JsonNode> kept = stored().mismatchOf(result.runId());
        last = kept.isPresent() ? binder.bind(kept.get()) : result;
      }
    } catch (IOException unknown) {
      saves.start(
          () -> {
            throw unknown;
          });
    }
    save(last, null);
    return last;
  }

  private void save(R result, @Nullable Instant savedAt) {
    if (place == null) {
      return;
    }
    if (result.exitCode() == ExitCode.MISMATCH && !hasKeptAMismatch) {
      hasKeptAMismatch = true;
      alarm.start(() -> stored().keep(fieldsOf(result, savedAt)));
    }
    long turn = savesAsked.incrementAndGet();
    saves.start(
        () -> {
          // Of several that wait, only the newest matters.
          if (turn == savesAsked.get()) {
            write(result, fieldsOf(result, savedAt));
          }
        });
  }

  private static JsonNode fieldsOf(Result result, @Nullable Instant savedAt) {
    ObjectNode fields = Json.treeOf(result);
    return savedAt == null ? fields : fields.put(StoredResult.SAVED_AT, savedAt.toString());
  }

  private void write(R result, JsonNode fields) throws IOException {
    Optional<JsonNode> wrong =
        replaced
            .filter(StoredResult::isMismatch)
            .filter(other -> !StoredResult.runOf(other).equals(result.runId()));
    if (wrong.isPresent()) {
      String notice = "run %s had stored a mismatch here, which is kept as %s";
      Location kept = stored().keep(wrong.get());
      kept.wait.say.accept(notice.formatted(StoredResult.runOf(wrong.get()), kept));
    }
    replaced = Optional.empty();

    Map<String, String> files = new LinkedHashMap<>();
    files.put(stored().file().name(), Json.write(fields));
    views.forEach((name, view) -> files.put(name, view.apply(result)));
    requireNonNull(claim).write(files);
  }

  /** Waits for all saves, and fails if one has. */
  public void await() throws IOException {
    alarm.await();
    saves.await();
  }

  /** Returns where the result's page is, if it has one. */
  public Optional<Location> page() {
    return Optional.ofNullable(place)
        .filter(any -> views.containsKey(PAGE))
        .map(folder -> folder.resolve(PAGE));
  }

  /** Lets other runs in. A store that hangs is not waited for long. */
  @Override
  public void close() {
    if (claim != null) {
      Interrupts.despite(() -> Daemons.askWithin("release", LONGEST_CLOSING, this::release));
    }
  }

  private boolean release() throws IOException {
    FolderLock held = lock;
    try (held) {
      requireNonNull(claim).release();
      if (held != null && savesAsked.get() > 0) {
        requireNonNull(place).deleteTemporariesBefore(opened);
      }
    }
    if (savesAsked.get() == 0) {
      // Nothing was stored, so these were made only for the claim.
      for (Location folder : newFolders) {
        folder.deleteQuietly();
      }
    }
    return true;
  }

  @Override
  public String toString() {
    return String.valueOf(place);
  }
}
