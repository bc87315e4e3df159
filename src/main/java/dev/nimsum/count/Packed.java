package dev.nimsum.count;

import java.io.Serializable;
import java.math.BigInteger;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;

/**
 * A list whose items travel as the bytes of their numbers. Java takes microseconds to serialize a
 * BigInteger, and a ledger may leave 100,000 partitions to send.
 */
final class Packed<T> extends AbstractList<T> implements Serializable {
  private static final long serialVersionUID = 1;

  interface Unpacker<T> extends Serializable {
    T from(BigInteger[] numbers);
  }

  private final byte[][][] items;
  private final Unpacker<T> unpacker;

  Packed(List<List<BigInteger>> numbers, Unpacker<T> unpacker) {
    items = new byte[numbers.size()][][];
    Arrays.setAll(
        items, i -> numbers.get(i).stream().map(BigInteger::toByteArray).toArray(byte[][]::new));
    this.unpacker = unpacker;
  }

  @Override
  public T get(int index) {
    return unpacker.from(
        Arrays.stream(items[index]).map(BigInteger::new).toArray(BigInteger[]::new));
  }

  @Override
  public int size() {
    return items.length;
  }
}
