package dev.nimsum.spark;

import static dev.nimsum.spark.Scala.call;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.deploy.DeployMessages;
import org.apache.spark.deploy.SparkHadoopUtil$;
import org.apache.spark.deploy.SparkSubmitArguments;
import org.apache.spark.internal.config.package$;
import org.apache.spark.launcher.JavaModuleOptions;
import org.apache.spark.rpc.RpcAddress$;
import org.apache.spark.rpc.RpcEnv;
import org.apache.spark.rpc.RpcEnv$;
import org.apache.spark.util.Utils$;
import scala.Tuple2;
import scala.reflect.ClassTag;

/** Spark's private API for what it reads and sets up, and for what is done without a context. */
public final class SetupInternals {
  private SetupInternals() {}

  static List<String> localDirectories(SparkConf conf) {
    return List.of((String[]) call(Utils$.MODULE$, "getConfiguredLocalDirs", conf));
  }

  /** Returns Hadoop's settings as a context would have them, with those from the environment. */
  static Configuration hadoopSettings(SparkConf conf) {
    return (Configuration) call(SparkHadoopUtil$.MODULE$, "newConfiguration", conf);
  }

  /** Has Spark apply its default logging now, and silently. */
  public static void initializeLogging() {
    new SparkConf(false).initializeLogIfNecessary(false, true);
  }

  /** Returns what spark-submit takes from its site's files and variables. */
  public static Map<String, String> submitDefaults() {
    SparkSubmitArguments defaults =
        new org.apache.spark.deploy.SparkSubmit()
            .parseArguments(new String[] {"--master", "local", "--class", "any", "any.jar"});
    Map<String, String> settings = new HashMap<>();
    for (Tuple2<String, String> setting :
        defaults.toSparkConf(scala.Option.apply(new SparkConf(false))).getAll()) {
      settings.put(setting._1(), setting._2());
    }
    settings.compute("spark.submit.deployMode", (key, any) -> defaults.deployMode());
    return settings;
  }

  /** Returns the Java options that open the modules which Spark needs. */
  public static String moduleOptions() {
    return JavaModuleOptions.defaultModuleOptions();
  }

  /** Has a standalone master end a driver for good, and tells whether it will. Needs no context. */
  static boolean killDriver(SparkConf conf, String master, String driver) {
    org.apache.spark.SecurityManager security =
        new org.apache.spark.SecurityManager(
            conf, scala.Option.empty(), package$.MODULE$.AUTH_SECRET_FILE());
    RpcEnv rpc = RpcEnv$.MODULE$.create("nimsum", "localhost", 0, conf, security, true);
    try {
      return rpc.setupEndpointRef(RpcAddress$.MODULE$.fromSparkURL(master), "Master")
          .<DeployMessages.KillDriverResponse>askSync(
              new DeployMessages.RequestKillDriver(driver),
              ClassTag.apply(DeployMessages.KillDriverResponse.class))
          .success();
    } finally {
      rpc.shutdown();
    }
  }
}
