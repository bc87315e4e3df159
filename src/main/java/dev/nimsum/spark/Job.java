package dev.nimsum.spark;

import dev.nimsum.store.Result;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/** A count, a sweep or a check. */
public interface Job<R extends Result> {
  /**
   * Checks all that can be checked without Spark, and changes no file.
   *
   * @param stored what the output holds
   * @param onDriver false on a machine that only submits the job
   * @return the stored result, if it stands and there is nothing left to run
   */
  Optional<R> prepare(Optional<R> stored, boolean onDriver) throws IOException;

  Demand demand();

  /** Returns the settings that it needs beyond conf/spark-defaults.conf. The user's own win. */
  default Map<String, String> sparkDefaults() {
    return Map.of();
  }

  /** Runs once. Whatever stops it, the result tells how far it got. */
  R run(Cluster cluster) throws InterruptedException;

  /** Returns what is known so far, as a run that did not finish. */
  R unfinished(String why);

  /** Returns what is known of a run that is under way. */
  default R soFar() {
    return unfinished(Result.NOT_FINISHED);
  }

  /** Hears that the result has been both stored and shown. */
  default void delivered() {}
}
