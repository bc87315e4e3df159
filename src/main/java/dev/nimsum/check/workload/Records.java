package dev.nimsum.check.workload;

import static java.math.BigInteger.ONE;

import dev.nimsum.check.cluster.Shuffle;
import dev.nimsum.exact.Matches;
import dev.nimsum.range.Range;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.function.Consumer;

/**
 * The matches in a range, as records for the shuffle. Each is multiplied by an odd number, which
 * can be undone but leaves compression nothing to work on.
 *
 * @param ranges one for each receiver, below 2^62
 * @param spoiled whether a drill alters the first record of each
 */
record Records(List<Range> ranges, boolean spoiled) implements Shuffle.Source {
  private static final long SCRAMBLE = 0x9E37_79B9_7F4A_7C15L;
  private static final long UNSCRAMBLE =
      BigInteger.valueOf(SCRAMBLE).modInverse(ONE.shiftLeft(Long.SIZE)).longValue();

  /** Spark gets them in blocks, or its serializer would be all that is tested. */
  private static final int BLOCK = 1 << 16;

  /** Counts records, and sums them modulo 2^64. */
  static final class Sum implements Consumer<byte[]> {
    long records;
    long checksum;

    @Override
    public void accept(byte[] block) {
      for (ByteBuffer rest = ByteBuffer.wrap(block); rest.remaining() >= Long.BYTES; records++) {
        checksum += rest.getLong() * UNSCRAMBLE;
      }
    }
  }

  @Override
  public Iterator<byte[]> recordsFor(int receiver) {
    PrimitiveIterator.OfLong matches = Matches.ofClassic(ranges.get(receiver)).iterator();
    return new Iterator<>() {
      private long error = spoiled ? 1 : 0;

      @Override
      public boolean hasNext() {
        return matches.hasNext();
      }

      @Override
      public byte[] next() {
        ByteBuffer block = ByteBuffer.allocate(BLOCK);
        while (block.hasRemaining() && matches.hasNext()) {
          block.putLong((matches.nextLong() + error) * SCRAMBLE);
          error = 0;
        }
        return Arrays.copyOf(block.array(), block.position());
      }
    };
  }
}
