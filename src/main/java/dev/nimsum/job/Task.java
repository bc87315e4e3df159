package dev.nimsum.job;

import java.io.Serializable;
import java.util.List;

/** What an executor does with an assignment. */
interface Task extends Serializable {
  List<Tally> call(Assignment assignment);
}
