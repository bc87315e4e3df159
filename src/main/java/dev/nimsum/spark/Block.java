package dev.nimsum.spark;

import dev.nimsum.base.Timer;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.spark.network.client.TransportClient;

/** Random bytes in one executor's memory, which others can fetch over Spark's own transport. */
public record Block(String name, String host, int port, String executor, long checksum)
    implements Serializable {
  /** Each block costs two requests. With smaller ones a slow processor would limit the rate. */
  private static final int BYTES = 4 << 20;

  private static final int MOST_IN_FLIGHT = 16;

  /** A single one is bound to one core, and in a cloud to a few gigabits. */
  public static final int CONNECTIONS = 8;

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

  /** Frees it, on the executor that made it. Waits for those who are still reading it. */
  public void withdraw() {
    SparkInternals.removeBlock(name);
  }

  /** Fetches it again and again. The requests in flight grow from one, as TCP's window does. */
  public Fetched fetchFor(double seconds)
      throws InterruptedException, ExecutionException, IOException {
    List<TransportClient> connections = new ArrayList<>();
    try {
      while (connections.size() < CONNECTIONS) {
        connections.add(SparkInternals.connect(host, port));
      }
      BlockingQueue<Future<Boolean>> done = new LinkedBlockingQueue<>();
      Timer timer = Timer.start();
      long wrong = 0;
      int asked = 0;
      int received = 0;
      while (true) {
        for (int i = Math.min(received, 1);
            i >= 0
                && asked - received < MOST_IN_FLIGHT
                && (asked == 0 || timer.seconds() < seconds);
            i--) {
          SparkInternals.fetchBlock(
              connections.get(asked++ % CONNECTIONS), this, this::isIntact, done::add);
        }
        if (received == asked) {
          break;
        }
        wrong += done.take().get() ? 0 : 1;
        received++;
      }
      return new Fetched((long) received * BYTES, timer.seconds(), wrong);
    } finally {
      connections.forEach(TransportClient::close);
    }
  }

  private boolean isIntact(ByteBuffer[] pieces) {
    CRC32C crc = new CRC32C();
    Stream.of(pieces).forEach(crc::update);
    return crc.getValue() == checksum;
  }
}
