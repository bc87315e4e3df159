package dev.nimsum.job;

import dev.nimsum.exact.ExactCount;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The job: split the range, filter on the executors, reduce the counts, compare. */
public final class CountJob {
  private final Task task;
  private final Audit audit;
  private final Splitter splitter;
  private final RunLog log;

  public CountJob(CountRequest request, Monitor monitor) {
    this(request, null, monitor, CountTask.of(request));
  }

  CountJob(CountRequest request, @Nullable Checkpoint checkpoint, Monitor monitor, Task task) {
    this.task = task;
    audit = new Audit(request.range(), ExactCount.of(request.workload().family()));
    if (checkpoint != null) {
      checkpoint.verifiedWithin(request.range()).forEach(audit::resume);
    }
    splitter = new Splitter(request, audit.gaps());
    log = new RunLog(request, splitter.remainingWork(), checkpoint, monitor);
  }

  /** Runs the job, once. Whatever stops it, {@link #result} tells how far it got. */
  public void run(Cluster cluster) throws UnfinishedException, InterruptedException, IOException {
    log.begin();
    try (Dispatcher tasks = new Dispatcher(cluster.spark(), task)) {
      while (splitter.hasNext() || tasks.pending() > 0) {
        // Split. The executors filter: see CountTask.
        tasks.submit(splitter.nextBatch(tasks.pending(), cluster.slots(), log.ratePerCore()));
        // Reduce, and compare each partition with its own exact count.
        for (Tally tally : tasks.poll()) {
          log.tallied(tally, audit.add(tally));
        }
        log.tick(cluster);
      }
      // Compare the whole. A wrong total is news only if no part explains it.
      audit.checkTiling().forEach(log::found);
      audit.checkTotal().filter(total -> log.findings().count() == 0).ifPresent(log::found);
      log.end();
      new Reruns(cluster, tasks, audit, log).runAll();
    }
  }

  /** Tells whether the ledger has left anything for the executors. */
  boolean hasWork() {
    return splitter.hasNext();
  }

  /** Returns the outcome so far. {@code error} is why the run did not finish, if it did not. */
  public CountResult result(Timing timing, @Nullable String error) {
    return log.result(audit, splitter.partitions(), timing, error);
  }
}
