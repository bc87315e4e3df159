package dev.nimsum.spark;

import static java.util.Objects.requireNonNull;

import dev.nimsum.base.Clock;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** All that a run needs of Spark. {@link LiveSpark} is the real one; the tests have a fake. */
public interface Spark extends AutoCloseable {
  /** A task, and where it should run. A pinned one does nothing anywhere else, and answers null. */
  record Placed(Task<?> task, @Nullable Executor place, boolean pinned) implements Serializable {
    boolean mayRunOn(String executor) {
      return !pinned || requireNonNull(place).id().equals(executor);
    }
  }

  /** Hears of a job, on any thread. */
  interface Listener {
    /** The answer is decoded when it is asked for, which keeps the scheduler's thread free. */
    void answered(int task, Supplier<@Nullable Object> answer);

    void ended(@Nullable Throwable failure);
  }

  /** Starts a job. Either all of its tasks have a place, or none has. */
  void start(String job, String description, List<Placed> tasks, Listener listener);

  void cancel(String job);

  /** Returns Spark's words, once someone else has cancelled any job of this run. */
  default Optional<String> cancellation() {
    return Optional.empty();
  }

  /** Leaves how the run ended where the history server shows it. */
  default void recordEnd(int exitCode, String verdict) {}

  ExecutorWatch executors();

  TaskWatch attempts();

  /** Lets both watches hear what Spark has still to tell. */
  void catchUp();

  SparkSettings settings();

  String applicationId();

  boolean isRunning();

  /** Returns a clock that stands still when the driver does. */
  Clock clock();

  @Override
  void close();
}
