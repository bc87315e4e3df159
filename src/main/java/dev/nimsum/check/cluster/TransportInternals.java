package dev.nimsum.check.cluster;

import static dev.nimsum.spark.Scala.call;
import static org.apache.spark.api.java.StorageLevels.MEMORY_ONLY_SER;

import dev.nimsum.spark.SparkInternals;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.spark.SparkEnv;
import org.apache.spark.network.buffer.ManagedBuffer;
import org.apache.spark.network.client.TransportClient;
import org.apache.spark.network.client.TransportClientFactory;
import org.apache.spark.network.shuffle.BlockFetchingListener;
import org.apache.spark.network.shuffle.OneForOneBlockFetcher;
import org.apache.spark.network.util.TransportConf;
import org.apache.spark.storage.BlockManager;
import org.apache.spark.storage.BlockManagerId;
import org.apache.spark.storage.TestBlockId;
import org.apache.spark.util.io.ChunkedByteBuffer;
import scala.reflect.ClassTag;

/** Spark's private API for moving blocks between executors. */
final class TransportInternals {
  private TransportInternals() {}

  /** Offers bytes to other executors, without telling the driver. */
  static Block putBlock(String name, ByteBuffer bytes, long checksum) {
    BlockManager blocks = SparkEnv.get().blockManager();
    Object id = new TestBlockId(name);
    Object data = new ChunkedByteBuffer(bytes);
    Object tag = ClassTag.apply(byte[].class);
    if (Stream.of(BlockManager.class.getMethods())
        .anyMatch(one -> one.getName().equals("putBytes") && one.getParameterCount() > 5)) {
      // Spark 4.3 also takes a checksum, and whether to verify it.
      call(blocks, "putBytes", id, data, MEMORY_ONLY_SER, false, scala.Option.empty(), false, tag);
    } else {
      call(blocks, "putBytes", id, data, MEMORY_ONLY_SER, false, tag);
    }
    BlockManagerId here = blocks.blockManagerId();
    return new Block(name, here.host(), here.port(), SparkInternals.thisExecutor(), checksum);
  }

  static void removeBlock(String name) {
    SparkEnv.get().blockManager().removeBlock(new TestBlockId(name), false);
  }

  /** Opens a new connection to another executor, with Spark's authentication and encryption. */
  static TransportClient connect(String host, int port) throws IOException, InterruptedException {
    return transportField("clientFactory", TransportClientFactory.class)
        .createUnmanagedClient(host, port);
  }

  /** Fetches a block, and has {@code check} read it where it lies, on the transport's thread. */
  static void fetchBlock(
      TransportClient connection,
      Block block,
      Predicate<ByteBuffer[]> check,
      Consumer<Future<Boolean>> onDone) {
    BlockFetchingListener listener =
        new BlockFetchingListener() {
          @Override
          public void onBlockFetchSuccess(String id, ManagedBuffer data) {
            try {
              ByteBuf bytes = (ByteBuf) data.convertToNetty();
              boolean intact = check.test(bytes.nioBuffers());
              bytes.release();
              onDone.accept(CompletableFuture.completedFuture(intact));
            } catch (IOException e) {
              onBlockFetchFailure(id, e);
            }
          }

          @Override
          public void onBlockFetchFailure(String id, Throwable failure) {
            onDone.accept(CompletableFuture.failedFuture(failure));
          }
        };
    new OneForOneBlockFetcher(
            connection,
            SparkEnv.get().conf().getAppId(),
            block.executor(),
            new String[] {new TestBlockId(block.name()).name()},
            listener,
            transportField("transportConf", TransportConf.class))
        .start();
  }

  private static <T> T transportField(String name, Class<T> type) {
    try {
      return type.cast(
          FieldUtils.readField(SparkEnv.get().blockManager().blockTransferService(), name, true));
    } catch (IllegalAccessException e) {
      throw new IllegalStateException("Spark's transport has no " + name, e);
    }
  }
}
