package dev.nimsum.spark;

import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.reflect.MethodUtils;

/** Calls Scala code whose signatures differ between Spark 3.5 and 4, or Scala 2.12 and 2.13. */
public final class Scala {
  private Scala() {}

  public static Object call(Object target, String method, Object... arguments) {
    try {
      return MethodUtils.invokeMethod(target, method, arguments);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Spark's " + method + " failed", e);
    }
  }

  public static <T> List<T> listOf(Object scalaCollection, Class<T> element) {
    List<T> list = new ArrayList<>();
    ((scala.collection.Iterable<?>) scalaCollection).foreach(one -> list.add(element.cast(one)));
    return list;
  }
}
