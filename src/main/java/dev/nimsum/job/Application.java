package dev.nimsum.job;

import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The life of a Spark context of nimsum's own: start, work, deliver the outcome, stop. */
public record Application(SparkSettings settings, Duration patience, Monitor monitor) {
  /** What a stored result says until its run has ended. */
  public static final String NOT_FINISHED = "still running, or its driver was killed";

  /** What to do with the cluster. */
  public interface Work {
    void run(Cluster cluster) throws UnfinishedException, InterruptedException, IOException;
  }

  /** Stores and prints the outcome. {@code error} is why the work did not finish, if it did not. */
  public interface Delivery<T> {
    T deliver(@Nullable String error) throws IOException;
  }

  /** Runs the work, and delivers however it ends. */
  public <T> T run(Work work, Delivery<T> delivery) throws IOException, InterruptedException {
    Cluster cluster;
    try {
      cluster = Cluster.start(settings, patience, monitor);
    } catch (UnfinishedException e) {
      return delivery.deliver(e.getMessage());
    }
    // The delivery comes before the context stops: YARN may kill the driver right after.
    try (cluster) {
      String error = null;
      try {
        work.run(cluster);
      } catch (UnfinishedException | IOException e) {
        error = Objects.requireNonNullElse(e.getMessage(), e.toString());
      }
      return delivery.deliver(error);
    }
  }
}
