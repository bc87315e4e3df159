package dev.nimsum.compare;

import static java.util.Objects.requireNonNull;

import dev.nimsum.base.Clock;
import dev.nimsum.base.Interrupts;
import dev.nimsum.base.Timer;
import java.io.BufferedReader;
import java.io.IOException;
import java.math.BigInteger;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Runs each side by {@code sh -c}. */
public final class ShellRunner implements Runner {
  @Override
  public Optional<Ended> run(String command, BooleanSupplier stop)
      throws IOException, InterruptedException {
    Turns turns = new Turns(Files.createTempDirectory("nimsum"));
    try (SideProcess side = new SideProcess(command, turns)) {
      OptionalInt code = side.await(stop);
      return code.isEmpty()
          ? Optional.empty()
          : Optional.of(
              new Ended(code.getAsInt(), side.output(), side.lastWords(), turns.offers()));
    } finally {
      FileUtils.deleteQuietly(turns.folder().toFile());
    }
  }

  @Override
  public Player start(String command) throws IOException {
    return new SocketPlayer(command);
  }

  /** Talks to the count on a thread of its own, so that a side which hangs can be given up. */
  private static final class SocketPlayer implements Player {
    private static final Duration LONGEST_GOODBYE = Duration.ofSeconds(10);

    private final Turns turns;
    private final ServerSocketChannel server;
    private final SideProcess side;
    private volatile @Nullable SocketChannel channel;
    private volatile @Nullable BufferedReader answers;

    SocketPlayer(String command) throws IOException {
      turns = new Turns(Files.createTempDirectory("nimsum"));
      server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
      try {
        server.bind(turns.socket());
        side = new SideProcess(command, turns);
      } catch (IOException e) {
        server.close();
        FileUtils.deleteQuietly(turns.folder().toFile());
        throw e;
      }
    }

    @Override
    public Optional<String> count(BigInteger work, BooleanSupplier stop)
        throws InterruptedException {
      try {
        return Clock.SYSTEM.callWhile(
            "turn", waited -> !stop.getAsBoolean() && side.isAlive(), () -> ask(work));
      } catch (TimeoutException | ExecutionException hungUp) {
        return Optional.empty();
      }
    }

    private Optional<String> ask(BigInteger work) throws IOException {
      if (answers == null) {
        channel = server.accept();
        answers = Turns.reader(channel);
      }
      Turns.send(requireNonNull(channel), work);
      return Optional.ofNullable(answers.readLine());
    }

    @Override
    public void close() {
      IOUtils.closeQuietly(channel, server);
      // A count that has heard the last of us stops Spark by itself, and so frees the cluster.
      Timer timer = Timer.start();
      Interrupts.despite(() -> side.await(() -> channel == null || timer.isPast(LONGEST_GOODBYE)));
      side.close();
      FileUtils.deleteQuietly(turns.folder().toFile());
    }
  }
}
