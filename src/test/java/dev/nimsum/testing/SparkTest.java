package dev.nimsum.testing;

import com.holdenkarau.spark.testing.SharedJavaSparkContext;
import dev.nimsum.spark.Cluster;
import dev.nimsum.spark.Job;
import dev.nimsum.spark.LiveSpark;
import dev.nimsum.spark.Monitor;
import dev.nimsum.spark.Spark;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.store.Result;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.SparkConf;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;

/** Tests on spark-testing-base's context, with a strict Kryo and two attempts for each task. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class SparkTest extends SharedJavaSparkContext {
  protected static final Monitor SILENT = new Monitor() {};

  @Override
  public SparkConf conf() {
    return super.conf()
        .setMaster("local[2,2]")
        .set("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
        .set("spark.kryo.classesToRegister", Long[].class.getName())
        .set("spark.kryo.registrationRequired", "true");
  }

  @BeforeAll
  protected void startSpark() {
    runBefore();
  }

  @AfterAll
  protected void stopSpark() {
    runAfterClass();
  }

  /** Runs a job on this context, as a command would. */
  protected <R extends Result> R run(Function<SparkSettings, Job<R>> plan) throws Exception {
    try (Spark spark = LiveSpark.borrow(jsc())) {
      Job<R> job = plan.apply(spark.settings());
      job.prepare(Optional.empty(), true);
      return job.run(new Cluster(spark, true, Duration.ofSeconds(1), SILENT));
    }
  }
}
