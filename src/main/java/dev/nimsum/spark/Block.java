package dev.nimsum.spark;

import dev.nimsum.base.Timer;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/** Random bytes in one executor's memory, which others can fetch over Spark's own transport. */
public record Block(String name, String host, int port, String executor, long checksum)
    implements Serializable {
  private static final int BYTES = 1 << 20;
  private static final int MOST_IN_FLIGHT = 16;

  /** What came in a while. */
  public record Fetched(long bytes, double seconds, long wrongBlocks) implements Serializable {}

  /** Makes one on this executor. */
  public static Block offer() {
    byte[] noise = new byte[BYTES];
    new SplittableRandom().nextBytes(noise);
    CRC32C crc = new CRC32C();
    crc.update(noise);
    return SparkInternals.putBlock(
        "nimsum-" + UUID.randomUUID(),
        ByteBuffer.allocateDirect(BYTES).put(noise).flip(),
        crc.getValue());
  }

  /** Frees it, on the executor that made it. */
  public Boolean withdraw() {
    SparkInternals.removeBlock(name);
    return true;
  }

  /** Fetches it again and again. The requests in flight grow from one, as TCP's window does. */
  public Fetched fetchFor(double seconds) throws InterruptedException, ExecutionException {
    // The first sets up the connection, and is not timed.
    long wrong = fetch().get() ? 0 : 1;
    Timer timer = Timer.start();
    Queue<Future<Boolean>> inFlight = new ArrayDeque<>(List.of(fetch()));
    long blocks = 0;
    for (; !inFlight.isEmpty(); blocks++) {
      wrong += inFlight.remove().get() ? 0 : 1;
      for (int i = 0; i < 2 && inFlight.size() < MOST_IN_FLIGHT && timer.seconds() < seconds; i++) {
        inFlight.add(fetch());
      }
    }
    return new Fetched(blocks * BYTES, timer.seconds(), wrong);
  }

  private Future<Boolean> fetch() {
    return SparkInternals.fetchBlock(
        this,
        pieces -> {
          CRC32C crc = new CRC32C();
          Stream.of(pieces).forEach(crc::update);
          return crc.getValue() == checksum;
        });
  }
}
