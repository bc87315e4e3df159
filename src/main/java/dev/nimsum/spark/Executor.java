package dev.nimsum.spark;

import java.io.Serializable;

/**
 * One of Spark's executors.
 *
 * @param host the machine as an operator knows it: on Kubernetes, the node
 * @param address where Spark reaches it: on Kubernetes, the pod's address
 * @param slots the tasks it can run at once; 0 if it has not registered
 */
public record Executor(String id, String host, String address, int slots) implements Serializable {
  /** The pod template sets it. Spark passes SPARK_EXECUTOR_ATTRIBUTE_ variables to the driver. */
  public static final String NODE_ATTRIBUTE = "NODE_NAME";

  /** The host of an executor that died before anyone said where it was. */
  public static final String UNKNOWN_HOST = "(unknown)";

  public Executor(String id, String host, int slots) {
    this(id, host, host, slots);
  }

  @Override
  public String toString() {
    return "host " + host + ", executor " + id;
  }
}
