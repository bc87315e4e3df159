package dev.nimsum.check.workload;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** When an executor's tasks should end, so that its last ones can be cut to end together. */
final class Timetable {
  private final int slots;
  private final List<Double> ends = new ArrayList<>();

  Timetable(int slots) {
    this.slots = slots;
  }

  /** Returns when a task that is submitted now, behind so many others, would get a core. */
  double nextStart(int pending, double now) {
    // Tasks that failed or were dropped never answer.
    ends.subList(0, Math.max(0, ends.size() - pending)).clear();
    return ends.size() < slots ? now : Math.max(now, ends.get(ends.size() - slots));
  }

  void add(double end) {
    ends.add(end);
    Collections.sort(ends);
  }

  /** Takes the task that was due first as done, and the others to be as late or early as it. */
  void answered(double now) {
    if (!ends.isEmpty()) {
      double delay = now - ends.remove(0);
      ends.replaceAll(end -> end + delay);
    }
  }
}
