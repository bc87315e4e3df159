package dev.nimsum.job;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs wrong tasks again, to tell a one-off from a repeatable fault. The verdict stays. */
record Reruns(Cluster cluster, Dispatcher tasks, Audit audit, RunLog log) {
  void runAll() throws UnfinishedException, InterruptedException, IOException {
    for (Findings.Finding finding : log.findings().kept()) {
      Tally wrong = finding.tally;
      if (wrong == null) {
        continue;
      }
      // Spark cannot pin a task, but it deals a job's tasks out to idle executors in turn.
      List<Tally> answers = run(wrong, wrong.machine().executor(), cluster.watch().executors());
      if (answers.isEmpty()) {
        answers = run(wrong, null, 1);
      }
      for (Tally again : answers) {
        boolean repeated = audit.checkAnswer(again).isPresent();
        Machine where = again.machine();
        finding.mismatch =
            finding.mismatch.with(new Mismatch.Rerun(repeated, where.host(), where.executor()));
      }
    }
  }

  private List<Tally> run(Tally wrong, @Nullable String onlyOn, int copies)
      throws UnfinishedException, InterruptedException, IOException {
    Assignment assignment = new Assignment(wrong.range(), wrong.probe(), false, onlyOn);
    tasks.submit(Collections.nCopies(copies, assignment));
    List<Tally> answers = new ArrayList<>();
    while (tasks.pending() > 0) {
      answers.addAll(tasks.poll());
      log.tick(cluster);
    }
    return answers;
  }
}
