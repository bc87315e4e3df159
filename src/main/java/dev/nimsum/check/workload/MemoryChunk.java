package dev.nimsum.check.workload;

import dev.nimsum.kernel.Lanes;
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

  /** It decides the pattern. A new chunk is right for 0. */
  private long key;

  /** Reads every word, writes the next pattern over it, and returns the bits that were wrong. */
  public long verifyAndRewrite(Lanes lanes) {
    long next = new SplittableRandom(KEYS.incrementAndGet()).nextLong() | 1;
    long wrong = 0;
    for (int i = 0; i < ARRAYS; i++) {
      wrong |= lanes.replace(arrays[i], patternOf(i, key), patternOf(i, next));
    }
    key = next;
    return wrong;
  }

  /** Without the second term a word's lowest bit would never change, and could be stuck. */
  private static Lanes.Pattern patternOf(int array, long key) {
    return new Lanes.Pattern((array * WORDS + 1) * key + Long.reverse(key), key);
  }

  /** Plays a fault. */
  public void flip(int word, int bit) {
    arrays[word / WORDS][word % WORDS] ^= 1L << bit;
  }
}
