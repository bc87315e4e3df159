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

  private final long[][] arrays = new long[ARRAYS][WORDS];

  /**
   * Word i holds (i + 1) * key + reverse(key), so a new chunk is right for 0. Without the second
   * term its lowest bit would never change, and could be stuck.
   */
  private long key;

  /**
   * Reads every word and writes the next pattern over it. Returns the bits that were ever wrong.
   */
  public long verifyAndRewrite() {
    long next = new SplittableRandom(KEYS.incrementAndGet()).nextLong() | 1;
    long wrong = 0;
    for (int i = 0; i < ARRAYS; i++) {
      wrong |= verifyAndRewrite(arrays[i], (long) i * WORDS, key, next);
    }
    key = next;
    return wrong;
  }

  /**
   * Scalar, since the JIT vectorises such a loop only in some JVMs, and the rest would seem slow.
   */
  private static long verifyAndRewrite(long[] words, long place, long key, long nextKey) {
    long expected = place * key + Long.reverse(key);
    long next = place * nextKey + Long.reverse(nextKey);
    long wrong = 0;
    for (int i = 0; i < words.length; i++) {
      expected += key;
      next += nextKey;
      wrong |= words[i] ^ expected;
      words[i] = next;
    }
    return wrong;
  }

  /** Plays a fault. */
  public void flip(int word, int bit) {
    arrays[word / WORDS][word % WORDS] ^= 1L << bit;
  }
}
