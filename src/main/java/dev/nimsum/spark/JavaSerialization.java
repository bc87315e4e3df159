package dev.nimsum.spark;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;

/** Hands records to Spark as bytes, because Spark 3.5's Kryo cannot serialize them. */
final class JavaSerialization {
  private JavaSerialization() {}

  static byte[] encode(Object value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** Must be called from this jar: a library's class loader would not find the records. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The caller encoded it.
  static <T> T decode(byte[] bytes) {
    try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      return (T) in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException("cannot decode a task or its answer", e);
    }
  }
}
