package dev.nimsum.check.cluster;

import static dev.nimsum.spark.Scala.call;

import java.util.List;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.deploy.master.MasterMessages;
import org.apache.spark.rpc.RpcAddress$;
import scala.reflect.ClassTag;

/** Spark's private API for talking to a standalone master or to YARN. */
final class ManagerInternals {
  private ManagerInternals() {}

  /** Asks a standalone master for the port of its web pages. */
  static int webPortOf(String master) {
    return SparkEnv.get()
        .rpcEnv()
        .setupEndpointRef(RpcAddress$.MODULE$.fromSparkURL(master), "Master")
        .<MasterMessages.BoundPortsResponse>askSync(
            MasterMessages.BoundPortsRequest$.MODULE$,
            ClassTag.apply(MasterMessages.BoundPortsResponse.class))
        .webUIPort();
  }

  /** Sets the number of executors, and tells YARN where new ones are wanted. */
  static void requestExecutors(SparkContext spark, int total, List<String> hosts) {
    Object wanted = scala.collection.immutable.Map$.MODULE$.empty();
    for (String host : hosts) {
      wanted = call(wanted, "updated", host, 1);
    }
    int tasks = hosts.size() * spark.getConf().getInt("spark.executor.cores", 1);
    call(spark, "requestTotalExecutors", total, tasks, wanted);
  }
}
