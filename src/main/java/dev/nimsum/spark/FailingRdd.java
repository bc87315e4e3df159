package dev.nimsum.spark;

import java.util.List;
import org.apache.spark.Partition;
import org.apache.spark.api.java.JavaSparkContext;

/** Makes a job fail for a given reason as it is submitted, so that no executor is blamed. */
final class FailingRdd extends PlacedRdd<String> {
  private final String reason;

  FailingRdd(JavaSparkContext spark, String reason) {
    super(spark, List.of(reason), List.of());
    this.reason = reason;
  }

  @Override
  public scala.collection.immutable.Seq<String> getPreferredLocations(Partition partition) {
    throw new IllegalStateException(reason);
  }
}
