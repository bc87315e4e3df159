package dev.nimsum.check.workload;

import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;

/** Memory that holds a known pattern: each word depends on its place, and on the pass. */
public final class MemoryChunk {
  /** Small enough that no garbage collector treats an array specially. */
  private static final int WORDS = 32_760;

  private static final int ARRAYS = 8;
  public static final long BYTES = (long) ARRAYS * WORDS * Long.BYTES;
  private static final AtomicLong KEYS = new AtomicLong();
  private static final long[] PLACES = new SplittableRandom(0).longs(WORDS).toArray();

  private final long[][] arrays = new long[ARRAYS][WORDS];

  /** Each word is a function of this and of its place. */
  private long key;

  public MemoryChunk() {
    // What is read back first is then a pattern, and not the zeros of a fresh page.
    verifyAndRewrite();
  }

  /**
   * Reads every word and writes the next pattern over it. Returns the bits that were ever wrong.
   */
  public long verifyAndRewrite() {
    // Every bit must change now and then, or a cell that is stuck could stay right.
    long next = new SplittableRandom(KEYS.incrementAndGet()).nextLong();
    long wrong = 0;
    for (int i = 0; i < ARRAYS; i += 4) {
      wrong |= rewriteFour(i, (i + 1) * key, (i + 1) * next);
    }
    key = next;
    return wrong;
  }

  /** The JIT vectorises a loop that reads a table, and four arrays share the cost of reading it. */
  private long rewriteFour(int first, long old, long next) {
    long[] a = arrays[first];
    long[] b = arrays[first + 1];
    long[] c = arrays[first + 2];
    long[] d = arrays[first + 3];
    long wrong = 0;
    for (int i = 0; i < WORDS; i++) {
      long place = PLACES[i];
      wrong |=
          (a[i] ^ (place ^ old))
              | (b[i] ^ (place + old))
              | (c[i] ^ (place - old))
              | (d[i] ^ (old - place));
      a[i] = place ^ next;
      b[i] = place + next;
      c[i] = place - next;
      d[i] = next - place;
    }
    return wrong;
  }

  /** Plays a fault. */
  public void flip(int word, int bit) {
    arrays[word / WORDS][word % WORDS] ^= 1L << bit;
  }
}
