package dev.nimsum.count;

import dev.nimsum.audit.Audit;
import dev.nimsum.audit.Findings;
import dev.nimsum.executor.Executor;
import dev.nimsum.spark.Cluster;
import dev.nimsum.spark.Dispatcher;
import dev.nimsum.spark.UnfinishedException;
import dev.nimsum.task.Assignment;
import dev.nimsum.task.Tally;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs wrong tasks again where they ran, to tell a one-off from a repeatable fault. */
final class Reruns {
  private Reruns() {}

  /** The verdict stays, whatever they show. A task whose executor is gone runs anywhere. */
  static void run(
      Findings findings, Audit audit, Cluster cluster, Dispatcher<List<Assignment>, Tally> tasks)
      throws UnfinishedException, InterruptedException {
    Map<Executor, List<List<Assignment>>> placed = new HashMap<>();
    List<List<Assignment>> homeless = new ArrayList<>();
    for (Tally wrong : findings.worthRerunning()) {
      cluster
          .watch()
          .find(wrong.machine().executor())
          .map(executor -> placed.computeIfAbsent(executor, unused -> new ArrayList<>()))
          .orElse(homeless)
          .add(List.of(new Assignment(wrong.range(), wrong.probe(), false)));
    }
    tasks.submit(placed);
    tasks.submit(homeless);
    while (tasks.pending() > 0) {
      for (Tally again : tasks.poll()) {
        findings.addRerun(again, audit.checkAnswer(again).isPresent());
      }
    }
  }
}
