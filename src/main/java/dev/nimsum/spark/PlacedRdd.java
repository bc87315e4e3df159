package dev.nimsum.spark;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.Dependency;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.RDD;
import scala.reflect.ClassTag;

/**
 * An RDD with one given element in each partition, which may prefer one executor. Unlike those of
 * {@code parallelize}, the elements never pass through the site's serializer, which may be a Kryo
 * that refuses any class that was not registered.
 */
public class PlacedRdd<T extends Serializable> extends RDD<T> {
  private static final class Slice<T> implements Partition {
    private final int index;
    private final T element;

    Slice(int index, T element) {
      this.index = index;
      this.element = element;
    }

    @Override
    public int index() {
      return index;
    }
  }

  private final transient List<T> elements;
  private final transient List<Executor> places;

  /** Takes a place for each element, or none to leave the choice to Spark. */
  public PlacedRdd(JavaSparkContext spark, List<T> elements, List<Executor> places) {
    // The constructor that takes no parent differs between Scala 2.12 and 2.13.
    super(spark.emptyRDD().rdd(), ClassTag.apply(Object.class));
    this.elements = elements;
    this.places = places;
  }

  @Override
  public Partition[] getPartitions() {
    Partition[] partitions = new Partition[elements.size()];
    Arrays.setAll(partitions, index -> new Slice<>(index, elements.get(index)));
    return partitions;
  }

  @Override
  @SuppressWarnings("unchecked") // This RDD made the partition.
  public scala.collection.Iterator<T> compute(Partition partition, TaskContext task) {
    return scala.Option.apply(((Slice<T>) partition).element).iterator();
  }

  /** With these return types, javac emits the signatures of both Scala 2.12 and 2.13. */
  @Override
  public scala.collection.immutable.Seq<Dependency<?>> getDependencies() {
    return scala.Option.<Dependency<?>>empty().toList();
  }

  @Override
  public scala.collection.immutable.Seq<String> getPreferredLocations(Partition partition) {
    if (places.isEmpty()) {
      return scala.Option.<String>empty().toList();
    }
    Executor place = places.get(partition.index());
    return scala.Option.apply("executor_" + place.address() + "_" + place.id()).toList();
  }

  /** Spark calls this after each job, and would load Jackson for 0.1 s to find no checkpoint. */
  @Override
  public void doCheckpoint() {}
}
