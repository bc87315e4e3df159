package dev.nimsum.count;

import static java.math.BigInteger.ONE;

import dev.nimsum.range.Partitioner;
import dev.nimsum.range.Range;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Splits the range into partitions, as many at a time as {@link JobSize} wants for the next Spark
 * job.
 *
 * <p>Unless the user fixed their number, tasks are sized by the measured rate. They take about two
 * seconds, which bounds what a crash loses, and shrink near the end, so cores finish together. On a
 * large cluster they take longer, or the driver could not keep up.
 */
public final class Splitter {
  /** Starting and recording a task takes the driver a third of a millisecond of one core. */
  private static final double MOST_TASKS_A_SECOND = 3000;

  private static final double EASY_TASKS_A_SECOND = 250;

  private static final double MOST_EASY_SECONDS = 60;

  /** The last tasks are this many times shorter than the usual ones. */
  private static final double SHRINKING = 6;

  private static final double LONGEST_TASK_SECONDS = 2;

  private static final double SHORTEST_TASK_SECONDS = 0.05;

  /** The work in a task before any rate is known: a few seconds' worth on a slow core. */
  private static final double FIRST_WORK = 0x1p35;

  /** Other families, and the loop, may be a hundred times slower. */
  private static final double FIRST_WORK_OF_OTHERS = 0x1p29;

  /** A ledger may leave many small gaps, each too little for a task of its own. */
  private static final int MOST_PARTITIONS_IN_A_TASK = 3000;

  /** With very long numbers a task holds fewer, and so stays below the size that Spark warns of. */
  private static final int MOST_BITS_IN_A_TASK = 1_000_000;

  private final CountRequest request;
  private final Partitioner partitioner;
  private final Probes probes;
  private final JobSize jobSize;
  private final double totalWork;
  private final int gaps;

  /** Into how many equal partitions the range is cut, or null to size them by the rate. */
  private @Nullable Integer equalParts;

  Splitter(CountRequest request, List<Range> ranges, JobSize jobSize) {
    this.request = request;
    this.jobSize = jobSize;
    partitioner = new Partitioner(ranges, request.measure());
    probes = new Probes(request.search().family());
    totalWork = remainingWork().doubleValue();
    gaps = ranges.size();
  }

  /** Returns a length of task at which the driver feeds so many cores with time to spare. */
  public static double easySeconds(int cores) {
    return Math.min(MOST_EASY_SECONDS, cores / EASY_TASKS_A_SECOND);
  }

  boolean hasNext() {
    return partitioner.hasNext();
  }

  BigInteger remainingWork() {
    return partitioner.remainingWork();
  }

  /** Returns the tasks of the next job, each with its partitions; none while enough are waiting. */
  List<CountTask> nextJob(int pending, int slots, Pace pace) {
    int cores = Math.max(1, slots);
    if (partitioner.made() == 0) {
      equalParts = chooseEqualParts(cores);
    }
    double workOfEach = equalParts == null ? taskWork(cores, pace) : totalWork / equalParts;
    JobSize.Backlog left =
        new JobSize.Backlog(remainingWork().doubleValue(), workOfEach, equalParts != null);
    int size = jobSize.next(left, pending, cores, pace);

    List<CountTask> job = new ArrayList<>();
    while (job.size() < size && hasNext()) {
      List<CountPartition> partitions =
          equalParts == null
              ? cut(taskWork(cores, pace))
              : List.of(assign(partitioner.nextOf(equalParts)));
      job.add(request.task(partitions));
    }
    return job;
  }

  private @Nullable Integer chooseEqualParts(int cores) {
    // A range too small to need more is still shared among all the cores.
    boolean small = totalWork <= firstWork() * cores && gaps == 1;
    return request.partitions() == null && small ? Integer.valueOf(cores) : request.partitions();
  }

  /** Cuts off so much work. That is one partition, unless a ledger has left only small gaps. */
  private List<CountPartition> cut(double amount) {
    BigInteger work = BigDecimal.valueOf(amount).toBigInteger().max(ONE);
    BigInteger after = remainingWork().subtract(work);
    int bits = Math.max(1, request.range().to().bitLength());
    int most = Math.min(MOST_PARTITIONS_IN_A_TASK, MOST_BITS_IN_A_TASK / bits);
    List<CountPartition> task = new ArrayList<>();
    do {
      Range range = partitioner.next(remainingWork().subtract(after));
      task.add(task.isEmpty() ? assign(range) : new CountPartition(range, Probes.LEAST, false));
    } while (hasNext() && remainingWork().compareTo(after) > 0 && task.size() < most);
    return task;
  }

  private CountPartition assign(Range range) {
    return new CountPartition(range, probes.next(), partitioner.made() == 1);
  }

  private double taskWork(int cores, Pace pace) {
    double fairShare = totalWork / cores;
    if (!pace.isKnown()) {
      return Math.min(firstWork(), fairShare);
    }
    double rate = pace.ratePerCore();
    double usualSeconds = Math.max(easySeconds(cores), SHRINKING * cores / MOST_TASKS_A_SECOND);
    double halfOfEachShare = remainingWork().doubleValue() / (2 * cores);
    double least =
        Math.min(fairShare, rate * Math.max(SHORTEST_TASK_SECONDS, usualSeconds / SHRINKING));
    return Math.min(
        rate * Math.max(LONGEST_TASK_SECONDS, usualSeconds), Math.max(least, halfOfEachShare));
  }

  private double firstWork() {
    return request.search().isTuned() ? FIRST_WORK : FIRST_WORK_OF_OTHERS;
  }
}
