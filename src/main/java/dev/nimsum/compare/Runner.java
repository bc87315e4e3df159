package dev.nimsum.compare;

import java.io.IOException;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Runs a side's command. */
public interface Runner {
  /**
   * How a command ended, what it printed, and its last words on standard error.
   *
   * @param offers one for each count in it that could take turns
   */
  record Ended(int code, String output, String lastWords, List<Turns.Offer> offers) {}

  /** A side that stays started, and counts whenever it is asked to. */
  interface Player extends AutoCloseable {
    /** Returns the JSON of a count of so much work, or nothing if the side ended or must stop. */
    Optional<String> count(BigInteger work, BooleanSupplier stop) throws InterruptedException;

    @Override
    void close();
  }

  /** Runs it to its end. Returns nothing if {@code stop} came true first. */
  Optional<Ended> run(String command, BooleanSupplier stop)
      throws IOException, InterruptedException;

  /** Starts a command that has offered to take turns. */
  Player start(String command) throws IOException;
}
