package dev.nimsum.store;

import dev.nimsum.base.Daemons;
import dev.nimsum.base.UsageException;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where a run keeps its result: nowhere, in a file, or in a folder. There results.json is the
 * record, and the other files are views of it. Writes take turns on a thread of their own.
 */
public final class ResultStore<R extends Result> {
  private static final String FILE = "results.json";
  private static final int PATIENCE_SECONDS = 60;

  private final @Nullable Location place;
  private final Json.Binder<R> binder;
  private final Map<String, Function<R, String>> views;
  private CompletableFuture<Optional<IOException>> writing =
      CompletableFuture.completedFuture(Optional.empty());

  /** With no views the place is a file. */
  public ResultStore(
      @Nullable Location place, Json.Binder<R> binder, Map<String, Function<R, String>> views) {
    this.place = place;
    this.binder = binder;
    this.views = views;
  }

  /** Reads a result's file or folder. Whatever is wrong with it becomes one IOException. */
  public static <T> T read(Location place, Json.Binder<T> binder) throws IOException {
    Location file = fileOf(place);
    try {
      return binder.bind(Json.parse(file.read()));
    } catch (IOException | IllegalArgumentException e) {
      String cause = file.exists() ? e.getMessage() : "it does not exist";
      throw new IOException("no readable result at " + file + ": " + cause, e);
    }
  }

  public static Location fileOf(Location place) throws IOException {
    return place.isFolder() ? place.resolve(FILE) : place;
  }

  /**
   * Makes sure that a result can be stored, and returns the one that is here. A file that the user
   * named may be replaced whatever it holds, but a folder with files that would be lost is refused.
   */
  public Optional<R> open() throws IOException {
    if (place == null) {
      return Optional.empty();
    }
    if (!views.isEmpty() && place.exists() && !place.isFolder()) {
      throw refuse("is not a folder");
    }
    Location file = views.isEmpty() ? place : place.resolve(FILE);
    file.requireWritable();
    if (file.exists()) {
      String text = file.read();
      try {
        return Optional.of(binder.bind(Json.parse(text)));
      } catch (IOException | UsageException e) {
        if (!views.isEmpty()) {
          throw refuse("has a " + FILE + ", but " + e.getMessage());
        }
      }
    }
    for (String name : views.keySet()) {
      if (place.resolve(name).exists()) {
        throw refuse("has a " + name + " of something else");
      }
    }
    return Optional.empty();
  }

  public UsageException refuse(String cause) {
    return new UsageException(place + " " + cause + "; choose another output folder");
  }

  public void save(R result) throws IOException {
    startSaving(result);
    awaitSaved();
  }

  /** Waits for the last write, but not for ever. */
  public void awaitSaved() throws IOException {
    Optional<IOException> failure =
        writing
            .copy()
            .completeOnTimeout(
                Optional.of(
                    new IOException(
                        "cannot write " + place + ": no answer after " + PATIENCE_SECONDS + " s")),
                PATIENCE_SECONDS,
                TimeUnit.SECONDS)
            .join();
    if (failure.isPresent()) {
      throw failure.get();
    }
  }

  /** Starts to save, so that a slow store leaves no core idle. */
  public void startSaving(R result) {
    startSaving(result, failure -> {});
  }

  public void startSaving(R result, Consumer<String> onFailure) {
    if (place != null) {
      writing =
          writing.handleAsync(
              (earlier, thrown) -> {
                Optional<IOException> failure = write(place, result);
                failure.map(Throwable::getMessage).ifPresent(onFailure);
                return failure;
              },
              work -> Daemons.start("store", work));
    }
  }

  /** Tells whether results are kept, and the last one has been written. */
  public boolean isIdle() {
    return place != null && writing.isDone();
  }

  private Optional<IOException> write(Location target, R result) {
    try {
      (views.isEmpty() ? target : target.resolve(FILE)).write(Json.write(result));
      for (Map.Entry<String, Function<R, String>> view : views.entrySet()) {
        target.resolve(view.getKey()).write(view.getValue().apply(result));
      }
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(e);
    }
  }

  @Override
  public String toString() {
    return String.valueOf(place);
  }
}
