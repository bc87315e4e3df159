package dev.nimsum.spark;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.client.api.AMRMClient;
import org.apache.hadoop.yarn.conf.HAUtil;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** What a run asks of YARN's resource manager. */
public final class Yarn {
  private final YarnConfiguration conf;

  Yarn(Configuration hadoop) {
    conf = new YarnConfiguration(hadoop);
  }

  /** Names the cluster by its resource managers, since its own id is often left at a default. */
  String name() {
    Stream<String> suffixes =
        HAUtil.isHAEnabled(conf)
            ? HAUtil.getRMHAIds(conf).stream().map(id -> "." + id)
            : Stream.of("");
    String addresses = suffixes.map(this::addressOf).sorted().collect(joining(","));
    // By default the resource manager is "this machine", which every cluster's is.
    return "yarn://" + addresses.replace("0.0.0.0:", NetUtils.getLocalHostname() + ":");
  }

  private String addressOf(String suffix) {
    String host = conf.get(YarnConfiguration.RM_HOSTNAME + suffix, "0.0.0.0");
    return conf.get(
        YarnConfiguration.RM_ADDRESS + suffix, host + ":" + YarnConfiguration.DEFAULT_RM_PORT);
  }

  /**
   * Reports, as the application master, that the application has failed. Spark does that only in
   * the last attempt, and until then YARN starts another.
   */
  boolean failThisApplication(String why) throws IOException, YarnException {
    try (AMRMClient<AMRMClient.ContainerRequest> client = AMRMClient.createAMRMClient()) {
      client.init(conf);
      client.start();
      client.unregisterApplicationMaster(FinalApplicationStatus.FAILED, why, null);
    }
    deleteStagingFolder();
    return true;
  }

  /** That too Spark leaves to the last attempt. */
  private void deleteStagingFolder() throws IOException {
    String staging = System.getenv("SPARK_YARN_STAGING_DIR");
    if (staging != null && !Boolean.getBoolean("spark.yarn.preserve.staging.files")) {
      Path folder = new Path(staging);
      folder.getFileSystem(conf).delete(folder, true);
    }
  }
}
