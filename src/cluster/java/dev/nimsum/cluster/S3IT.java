package dev.nimsum.cluster;

import static dev.nimsum.cluster.TestHosts.address;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nimsum.testing.Outcome;
import dev.nimsum.testing.Running;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Output and ledger through S3A, on a real S3 server on another test host. */
@Tag("platform")
class S3IT {
  @TempDir static Path folder;
  private static TestHosts hosts;
  private static Running server;

  @BeforeAll
  static void startS3() throws Exception {
    hosts = TestHosts.start(folder, "target/spark-cloud", 1, "bare");
    hosts
        .shell()
        .with("AWS_EC2_METADATA_DISABLED", true)
        .with("AWS_ENDPOINT_URL", "http://" + address(1) + ":8333");
    Files.writeString(
        folder.resolve("s3.json"),
        """
        {"identities": [{"name": "test", "actions": ["Admin", "Read", "Write", "List"],
          "credentials": [{"accessKey": "test", "secretKey": "secret"}]}]}
        """);
    server =
        hosts.on(
            "w1",
            Platform.tool("weed"),
            "server",
            "-s3",
            "-s3.config=s3.json",
            "-ip=" + address(1),
            "-dir=w1/local",
            "-master.volumeSizeLimitMB=64",
            "-master.telemetry=false",
            "-volume.minFreeSpace=0");
    String create =
        "echo s3.bucket.create -name test | timeout 5 "
            + Platform.tool("weed")
            + " shell -master="
            + address(1)
            + ":9333";
    server.until(() -> hosts.on("hub", "sh", "-c", create).finish().out().contains("created"));
    Files.writeString(
        folder.resolve("hosts.conf"),
        """
        spark.hadoop.fs.s3a.endpoint.region us-east-1
        spark.hadoop.fs.s3a.path.style.access true
        spark.hadoop.fs.s3a.aws.credentials.provider org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider
        spark.hadoop.fs.s3a.access.key test
        spark.hadoop.fs.s3a.secret.key secret
        # As on EMR, this scheme has no AbstractFileSystem.
        spark.hadoop.fs.s3.impl org.apache.hadoop.fs.s3a.S3AFileSystem
        """);
  }

  @AfterAll
  static void stopS3() throws Exception {
    server.kill();
    hosts.stop();
  }

  @Test
  void aKilledRunResumesAndOutlastsAnOutage() throws Exception {
    String count =
        "-- count -k 40 --ledger s3a://test/ledger --output s3://test/out/result.json --json";
    hosts.submit("--master local[1] " + count).untilItSays("ETA").kill();
    assertThat(hosts.submit("-- verify s3://test/out/result.json").expect(1).out())
        .contains("its driver was killed");

    Running resumed = hosts.submit(count).untilItSays("resuming");
    hosts.run(1, "ip link set eth0 down; sleep 12; ip link set eth0 up");
    Outcome outcome = resumed.expect(0);
    assertThat(outcome.field("/count")).isEqualTo("267914296");
    assertThat(new BigInteger(outcome.field("/resumed"))).isPositive();
    assertThat(hosts.submit("-- verify s3a://test/out/result.json --json").expect(0).json())
        .isEqualTo(outcome.json());
  }
}
