package dev.nimsum.command;

import dev.nimsum.base.ExitCode;
import dev.nimsum.base.UsageException;
import dev.nimsum.spark.Job;
import dev.nimsum.store.Result;
import dev.nimsum.store.ResultStore;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;

/** Finds, before a submission, what would stop its driver on the cluster. It changes no file. */
final class Preflight {
  private Preflight() {}

  /** Returns the code of a result that stands, or 0 if there is work to submit. */
  static <R extends Result> int check(
      String runId, Job<R> job, ResultStore<R> store, Consumer<R> show) throws IOException {
    Optional<R> stored = store.open(runId);
    Optional<R> stands = job.prepare(stored, false);
    if (stands.isPresent() && stands.get().exitCode() == ExitCode.OK) {
      throw new UsageException(store + " holds this run, finished; choose another --output");
    }
    // That earlier result would pass for this run's.
    if (stands.isEmpty() && stored.isPresent() && stored.get().runId().equals(runId)) {
      throw new UsageException(
          store + " already holds a run with the id " + runId + "; give a new --run-id");
    }
    stands.ifPresent(show);
    return stands.map(Result::exitCode).orElse(ExitCode.OK);
  }
}
